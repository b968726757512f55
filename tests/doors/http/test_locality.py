"""Only a browser on the machine that serves may name a path."""

import httpx2
import pytest
from starlette.requests import Request

from organism.doors.http.locality import comes_from_here
from organism.settings import ServerSettings
from tests.conftest import EXAMPLES


@pytest.mark.parametrize(
    ("peer", "headers", "settings", "local"),
    [
        ("127.0.0.1", {}, {}, True),
        ("::1", {"host": "[::1]:8080", "origin": "http://[::1]:8080"}, {}, True),
        ("127.0.0.1", {"host": "a.localhost:8080"}, {"hosts": ["a.localhost"]}, True),
        ("192.0.2.7", {}, {}, False),
        ("127.0.0.1", {"host": "192.0.2.1:8080"}, {}, False),
        ("127.0.0.1", {"host": "localhost:9000"}, {}, False),
        ("127.0.0.1", {"origin": "https://brain.example"}, {}, False),
        ("127.0.0.1", {"x-forwarded-for": "127.0.0.1"}, {}, False),
        ("127.0.0.1", {"x-forwarded-proto": "https"}, {}, False),
        ("127.0.0.1", {"forwarded": "for=192.0.2.7"}, {}, False),
        ("127.0.0.1", {"true-client-ip": "192.0.2.7"}, {}, False),
        ("127.0.0.1", {}, {"hosts": ["brain.example"]}, False),
        ("127.0.0.1", {}, {"hosts": ["brain.example"], "local_paths": True}, True),
        ("127.0.0.1", {"via": "1.1 proxy"}, {"local_paths": True}, False),
        ("127.0.0.1", {}, {"local_paths": False}, False),
    ],
)
def test_any_sign_of_a_proxy_counts_against_a_request(peer, headers, settings, local):
    sent = [(k.encode(), v.encode()) for k, v in ({"host": "localhost:8080"} | headers).items()]
    scope = {"type": "http", "client": (peer, 1), "server": ("127.0.0.1", 8080), "headers": sent}
    assert comes_from_here(Request(scope), ServerSettings(**settings)) is local


@pytest.fixture
def browser(served):
    options = {"trust_env": False, "verify": False, "headers": {"Origin": served.url}}
    with httpx2.Client(base_url=served.url, **options) as client:
        client.get(served.link)
        yield client


def test_a_folder_is_named_and_shown_only_here(served, browser):
    folder, relayed = str(EXAMPLES / "tides"), {"X-Forwarded-For": "192.0.2.7"}
    asked = {"url": "/conductors/ingest", "json": {"paths": [folder]}}
    for refused in (served.client.post(**asked), browser.post(**asked, headers=relayed)):
        assert "another machine" in refused.json()["error"]
    relative = browser.post("/conductors/ingest", json={"paths": ["notes"]})
    assert "not a whole path" in relative.json()["error"]

    assert served.finish(browser.post(**asked).json()["run_id"])["decision"]["added"]
    assert folder in browser.get("/board/views/notes").text
    elsewhere = browser.get("/board/views/notes", headers=relayed).text
    assert folder not in elsewhere
    assert "only in a browser on the machine that serves" in elsewhere


def test_a_run_begun_here_takes_no_typed_answer_from_elsewhere(served, browser, tmp_path):
    idea = {"text": "Mend the parser", "type": "bug"}
    run = browser.post("/conductors/intake", json=idea).json()["run_id"]
    assert served.finish(run)["checkpoint"]["name"] == "repository"
    answer = {"url": f"/runs/{run}/answer", "json": {"answer": str(tmp_path)}}
    assert served.client.post(**answer).status_code == 403
    assert served.client.post(f"/runs/{run}/dismiss").status_code == 409
    assert browser.post(**answer).status_code == 202
    served.finish(run)


def test_a_pasted_text_or_an_edit_from_elsewhere_shows_no_outside_picture(served, article):
    picture, address = "![A chart](/etc/chart.png)\n", "/articles/tides.md"
    for text in (picture, " \n", "a\0"):
        assert served.client.post("/pasted", json={"text": text}).status_code == 400
    id = served.client.post("/pasted", json={"text": "\ufeff# ../Café\r\n\r\nHi."}).json()["id"]
    assert id.endswith("/Café.md")
    assert served.client.post("/faculties/style", json={"file": id}).status_code == 200

    before = served.client.get(address).json()
    assert served.client.put(address, json=before | {"text": picture}).status_code == 400
    assert served.client.put(address, json=before | {"text": "New.\n"}).status_code == 200
    assert served.client.put(address, json=before | {"text": "Stale.\n"}).status_code == 409
    assert article.read_text() == "New.\n"
    assert [each.read_text() for each in article.parent.glob(".earlier/*")] == [before["text"]]
