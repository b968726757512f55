import logging
import re

import httpx2
import pytest

from organism.doors.http.guard import OPEN
from organism.doors.http.server import HttpServer
from organism.errors import InputError
from organism.workspace import Workspace
from tests.doors.http.serving import KEY, serving


@pytest.fixture
def stranger(served):
    with httpx2.Client(base_url=served.url, trust_env=False, verify=False) as client:
        yield client


def test_every_route_but_the_health_checks_refuses_a_missing_or_wrong_key(served, stranger):
    documented = served.client.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in documented.items() for method in methods]
    others = ("/openapi.json", "/board", "/board/static/board.css", "/site", "/nowhere")
    assert len(routes) > 30
    for method, path in [*routes, *(("get", path) for path in others)]:
        for headers in ({}, {"X-API-Key": KEY[:-1]}):
            response = stranger.request(method, re.sub("{.*?}", "x", path), headers=headers)
            assert response.status_code == (200 if path in OPEN else 401), path
            assert path in OPEN or "X-API-Key" in response.json()["error"]
    assert stranger.get(f"/runs?key={KEY}").status_code == 401
    assert stranger.get("/runs", headers={"X-API-Key": "é".encode()}).status_code == 401


def test_the_link_trades_the_key_for_a_cookie_that_no_other_origin_can_use(
    served, stranger, workspace, caplog
):
    caplog.set_level(logging.DEBUG, "uvicorn")
    assert "set-cookie" not in stranger.get("/board?key=wrong").headers
    response = stranger.get(served.link)
    assert (response.status_code, response.headers["location"]) == (303, "/board")
    cookie = response.headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert "default-src 'self'" in stranger.get("/runs").headers["content-security-policy"]

    origins = {served.url: 201, "http://127.0.0.1:1": 403, "null": 403, "": 403}
    for origin, status in origins.items():
        assert stranger.post("/threads", headers={"Origin": origin}).status_code == status
    assert stranger.post("/threads").status_code == 403

    logged = [record.getMessage() for record in caplog.records if "uvicorn" in record.name]
    files = [str(file.read_bytes()) for file in workspace.rglob("*") if file.is_file()]
    assert KEY not in "".join([cookie, *logged, *files])


def test_host_and_body_size_are_held_to_the_settings(workspace, limits):
    limits(hosts=["brain.example"], body_bytes=1000)
    with serving(workspace, "none") as served:
        for host, status in {"brain.example": 200, "localhost:1": 200, "x.example": 403}.items():
            assert served.client.get("/runs", headers={"Host": host}).status_code == status
        for body in (b" " * 1001, iter([b" " * 600, b" " * 600])):
            response = served.client.post("/threads", content=body)
            assert response.status_code == 413
            assert "1,000 bytes" in response.json()["error"]
        for body in (b"{", b"[]", b'{"query": "\\ud800"}', b'{"k": NaN}', b"\xff", b"[" * 999):
            assert served.client.post("/faculties/retrieval", content=body).status_code == 400

        with pytest.raises(InputError, match="Another `brain serve`"):
            HttpServer(Workspace(workspace), KEY, "127.0.0.1", 0)
        with pytest.raises(InputError, match="--port"):
            HttpServer(Workspace(workspace), KEY, "127.0.0.1", int(served.url.rpartition(":")[2]))


@pytest.mark.parametrize("own", ["", KEY])
def test_the_command_prints_a_key_only_if_it_made_one(brain, monkeypatch, own):
    monkeypatch.setenv("BRAIN_API_KEY", own)
    monkeypatch.setattr(HttpServer, "run", lambda _: None)
    monkeypatch.setattr("sys.setswitchinterval", lambda _: None)
    outcome = brain("serve", "--port", 0)
    key = re.search(r"http://127.0.0.1:\d+/board\?key=(\S+)", outcome.out)[1]
    assert key == "BRAIN_API_KEY" if own else len(key) >= 32
    assert KEY not in outcome.out + outcome.err


def test_a_browser_at_the_root_is_sent_to_the_board_which_still_needs_the_key(stranger):
    response = stranger.get("/", headers={"Accept": "text/html"}, follow_redirects=True)
    assert (response.url.path, response.status_code) == ("/board", 401)
