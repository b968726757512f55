"""Home, the directory and the journey, as the server renders them."""

import json
import re
import shlex
import sqlite3
import sys
from contextlib import closing, contextmanager
from itertools import combinations
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from fastapi import FastAPI
from fastapi.testclient import TestClient

from organism import board
from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.conftest import EXAMPLES
from tests.servers.anthropic import Reply

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def get(workspace):
    """Every page that a test fetches is also held to what is promised of all of them."""

    @contextmanager
    def open_brain():
        with Brain(Workspace(workspace), door="http") as brain:
            _ = brain.workspace.settings  # As the server does.
            yield brain

    app = FastAPI()
    app.include_router(board.router(open_brain))

    def fetch(address, status=200):
        response = client.get(address)
        assert response.status_code == status
        page = BeautifulSoup(response.text, "lxml")
        assert str(workspace.parent) not in response.text
        assert str(EXAMPLES) not in response.text
        assert not page.select("[onerror], [style], style, script:not([src]), main img")
        for field in page.select("input, textarea"):
            assert page.select_one(f"label[for={field['id']}]")
        ids = [each["id"] for each in page.select("[id]")]
        assert len(ids) == len(set(ids))
        return page

    with TestClient(app) as client:
        yield fetch


@pytest.fixture
def say(brain):
    return lambda words: brain("journey", "--no-model", "--thread", "t", "--say", words, "--json")


def texts(page, selector):
    return [" ".join(each.text.split()) for each in page.select(selector)]


def vitals(get, query=""):
    while (page := get(f"/board/maintenance{query}")).select("[data-pending]"):
        query = ""
    return page


def notes(folder, **files):
    folder.mkdir()
    for name, text in files.items():
        (folder / f"{name}.md").write_text(text)
    return folder


def test_an_empty_board_offers_the_examples_and_makes_no_workspace(get, workspace):
    home = get("/board")
    assert texts(home, "#welcome button") == ["Use the example notes"]
    assert "--no-model" in home.select_one("main > .notice").text
    assert get("/board/journey").select("[data-say='']")
    assert "No notes have been read yet" in vitals(get).text
    get("/board/agents")
    assert not workspace.exists()


@pytest.mark.parametrize("page", ["agents/nobody", "journey/nothing", "views/nothing", "nothing"])
def test_an_unknown_name_is_not_found(get, page):
    assert texts(get(f"/board/{page}", 404), "h1") == ["Not found"]


def test_a_parked_hand_off_waits_once_with_its_own_question(get, brain):
    brain("ingest", EXAMPLES / "tides")
    routed = brain("route", "write an article about neap tides", "--no-model", "--json").json
    brain("intake", f"Write a post about {MARKUP}")
    home = get("/board")
    assert [a["href"] for a in home.select("#waiting a")] == [f"/board/runs/{routed['run']}"]
    assert texts(home, "#waiting .detail") == [routed["checkpoint"]["question"]]
    assert texts(home, "[aria-labelledby=tasks-active] a") == ["neap tides"]
    assert MARKUP in home.select_one("[aria-labelledby=tasks-draft] a").text
    assert not home.select("#welcome")

    brain("resume", routed["run"], "--answer", "no")
    assert not get("/board/digest").select("#waiting li")


def test_a_failure_shows_for_a_day(get, brain, claude, workspace):
    brain("ingest", EXAMPLES / "tides")
    claude.queue(Reply(MARKUP, status=400))
    assert brain("write", "neap tides", "--auto").code == 1
    assert MARKUP in texts(get("/board"), "#failed .detail")[0]

    with closing(sqlite3.connect(Workspace(workspace).state)) as db, db:
        db.execute("UPDATE runs SET updated = '2020-01-01T00:00:00+00:00'")
    assert not get("/board").select("#failed li")


def test_a_slow_command_blocks_no_page_and_runs_once(get, brain, workspace, monkeypatch):
    monkeypatch.setattr("organism.board.maintenance._PATIENCE_SECONDS", 0.02)
    brain("init")
    (workspace / "slow.py").write_text(
        "import os, time\nopen('started', 'a').write('x')\n"
        "while not os.path.exists('go'): time.sleep(0.01)\n"
        f"print({MARKUP!r}, os.getcwd()); raise SystemExit(1)"
    )
    command = json.dumps(f"{shlex.quote(sys.executable)} slow.py")
    (workspace / "brain.toml").write_text(f"[commands.slow]\nrun = {command}\ngate = true\n")
    try:
        assert get("/board").select("#prompt")
        for _ in range(3):
            assert get("/board/maintenance?again=true").select("[data-pending]")
    finally:
        (workspace / "go").touch()
    page = vitals(get)
    assert texts(page, ".badge") == ["RED"]
    assert MARKUP in page.select_one("li.bad").text
    assert (workspace / "started").read_text() == "x"

    (workspace / "brain.toml").write_text("")
    assert texts(vitals(get, "?again=true"), ".badge") == ["YELLOW"]


def test_a_damaged_store_is_a_page_with_its_mend(get, brain, workspace):
    brain("init")
    (workspace / ".brain").mkdir()
    Workspace(workspace).state.write_text("not a database, " * 100)
    for address in ("/board", "/board/journey"):
        assert "Restore it from a backup" in get(address, 409).text
    get("/board/agents")


def test_bad_settings_are_a_page_with_their_mend(get, brain, workspace):
    brain("init")
    (workspace / "brain.toml").write_text("[model")
    for address in ("/board", "/board/agents", "/board/maintenance"):
        assert "brain.toml is not valid TOML" in get(address, 409).text


def test_an_article_links_to_its_evidence_and_a_red_gate_counts_as_failed(get, brain, say):
    brain("ingest", EXAMPLES / "tides")
    say("write about neap tides")
    article = Path(say("none").json["article"])
    assert get("/board/journey/t").select_one("a.in-hand")["href"] in [
        a["href"] for a in get("/board").select(".tasks a")
    ]
    article.write_text(article.read_text().replace("29.5", "31"))
    stopped = brain("publish", article, "--to", "site", "--no-model", "--json").json
    assert stopped["verdict"] == "RED"
    assert get("/board").select_one("#failed a")["href"] == f"/board/runs/{stopped['run']}"
    article.unlink()
    assert get(get("/board/journey/t").select_one("a.in-hand")["href"]).select_one("h1")


def test_the_graph_draws_named_edges_and_keeps_a_wildcards_for_when_it_is_picked(get, workspace):
    agents = Brain(Workspace(workspace)).registry.agents
    page = get("/board/agents")
    named = [n for agent in agents.values() for n in agent.consults + agent.hands_off if n != "*"]
    assert len(page.select(".edges path")) == len(named)
    assert {a["aria-label"] for a in page.select(".node a")} == set(agents)
    boxes = [[int(r[key]) for key in ("x", "y", "width", "height")] for r in page.select("rect")]
    for (x, y, width, height), (other_x, other_y, _, _) in combinations(boxes, 2):
        assert abs(x - other_x) > width or abs(y - other_y) > height
    assert len(get("/board/agents/route").select(".picked .lit path")) == len(agents) - 1


def test_an_agents_page_has_its_manual_and_no_dead_link(get):
    page = get("/board/agents/journey")
    assert "Run it" in texts(page, "article h2")
    assert "--thread" in texts(page, ".verb code")
    assert not [a for a in page.select("article a[href]") if not a["href"].startswith("http")]
    assert texts(get("/board/agents/docs"), "h1") == ["write conductor"]


def test_a_broken_agent_of_the_users_still_has_its_page(get, brain, workspace):
    brain("new", "faculty", "counter", "--summary", MARKUP)
    folder = workspace / "agents" / "faculties" / "counter"
    (folder / "contract.py").write_text("import nothing_of_the_kind")
    (folder / "AGENTS.md").write_text(f"Tier: faculty\n\n## Main\n\n{MARKUP}", "utf-16")
    assert any(f"{MARKUP} broken yours" in each for each in texts(get("/board/agents"), ".verb"))
    page = get("/board/agents/counter")
    assert "nothing_of_the_kind" in page.select_one(".notice.bad").text
    assert texts(page, "article p") == [MARKUP]


def test_the_last_menu_becomes_buttons_and_history_names_what_was_chosen(get, brain, say):
    brain("ingest", EXAMPLES)
    options = say("topics").json["options"]
    page = get("/board/journey/t")
    assert texts(page, ".choices [dir]") == options
    assert not page.select(".reply ol")

    say(page.select(".choices button")[1]["data-say"])
    page = get("/board/journey/t")
    assert texts(page, "#talk .said") == ["You: topics", f"You: 2 · {options[1]}"]
    assert texts(page, ".reply li") == options
    assert texts(page, "#side [aria-current]") == [options[1]]
    assert len(get("/board/journey/t?turns=1").select(".reply")) == 1


def test_a_long_menus_buttons_are_the_page_that_was_shown(get, brain, say, tmp_path):
    files = {f"n{n:02}": f"# Kind {n:02}\n\nA fact about the kind {n}.\n" for n in range(20)}
    brain("ingest", notes(tmp_path / "kinds", **files), "--topic", "kinds")
    say("1")
    options = say("more").json["options"]
    page = get("/board/journey/t")
    assert texts(page, ".choices [dir]") == options[15:]
    assert page.select_one(".choices button")["data-say"] == "16"
    assert page.select("#words [data-say=more]")


def test_an_answer_shows_in_the_progress(get, brain, say):
    brain("ingest", EXAMPLES / "tides")
    say("teach me spring tides")
    say("something quite wrong")
    say("A")
    rows = brain("mastery", "--json").json["progress"]
    bars = get("/board/journey").select("progress")
    assert rows
    assert [(int(bar["value"]), int(bar["max"])) for bar in bars] == [
        (row["known"], row["answered"]) for row in rows
    ]


def test_markup_in_a_note_its_title_and_a_reply_is_text(get, brain, say, tmp_path):
    body = "An otter is a mammal that writes `<script>alert(1)</script>` on river banks."
    brain("ingest", notes(tmp_path / "zoo", otters=f"# Otters\n\n{body}\n"), "--topic", MARKUP)
    say("topics")
    assert texts(get("/board/journey/t"), ".choices [dir]") == [MARKUP]
    say(f"teach me otters {MARKUP}")
    say("teach me otters")
    page = get("/board/journey/t")
    assert f"You: teach me otters {MARKUP}" in texts(page, "#talk .said")
    assert "<script>alert(1)</script>" in page.select(".reply")[-1].text


def test_a_failed_turn_says_why_and_then_a_models_markup_is_text(get, brain, say, claude):
    brain("ingest", EXAMPLES / "tides")
    say("topics")
    claude.queue(Reply("Out of credit", status=400))
    failed = brain("journey", "--thread", "t", "--say", "hmm, surprise me somehow", "--json").json
    page = get("/board/journey/t")
    assert "Out of credit" in page.select_one("[data-unfinished]").text
    assert page.select_one("[data-resume]")["data-resume"] == failed["run"]
    assert texts(page, "#talk .said")[-1] == "You: hmm, surprise me somehow"
    assert page.select(".reply ol")
    assert not page.select(".choices")

    claude.queue(
        Reply(f"Gladly. {MARKUP} `<script>alert(2)</script>` [Here](javascript:alert(1)).")
    )
    brain("resume", failed["run"])
    page = get("/board/journey/t")
    assert "<script>alert(2)</script>" in page.select(".reply")[-1].text
    assert not page.find(href=re.compile("javascript"))
    assert not page.select("[data-unfinished]")


def test_a_parked_turn_leads_to_its_run(get, brain, monkeypatch):
    brain("ingest", EXAMPLES / "tides")
    monkeypatch.setenv("BRAIN_MODEL", "host")
    parked = brain("journey", "--thread", "t", "--say", "teach me spring tides", "--json").json
    link = get("/board/journey/t").select_one("[data-unfinished] a")
    assert link["href"] == f"/board/runs/{parked['run']}"
    home = get("/board")
    assert home.select_one("#waiting a")["href"] == "/board/journey/t"
    assert not home.select("main > .notice")


def test_an_agent_with_a_syntax_error_says_so_and_offers_no_form(get, brain, workspace):
    brain("new", "faculty", "counter")
    (workspace / "agents/faculties/counter/agent.py").write_text("def run(:\n")
    assert "SyntaxError" in get("/board/agents").select_one(".verb:has(.bad)").text
    page = get("/board/agents/counter")
    assert "SyntaxError" in page.select_one(".notice.bad").text
    assert not page.select("main form")


def test_threads_are_paged_and_searched_and_those_only_opened_are_left_out(get, brain, workspace):
    brain("journey", "--no-model", "--thread", "opened", "--json")
    with closing(sqlite3.connect(Workspace(workspace).state)) as db, db:
        for n in range(25):
            day = f"2020-01-{n + 1:02}T00:00:00+00:00"
            db.execute("INSERT INTO threads (id, turns, updated) VALUES (?, 1, ?)", (f"t{n}", day))
            db.execute("INSERT INTO turns VALUES (?, 0, ?, 'Yes.', '')", (f"t{n}", f"Otter {n}"))
    assert texts(get("/board/journey"), "#side li a")[0] == "Otter 24"
    second = get("/board/threads" + get("/board/threads").select_one("[rel=next]")["href"])
    assert texts(second, "main li a") == [f"Otter {n}" for n in (4, 3, 2, 1, 0)]
    assert texts(get("/board/threads?q=13+OTTER&page=9"), "main li a") == ["Otter 13"]


def test_a_citation_finds_its_own_namesake_and_never_marks_other_lines(get, brain, tmp_path):
    for name in ("Otters", "Seals"):
        text = f"---\ntags: [x]\n---\n# Log\n\nIt rained.\n\n{name} swam by.\n"
        brain("ingest", notes(tmp_path / name, log=text))
    assert len(get("/board/note?source=log.md").select("article")) == 2
    address = "/board/note?source=log.md&lines=8-8&words=Seals+swam+by."
    assert texts(get(address), ".cited") == ["Seals swam by."]

    file = tmp_path / "Seals/log.md"
    file.write_text(file.read_text().replace("It rained.", "It rained.\n\nIt hailed."))
    brain("ingest")
    assert texts(get(address), ".cited") == ["Seals swam by."]
    file.write_text("---\nprivate: true\n---\nSeals swam by.\n")
    page = get(address)
    assert "Seals" not in page.select_one("main").text
    assert "cannot be found" in page.text
    assert not page.select(".cited")


def test_a_citation_of_embedded_text_marks_that_text(get, brain, tmp_path):
    host = "# Host\n\n![[photo.png]]\n\n## Otters\n\n![[guest]]\n"
    brain("ingest", notes(tmp_path / "zoo", host=host, guest="Otters hold hands.\n"))
    assert texts(get("/board/note?source=host.md&lines=7"), ".cited") == ["Otters hold hands."]


def test_a_users_own_views_page_their_rows_and_tell_an_outcome(get, brain, workspace):
    brain("new", "conductor", "tally")
    (workspace / "extensions").mkdir(exist_ok=True)
    (workspace / "extensions/own.py").write_text(
        "from organism import Copyable, Panel, Rows\n"
        "def view(ctx): return Panel('Many', [Rows(['n'], [[n] for n in range(30)])])\n"
        "def told(ctx): return Panel(parts=[Copyable('Status', ctx.decision['status'])])\n"
    )
    with (workspace / "registry.toml").open("a") as registry:
        registry.write(
            '\n[views]\nmany = { path = "extensions/own.py", on = "page" }\n'
            'told = { path = "extensions/own.py:told", on = "outcome", verbs = ["tally"] }\n'
        )
    following = get("/board/views/many").select_one("[rel=next]")["href"]
    assert texts(get(f"/board/views/many{following}"), "td") == ["25", "26", "27", "28", "29"]
    run = brain("tally", "some words", "--auto", "--no-model", "--json").json
    run = run if run["status"] == "done" else brain("resume", "--answer", "yes", "--json").json
    assert texts(get(f"/board/runs/{run['run']}"), ".outcome .copyable pre") == ["done"]
