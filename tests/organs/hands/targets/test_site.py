import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from urllib.parse import unquote

import pytest
from lxml import etree, html

from organism.errors import InputError
from organism.order import Order
from organism.packs.writing.delivery.protocol import Citation, Post
from organism.packs.writing.targets.site import target

ATOM = {"a": "http://www.w3.org/2005/Atom"}


def post(**changes):
    fields = {
        "id": "tides",
        "slug": "tides",
        "title": "How Tides Work",
        "date": datetime(2020, 3, 1, tzinfo=UTC),
        "body": "The moon pulls.[^1]\n\n![A bay](bay.png)\n\n[^1]: Moon\n",
        "citations": {"1": Citation(title="Moon", quote="It pulls the sea.")},
        "pictures": {"bay.png": b"bay", "cover.jpg": b"cover"},
        "cover": "cover.jpg",
    }
    return Post(**fields | changes)


def opened(root, **settings):
    return target(Order(target="site"), settings, root)


def rebuild(settings, root):
    return opened(root, **settings).rebuild()


def files(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def listed(root):
    return html.parse(root / "site/index.html").xpath("//h2/a/text()")


def feed(root, path):
    return etree.parse(root / "site/feed.xml").xpath(path, namespaces=ATOM)


def test_the_site_works_from_disk_and_shows_the_quote(tmp_path):
    receipt = opened(tmp_path).deliver(post(slug="潮汐"), None)
    assert (receipt.state, receipt.notices) == ("local", [])
    page = Path(receipt.location)
    assert html.parse(page).xpath("//li/blockquote/text()") == ["It pulls the sea."]
    assert len(html.parse(page).xpath("//img")) == 2
    for each in (page, tmp_path / "site/index.html"):
        for address in html.parse(each).xpath("//@href | //@src"):
            assert address.startswith(("#", "data:")) or (each.parent / unquote(address)).is_file()
    assert not any(bytes(tmp_path) in content for content in files(tmp_path).values())


def test_the_feed_has_what_atom_requires_with_absolute_addresses(tmp_path):
    site = opened(tmp_path, url="https://a.example/blog")
    site.deliver(post(), None)
    site.deliver(post(id="b", slug="b", title="Bell \x07", date=datetime(2021, 1, 1)), None)
    for name in ("a:id", "a:title", "a:updated"):
        assert len(feed(tmp_path, f"/a:feed/{name} | //a:entry/{name}")) == 3
    assert feed(tmp_path, "/a:feed/a:author/a:name/text()")
    assert feed(tmp_path, "/a:feed/a:updated/text()") == ["2021-01-01T00:00:00+00:00"]
    links = feed(tmp_path, "//a:entry/a:link/@href")
    assert links == ["https://a.example/blog/posts/b/", "https://a.example/blog/posts/tides/"]
    content = html.fromstring(feed(tmp_path, "//a:content/text()")[1])
    assert content.xpath("//img/@src")[0].startswith(links[1])


def test_publishing_again_updates_the_post_and_drops_its_old_pictures(tmp_path):
    first = opened(tmp_path).deliver(post(), None)
    before, ids = files(tmp_path), feed(tmp_path, "//a:id/text()")
    opened(tmp_path).deliver(post(), first)
    assert files(tmp_path) == before
    new = post(title="Tides", slug="other", body="New.", pictures={}, cover=None)
    assert opened(tmp_path).drift(new, first) is None
    assert opened(tmp_path).deliver(new, first).location == first.location
    assert (listed(tmp_path), feed(tmp_path, "//a:id/text()")) == (["Tides"], ids)
    assert feed(tmp_path, "//a:entry/a:updated/text()") > feed(tmp_path, "//a:published/text()")
    assert not {b"bay", b"cover"} & {*files(tmp_path).values()}


class Killed(BaseException):
    pass


@pytest.mark.parametrize("again", [False, True])
def test_a_kill_at_any_write_then_a_retry_gives_one_post(tmp_path, monkeypatch, again):
    replace = Path.replace
    for step in count():
        root, writes = tmp_path / str(step), count()

        def dying(scratch, path, step=step, writes=writes):
            if next(writes) == step:
                raise Killed
            return replace(scratch, path)

        previous = opened(root).deliver(post(title="Old", pictures={}), None) if again else None
        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", dying)
            try:
                opened(root).deliver(post(), previous)
                break
            except Killed:
                pass
        edited = post(title="Edited", slug="edited")
        assert opened(root).drift(edited, previous) is None
        assert opened(root).deliver(edited, previous).notices == []
        assert listed(root) == ["Edited"]
        assert len([*root.glob("site/posts/*")]) == 1
    assert step > 8


def test_deliveries_at_once_with_one_slug_all_arrive(tmp_path):
    posts = [post(id=str(number), title=str(number)) for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        receipts = [*pool.map(lambda each: opened(tmp_path).deliver(each, None), posts)]
    assert [html.parse(each.location).findtext(".//h1") for each in receipts] == [*"0123"]
    assert sorted(listed(tmp_path)) == [*"0123"]


@pytest.mark.parametrize("name", ["index.html", "posts/tides/index.html"])
@pytest.mark.parametrize("delivered", [False, True])
def test_an_edited_or_foreign_page_is_drift_and_is_kept_when_replaced(tmp_path, name, delivered):
    previous = opened(tmp_path).deliver(post(), None) if delivered else None
    page = tmp_path / "site" / name
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text("By hand\n" + (page.read_text() if delivered else ""))
    before = files(tmp_path)
    assert "+By hand" in opened(tmp_path).drift(post(), previous)
    assert files(tmp_path) == before
    opened(tmp_path).deliver(post(), previous)
    assert "By hand" not in page.read_text()
    assert before[f"site/{name}"] in files(tmp_path / "published").values()


def test_markup_arrives_as_text(tmp_path):
    text = """</title><script>"a": 'b' {{ 7*7 }} {% x %} ../ Ж & ]]>"""
    hostile = post(
        **dict.fromkeys(("slug", "title", "deck", "description", "language", "body"), text),
        tags=[text],
        pictures={"../../x.png": b"x", "index.html": b"x"},
    )
    receipt = opened(tmp_path, title=text, author=text).deliver(hostile, None)
    assert Path(receipt.location).parent.parent == tmp_path / "site/posts"
    page = html.parse(receipt.location)
    assert page.xpath("//h1/text() | //*[@class='deck']/text() | //li/text()") == [text] * 3
    assert page.xpath("//*[@name='description']/@content") == listed(tmp_path) == [text]
    assert feed(tmp_path, "//a:title/text()") == [text] * 2
    assert not any(b"<script" in each for each in files(tmp_path / "site").values())
    assert len(receipt.notices) == 2


def test_rebuild_makes_the_same_site_anywhere(tmp_path):
    opened(tmp_path).deliver(post(), None)
    assert "1 post" in rebuild({"folder": "public"}, tmp_path)
    assert files(tmp_path / "public") == files(tmp_path / "site")


def test_rebuild_removes_a_withdrawn_post_and_spares_the_persons_files(tmp_path):
    opened(tmp_path).deliver(post(), None)
    own = {"style.css": b"mine", "CNAME": b"a.example"}
    for name, content in own.items():
        (tmp_path / "site" / name).write_bytes(content)
    shutil.rmtree(tmp_path / "published/site/posts/tides")
    assert "style.css was changed by hand" in rebuild({}, tmp_path)
    left = files(tmp_path / "site")
    assert left.keys() == {*own, "index.html", "feed.xml"}
    assert own.items() <= left.items()


def test_the_first_stored_format_opens_and_a_later_or_damaged_one_is_named(tmp_path):
    path = tmp_path / "published/site/posts/a/post.json"
    path.parent.mkdir(parents=True)
    day = "2026-01-02T03:04:05Z"
    stored = {"format": 1, "id": "a", "title": "A", "date": day, "updated": day, "body": "B"}
    path.write_text(json.dumps(stored), encoding="utf-16")
    rebuild({}, tmp_path)
    assert listed(tmp_path) == ["A"]
    for content, cause in [
        (json.dumps(stored | {"format": 2}), "later release"),
        (json.dumps(stored | {"pictures": {"a.png": "../../b.png"}}), "not an image file"),
        ("{", "damaged"),
        ("[]", "damaged"),
    ]:
        path.write_text(content)
        assert cause in opened(tmp_path).problems()[0][0]


@pytest.mark.parametrize("folder", [".", "..", "mind/x", "published", "taken/x"])
def test_a_folder_that_cannot_be_served_is_refused(tmp_path, folder):
    (tmp_path / "taken").write_text("a file")
    assert opened(tmp_path).problems() == []
    assert "folder" in opened(tmp_path, folder=folder).problems()[0][1]
    with pytest.raises(InputError):
        opened(tmp_path, folder=folder).deliver(post(), None)
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_an_address_without_its_scheme_is_refused(tmp_path):
    with pytest.raises(InputError, match="https://"):
        opened(tmp_path, url="a.example")
