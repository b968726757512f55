import gzip
import threading
from types import SimpleNamespace

import pytest

from organism.errors import BrainError
from organism.organs.senses.addresses import check_host
from organism.organs.senses.organ import SensesOrgan
from organism.organs.senses.transcripts import video_in
from organism.settings import ResearchSettings
from tests.servers.web import WebServer, html

FACT = "The barrage at La Rance has made electricity from the tide since 1966."
VIDEO = "https://youtu.be/abcdefghijk"


@pytest.fixture
def site():
    with WebServer() as server:
        yield server


def senses(private_hosts=("127.0.0.1",), resolve=lambda host: ["127.0.0.1"], **settings):
    """Every name leads to the loopback server, so no test can reach anything else."""
    chosen = ResearchSettings(private_hosts=list(private_hosts), **settings)
    return SensesOrgan(chosen, None, resolve=resolve)


@pytest.mark.parametrize(
    "ip",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_one_private_address_among_public_ones_refuses_a_host(ip):
    check_host("wiki.test", ["93.184.216.34", "2606:2800:220:1::1"], [])
    check_host("wiki.test.", [ip], ["Wiki.Test"])
    with pytest.raises(BrainError, match="private_hosts"):
        check_host("wiki.test", ["93.184.216.34", ip], ["other.test"])


def test_a_page_gives_its_title_and_text_without_the_site_around_it(site):
    [page] = senses().fetch([site.serve("/a", html("Tidal power", FACT))])
    assert page.title == "Tidal power"
    assert FACT in page.text
    assert "Site menu" not in page.text


def test_a_private_host_is_not_contacted_unless_configured(site):
    [result] = senses([]).fetch([site.serve("/a", html("A", FACT))])
    assert "private address" in result.reason
    assert site.requests == []


def test_each_redirect_is_checked(site):
    secret = site.serve("/secret", html("A", FACT))
    site.serve("/out", status=302, headers={"Location": secret})
    site.serve("/in", status=302, headers={"Location": "/secret"})
    organ, wiki = senses(["wiki.test"]), f"http://wiki.test:{site.port}"
    assert "private address" in organ.fetch([f"{wiki}/out"])[0].reason
    assert site.requests == ["/out"]
    assert FACT in organ.fetch([f"{wiki}/in"])[0].text


def test_the_connection_goes_to_the_address_that_was_checked(site):
    site.serve("/a", html("A", FACT))
    answers = [["127.0.0.1"]]
    organ = senses(["wiki.test"], resolve=lambda host: answers.pop())
    assert FACT in organ.fetch([f"http://wiki.test:{site.port}/a"])[0].text
    assert site.hosts == [f"wiki.test:{site.port}"]


def test_each_failure_has_its_reason_and_spares_the_rest(site, tmp_path):
    packed = {"Content-Encoding": "gzip"}
    expected = {
        site.url + "/gone": "404",
        site.serve("/big", "x" * 6000, "text/plain"): "larger than 5,000",
        site.serve("/bomb", gzip.compress(b"x" * 10**6), headers=packed): "larger than 5,000",
        site.serve("/loop", status=302, headers={"Location": "/loop"}): "redirects",
        site.serve("/file", status=302, headers={"Location": tmp_path.as_uri()}): "Only http",
        site.serve("/png", b"\x89PNG", "image/png"): "not a web page",
        site.serve("/pdf", b"%PDF-1.4 torn", "application/pdf"): "damaged",
        site.serve("/app", "<html><body><script>go()</script></body></html>"): "no text",
        site.url.replace("//", "//me:secret@"): "password",
        "http://wiki.test:port/": "not a valid",
    }
    good = site.serve("/ok", gzip.compress(FACT.encode()), "text/plain", headers=packed)
    *failed, page = senses(max_bytes=5000).fetch([*expected, good])
    assert [f for f in failed if expected[f.address] not in f.reason] == []
    assert page.text == FACT


def test_a_server_that_drips_is_given_up_on(site):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        while not site.closing.wait(0.02):
            handler.wfile.write(b"x")

    site.routes["/slow"] = drip
    assert "over 0.3 seconds" in senses(timeout_seconds=0.3).fetch([site.url + "/slow"])[0].reason


def test_pages_are_fetched_side_by_side(site):
    together = threading.Barrier(3, timeout=5)
    site.routes["/a"] = lambda handler: (together.wait(), handler.answer(FACT, "text/plain"))
    pages = senses().fetch([f"{site.url}/a?{n}" for n in range(3)])
    assert [page.text for page in pages] == [FACT] * 3


def test_a_legacy_encoding_is_read(site):
    address = site.serve("/a", "Прилив и отлив".encode("koi8-r"), "text/plain; charset=koi8-r")
    assert senses().fetch([address])[0].text == "Прилив и отлив"


def test_markup_becomes_text_and_code_is_left_alone(site):
    text = "A <img src=x> ![i](u) mark[^1].\n\n```\n<b>![i](u)\n```"
    [page] = senses().fetch([site.serve("/a", text, "text/plain")])
    assert page.text == "A \\<img src=x> !\\[i](u) mark\\[^1].\n\n```\n<b>![i](u)\n```"


def test_searxng_may_be_private_and_names_its_mend(site):
    organ = senses([], searxng=site.url)
    site.finds(site.url + "/a", "javascript:go()", site.url + "/a")
    assert [hit.address for hit in organ.search("ebb & flow")] == [site.url + "/a"]
    assert site.requests == ["/search?q=ebb+%26+flow&format=json"]
    site.serve("/search", status=403)
    with pytest.raises(BrainError, match=r"search\.formats"):
        organ.search("tides")


def test_ddgs_finding_nothing_may_be_a_block(monkeypatch):
    from ddgs.exceptions import DDGSException, TimeoutException

    def text(query, max_results):
        if error := {"none": DDGSException("No results found."), "slow": TimeoutException()}.get(
            query
        ):
            raise error
        return [{"title": "Tides", "href": "https://tides.test/", "body": FACT}]

    monkeypatch.setattr("ddgs.DDGS", lambda timeout: SimpleNamespace(text=text))
    assert senses().search("tides")[0].snippet == FACT
    with pytest.raises(BrainError, match=r"may have been blocked.*Anthropic's web search"):
        senses().search("none")
    with pytest.raises(BrainError, match="search failed"):
        senses().search("slow")


def test_a_video_gives_its_captions_or_the_reason(monkeypatch):
    from youtube_transcript_api import TranscriptsDisabled

    def offered(video):
        if video != "abcdefghijk":
            raise TranscriptsDisabled(video)
        lines = [SimpleNamespace(text="the tide\nturns twice")] * 30
        return [
            SimpleNamespace(language_code="fr"),
            SimpleNamespace(language_code="en-GB", fetch=lambda: lines),
        ]

    api = SimpleNamespace(list=offered)
    monkeypatch.setattr("youtube_transcript_api.YouTubeTranscriptApi", lambda http_client: api)
    page, silent = senses().fetch([VIDEO, "https://youtu.be/00000000000"])
    assert [len(paragraph.split()) for paragraph in page.text.split("\n\n")] == [80, 40]
    assert "TranscriptsDisabled" in silent.reason


def test_only_youtube_addresses_are_videos():
    assert video_in("https://www.youtube.com/watch?t=3&v=abcdefghijk") == "abcdefghijk"
    assert video_in("https://m.youtube.com/shorts/abcdefghijk") == "abcdefghijk"
    assert video_in("https://youtube.com.example.test/watch?v=abcdefghijk") is None
