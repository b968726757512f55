"""The piece beside its evidence and the run's view, as the server renders them."""

import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from fastapi import FastAPI
from fastapi.testclient import TestClient

from organism import board
from organism.kernel.brain import Brain
from organism.packs.writing.views.spans import passage
from organism.workspace import Workspace
from tests.agents.write import author
from tests.conftest import EXAMPLES

TRUE = "The Moon's phases repeat every 29.5 days"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def get(workspace):
    @contextmanager
    def open_brain():
        with Brain(Workspace(workspace), door="http") as brain:
            yield brain

    app = FastAPI()
    app.include_router(board.router(open_brain))

    def page(address, status=200):
        response = TestClient(app).get(address)
        assert response.status_code == status
        assert str(workspace.parent) not in response.text
        return BeautifulSoup(response.text, "lxml")

    return page


@pytest.fixture
def write(brain):
    def run(*flags):
        made = brain(
            "write", "spring and neap tides", "--notes", EXAMPLES / "tides", "--json", *flags
        )
        return made.json | {"page": f"/board/tasks/{Path(made.json['task']).name}"}

    return run


def change(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def sentence(page, words):
    """The marked sentence that has these words, and what is shown beside it."""
    (found,) = [each for each in page.select(".sentence") if words in each.text]
    return found, page.find(id=found["aria-controls"])


def texts(within, selector):
    return [" ".join(each.text.split()) for each in within.select(selector)]


def test_each_sentence_has_the_verdict_that_grounding_gives_it(write, get, brain):
    made = write("--no-model", "--auto")
    change(made["article"], TRUE, TRUE.replace("29.5", "31"))
    change(made["article"], "## Neap tides\n", "## Neap tides\n\nOtters hold hands while asleep.\n")
    page = get(made["page"])

    judged = brain("grounding", made["article"], "--json").json["sentences"]
    assert {each["verdict"] for each in judged} == {"supported", "uncited", "unsupported"}
    assert len(page.select(".sentence")) == len(judged)
    for each in judged:
        shown, beside = sentence(page, each["text"])
        assert f"({each['verdict']})" in shown.text
        assert texts(beside, ".notice") == each["reasons"]

    beside = sentence(page, "every 31 days")[1]
    assert TRUE in "".join(each.text for each in beside.select(".near"))
    matched = " ".join(texts(beside, "mark"))
    assert "phases repeat" in matched
    assert "29.5" not in matched
    assert (texts(page, "del"), texts(page, "ins")) == (
        ["29.5"],
        ["Otters hold hands while asleep.", "31"],
    )


def test_a_table_a_list_and_a_callout_keep_their_verdicts(write, get):
    made = write("--no-model", "--auto")
    added = (
        "| tide | days |\n|---|---|\n| spring | 77[^5] |\n\n- A neap lasts 88 days.[^5]\n\n"
        ":::note It repeats every 99 days.[^5]\nLook up.\n:::\n\n```\nkept  as it is\n```\n\n"
    )
    change(
        made["article"], "## On the shore", f"{added}It is in {made['task']}.\n\n## On the shore"
    )
    page = get(made["page"])
    for words in ("spring | 77", "88 days", "99 days"):
        assert "unsupported" in sentence(page, words)[0]["class"]
    assert "It is in task:" in page.text
    assert page.select_one("#piece pre").text == "kept  as it is"


def test_a_models_stored_findings_show_and_no_model_is_called(write, get, claude):
    claude.responder = author.answer
    made = write("--auto")
    first, second = (
        each.text.partition("\u2060")[0]
        for each in get(made["page"]).select(".sentence.supported")[:2]
    )
    remark = {"profile": "character", "severity": "medium", "rule": "model", "comment": MARKUP}
    doubt = {"profile": "grounding", "severity": "medium", "rule": "doubtful", "quote": first}
    issues = [
        doubt | {"comment": "Model: The source says less."},
        remark | {"quote": second[:20]},
        remark | {"quote": "words that have been cut since", "comment": "Outdated."},
    ]
    Path(made["task"], "review.json").write_text(json.dumps({"issues": issues}))
    change(
        made["article"], "# Two Kinds of Tide\n", "# Two Kinds of Tide\n\nLet's delve into it.\n"
    )
    calls = len(claude.requests)

    page = get(made["page"])
    assert len(claude.requests) == calls
    shown, beside = sentence(page, first)
    assert "doubtful" in shown["class"]
    assert "The source says less." in beside.text
    shown, beside = sentence(page, second)
    assert texts(shown, ".flagged") == [second[:20].strip()]
    assert MARKUP in beside.text
    assert not page.select("main img")
    assert "delve" in sentence(page, "delve")[0].select_one(".flagged").text
    assert "Outdated." not in page.text


def test_each_iteration_can_be_seen_with_what_it_changed(write, get, claude):
    def mistaken_at_first(body):
        wrong = "\n\nSpring tides come every 40 days.[^1]"
        stage = author.stage(body)
        return (
            author.earlier(body).replace(wrong, "")
            if stage == "revision"
            else author.answer(body) + wrong * (stage == "draft")
        )

    claude.responder = mistaken_at_first
    made = write("--auto")
    assert "unsupported" in sentence(get(made["page"] + "?show=1"), "40 days")[0]["class"]
    second = get(made["page"] + "?show=2")
    assert texts(second, "del") == ["Spring tides come every 40 days."]
    assert not second.select("#publish, .sentence.unsupported")
    assert texts(get(made["page"]), ".versions [aria-current]") == ["Article"]
    assert "no such version" in get(made["page"] + "?show=9").text


def test_a_task_shows_before_it_has_a_draft_and_with_damaged_records(write, get, brain):
    parked = write("--no-model")
    page = get(parked["page"])
    assert "No draft yet" in page.text
    assert page.select(f'.notice a[href="/board/runs/{parked["run"]}"]')

    brain("resume", "--auto")
    for name in ("review.json", "deliveries.json", "reviews/1.json"):
        Path(parked["task"], name).write_text("[1,")
    assert get(parked["page"]).select(".sentence.supported")
    get("/board/tasks/none", 404)
    get("/board/runs/none", 404)


@pytest.mark.parametrize(
    ("source", "claim", "language", "matched"),
    [
        ("Tides *rise* twice. Birds sing.", "The tide rises.", "en", "Tides rise"),
        ("潮汐由月球引起。", "月球很大。", "zh", "月球"),
    ],
)
def test_matching_words_are_found_by_their_stems(source, claim, language, matched):
    (line,) = passage(source, claim, [source.replace("*", "").split(" Birds")[0]], language)
    assert "".join(span.text for span in line.spans if "match" in span.styles) == matched


def test_a_route_shows_its_choice_and_the_work_of_its_child(get, brain, claude):
    brain("ingest", EXAMPLES / "tides")
    claude.responder = author.answer
    made = brain("route", "write an article about spring and neap tides", "--auto", "--json").json
    page = get(f"/board/runs/{made['run']}")

    assert texts(page, "#chosen") == ["Write: topic “spring and neap tides”, format “article”"]
    stages = texts(page, ".stages h3")
    assert (
        stages.index("Guideline write") < stages.index("Draft write") < stages.index("Save write")
    )
    assert any("retrieve" in each for each in texts(page, ".stages summary"))
    assert any("passages in" in each for each in texts(page, ".stages details:not(.streamed) pre"))
    assert page.select(".streamed pre")[-1].text.startswith("# Two Kinds of Tide")
    assert f"{made['usage']['output_tokens']:,} out" in page.select_one("#usage").text
    assert "is saved" in page.select_one(".outcome").text
    assert not page.select("main img")


def test_a_run_that_nobody_holds_offers_a_resume_only_once_it_is_known_to_be_cut_off(
    get, workspace
):
    with Brain(Workspace(workspace)) as brain:
        run = brain.accept(brain.request("write", topic="tides"))
    assert texts(get(f"/board/runs/{run}"), "main button") == ["Cancel the run"]
    assert texts(get(f"/board/runs/{run}/live?status=interrupted"), "button") == [
        "Resume",
        "Cancel the run",
    ]
