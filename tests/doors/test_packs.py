"""Every door, with a pack that pip has installed, and with the built-in packs switched off."""

import re
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from bs4 import BeautifulSoup
from mcp import Client

from organism.doors.mcp.server import build
from organism.doors.worker import Worker
from organism.kernel.registry import Registry
from organism.workspace import Workspace
from tests.conftest import EXAMPLES
from tests.doors.http.serving import serving

ROOT = Path(__file__).parents[2]
MARKUP = "<img src=x onerror=alert(1)>"


def page(served, address, status=200):
    response = served.client.get(address)
    assert response.status_code == status, address
    return BeautifulSoup(response.text, "lxml")


def texts(page, selector):
    return [" ".join(each.text.split()) for each in page.select(selector)]


def test_a_new_pack_installed_by_pip_is_at_every_door(brain, workspace, tmp_path, pip_site):
    made, words = tmp_path / "made", "count the syllables of this verse"
    assert brain("new", "pack", "haiku-check", "--dir", made, "--example", words).code == 0
    assert not workspace.exists()
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", made], check=True)

    assert "haiku-check" in brain("--help").out
    assert "haiku-check" in brain("graph").out
    assert brain("check").code == 0
    assert brain("route", "count the syllables in my verse", "--json").json["verb"] == "haiku-check"
    brain("install", "--dir", tmp_path / "project")
    assert (tmp_path / "project/.claude/skills/haiku-check/SKILL.md").is_file()

    async def over_mcp():
        async with Client(build(Worker(Workspace(workspace), "mcp", "none"))) as client:
            (tool,) = [t.name for t in (await client.list_tools()).tools if "haiku" in t.name]
            return (await client.call_tool(tool, {"text": "an old pond"})).structured_content

    assert anyio.run(over_mcp)["words"] == 3
    with serving(workspace, "none") as served:
        assert page(served, "/board/agents").select_one(".node a[aria-label=haiku-check]")
        form = page(served, "/board/agents/haiku-check").form
        assert [each["name"] for each in form.select("[name]")] == ["text", "limit"]
        plain = {"Accept": "text/plain"}
        said = served.client.post(form["data-route"], json={"text": "a frog"}, headers=plain)
        assert said.text == "words: 2\nfits: True"


@pytest.mark.parametrize("name", ["write", "writing", "serve", "workspace", "Two Words"])
def test_a_pack_takes_no_name_that_is_held(brain, tmp_path, name):
    refused = brain("new", "pack", name, "--dir", tmp_path / "made")
    assert refused.code == 2
    assert not (tmp_path / "made").exists()


def test_a_new_pack_replaces_no_file(brain, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "README.md exists" in brain("new", "pack", "haiku", "--dir", tmp_path).err
    assert (tmp_path / "README.md").read_text() == "mine"
    assert not (tmp_path / "pyproject.toml").exists()


def test_the_server_and_the_board_work_with_the_packs_off(brain, workspace, tmp_path):
    parked = brain("write", "neap tides", "--notes", EXAMPLES / "tides", "--no-model", "--json")
    brain("journey", "--no-model", "--thread", "t", "--say", "topics")
    (workspace / "brain.toml").write_text("[packs]\nwriting = false\nlearning = false\n")
    with serving(workspace, "none") as served:
        menu = texts(page(served, "/board"), "nav a")
        assert menu == ["Home", "Notes", "Search", "Tasks", "Runs", "Agents"]
        waiting, seen = ["/board", "/board/maintenance"], set()
        while waiting:
            seen.add(address := waiting.pop())
            shown = page(served, address)
            assert not shown.select(".notice.bad"), address
            links = {a["href"] for a in shown.select("a[href^='/board']")}
            waiting = [*({*waiting, *links} - seen)]
        assert f"/board/runs/{parked.json['run']}" in seen
        assert f"/board/tasks/{Path(parked.json['task']).name}" in seen
        assert "learning pack is switched off" in page(served, "/board/journey/t", 404).text

        assert served.client.get("/openapi.json").status_code == 200
        assert served.client.post("/faculties/retrieval", json={"query": "neap"}).json()["found"]
        assert served.run("route", text="what is a neap tide?")["status"] == "done"
        for route, fields in [("/threads/t/runs", {"prompt": "hi"}), ("/conductors/write", {})]:
            assert "[packs]" in served.client.post(route, json=fields).json()["error"]
    assert brain("board", "--out", tmp_path / "out").code == 0


def test_a_view_is_text_hides_paths_and_fails_alone(brain, shop):
    brain("intake", f"Write a post about {MARKUP}")
    documented = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/views.md").read_text())[1]
    views = {
        "ideas": documented,
        "odd": f"""from organism import *
def view(ctx):
    here = str(ctx.mind.locate("workspace:x"))
    return Panel({MARKUP!r}, [here, Link("run", "javascript:alert(1)")], prompts=[here])""",
        "crash": "def view(ctx): return 1 / 0",
        "wrong": "from organism import *\ndef view(ctx): return Panel(parts=[Form('ingest', 'Go', "
        "ask=['colour'])])",
    }
    (shop.root / "extensions").mkdir(exist_ok=True)
    for name, code in views.items():
        (shop.root / "extensions" / f"{name}.py").write_text(code)
        place = "page" if name == "ideas" else "home"
        shop.register(f'[views.{name}]\npath = "extensions/{name}.py"\non = "{place}"\n')
    with serving(shop.root, "none") as served:
        home = page(served, "/board")
        assert texts(home, "#view-odd > *") == [MARKUP, "x", "run"]
        assert texts(home, ".example") == ["workspace:x"]
        assert not home.select("#view-odd [href], main img")
        crash, wrong = texts(home, ".notice.bad")
        assert "view crash, of workspace" in crash
        assert "ZeroDivisionError" in crash
        assert "takes no colour from the board" in wrong

        ideas = page(served, home.find("a", string="Ideas")["href"])
        assert MARKUP in ideas.select_one("td a").text
        assert ideas.select_one("form[data-route='/conductors/intake'] [name=text]")
        page(served, "/board/views/ideas/ideas.py", 404)


def test_the_doors_and_the_board_name_no_agent():
    """As a quoted name, or in a route. `route` and `style` are ordinary words there too."""
    names = "|".join({*Registry.built_in().agents} - {"route", "style"})
    named = re.compile(rf"""["']({names})["']|/(conductors|faculties|board)/({names}|route)\b""")
    files = [f for top in ("organism/doors", "board") for f in (ROOT / top).rglob("*")]
    code = [file for file in files if file.suffix in (".py", ".js", ".html")]
    assert code
    # `review` is an event's type too: in a list of them, or compared with an event's.
    event = re.compile(r'(?:"(?:tool_call|consult)", |\.type == |case )"review"')
    found = [(file.name, named.search(event.sub("", file.read_text()))) for file in code]
    assert [(name, each[0]) for name, each in found if each] == []
