import json
import shlex
from pathlib import Path

import pytest

from organism import ModelError, Organism, ScriptedModel
from tests.conftest import EXAMPLES


@pytest.fixture
def organism(workspace):
    organism = Organism(workspace, model="none")
    organism.run("ingest", paths=[EXAMPLES])
    return organism


@pytest.fixture
def file(organism):
    return lambda text, **more: organism.run("intake", text=text, **more).task.name


def writes(brain):
    return [run for run in brain("runs", "--json").json["runs"] if run["agent"] == "write"]


def test_it_ranks_by_priority_then_coverage_and_starts_nothing(organism, file, brain):
    file("medieval falconry", priority="high")
    file("coffee tariffs", priority="high")
    file("fix the feed")
    thin, thick, urgent = file("ETag"), file("cache eviction"), file("tides", priority="high")
    shown = organism.run("feature", dry_run=True, auto=True)
    assert [task.id for task in shown.backlog[:3]] == [urgent, thick, thin]
    assert [bool(task.obstacle) for task in shown.backlog] == [False] * 3 + [True] * 3
    assert not writes(brain)


def test_a_yes_to_the_plan_hands_off_and_a_no_does_not(organism, file, brain, workspace):
    task = file("an article on spring tides, for sailors")
    plan = organism.run("feature")
    assert "spring-and-neap-tides.md" in plan.checkpoint.question
    assert organism.resume(plan.run).checkpoint.name == "plan"
    assert organism.resume(plan.run, "no").status == "blocked"
    assert not writes(brain)

    guideline = organism.resume(organism.run("feature").run, "yes")
    assert "for sailors" in guideline.checkpoint.file.read_text()
    assert [each.checkpoint for each in organism.run("feature").questions] == ["guideline"]
    done = organism.resume(guideline.run, auto=True)
    assert done.task == workspace / "mind" / "active" / task
    assert done.worked[0].file.parent == workspace / "articles"


def test_auto_parks_what_needs_a_person_and_goes_on(file, brain, workspace, monkeypatch):
    file("grind size", autonomy="human-required", priority="high")
    file("spring tides", autonomy="supervised", priority="high")
    file("cache eviction")
    file("research coffee extraction", priority="low")
    monkeypatch.setenv("BRAIN_WORKSPACE", str(workspace.with_name("elsewhere")))
    here = ("--workspace", workspace, "--no-model")
    first = brain("feature", "--auto", "--json", *here)
    assert first.code == 0
    assert [each["status"] for each in first.json["worked"]] == ["parked"] * 2 + ["done"] * 2
    assert Path(first.json["worked"][3]["file"]).name == "research.md"
    assert len(list(workspace.glob("articles/*.md"))) == 1

    again = brain("feature", "--auto", "--strict", "--json", *here)
    assert (again.code, again.json["worked"]) == (1, [])
    asked = {each["checkpoint"]: each for each in again.json["questions"]}
    assert set(asked) == {"guideline", "draft"}
    for each in asked.values():
        assert each["question"] in again.json["message"]
        assert each["command"] in again.json["message"]
    assert brain(*shlex.split(asked["draft"]["command"])[1:]).code == 0
    assert len(list(workspace.glob("articles/*.md"))) == 2


def test_a_waiting_task_gets_no_second_run(organism, file, brain, workspace):
    task = file("spring tides")
    stale = organism.run("feature")
    organism.run("write", task=task)
    (workspace / "mind" / "active" / task).rename(workspace / "mind" / "draft" / task)
    assert organism.run("feature", auto=True).worked == []
    assert organism.resume(stale.run, "yes").status == "blocked"
    assert len(writes(brain)) == 1


def test_limit_and_task_narrow_the_work(organism, file, brain):
    tasks = [file(text, autonomy="human-required") for text in ("tides", "caches", "coffee")]
    assert [each.id for each in organism.run("feature", task=tasks[2], auto=True).worked] == tasks[
        2:
    ]
    limited = organism.run("feature", limit=1, auto=True)
    assert (len(limited.worked), len(limited.backlog)) == (1, 1)
    assert brain("feature", "--task", "nothing").code == 2


def test_without_a_key_it_says_so_once_and_can_go_on_without_a_model(file, brain):
    file("spring tides", autonomy="human-required")
    stopped = brain("feature", "--auto")
    assert stopped.code == 2
    assert "ANTHROPIC_API_KEY" in stopped.err
    assert not writes(brain)
    assert len(brain("resume", "--no-model", "--json").json["questions"]) == 1


def test_it_waits_for_the_host_to_compose_before_the_next_task(file, workspace):
    file("tides", autonomy="human-required", priority="high")
    file("caches")
    hosted = Organism(workspace, model="host")
    first = hosted.run("feature", auto=True)
    assert first.checkpoint.name == "compose"
    plan = dict.fromkeys(("title", "audience", "purpose", "stakes", "tone"), "Tides")
    first.checkpoint.file.write_text(json.dumps(plan | {"words": 300, "outline": ["Why"]}))
    second = hosted.resume(first.run)
    assert [each.status for each in second.worked] == ["parked"]
    assert (second.checkpoint.name, second.task.name[:6]) == ("compose", "caches")


def test_it_stops_after_two_failures_and_says_how_to_resume_them(file, workspace):
    for text in ("tides", "caches", "coffee"):
        file(text)
    model = ScriptedModel(*[ModelError("The service is down.")] * 3)
    ended = Organism(workspace, model=model).run("feature", auto=True)
    assert not ended.favourable()
    assert [each.reason for each in ended.worked] == ["The service is down."] * 2
    assert {each.command for each in ended.questions} == {
        f"brain resume {each.run}" for each in ended.worked
    }
    assert len(ended.backlog) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_task_typed_by_hand_is_ranked(organism, workspace, encoding):
    task = workspace / "mind" / "draft" / "mine" / "task.md"
    task.parent.mkdir()
    task.write_bytes("# Neap tides\r\n\r\n- **Priority:** High\r\n".encode(encoding))
    (ranked,) = organism.run("feature", dry_run=True).backlog
    assert (ranked.title, ranked.priority, ranked.obstacle) == ("Neap tides", "high", None)
    assert ranked.autonomy == "human-required"


def test_an_empty_backlog_points_to_intake(brain):
    ran = brain("feature")
    assert ran.code == 0
    assert "brain intake" in ran.out


def test_write_follows_a_filed_tasks_instructions_and_type(organism, file, workspace):
    name = file("research spring tides, for sailors")
    first = organism.run("write", task=name, auto=True)
    assert "Type: research" in (first.task / "task.md").read_text()
    assert "Instructions: research spring tides" in (first.task / "guideline.md").read_text()
    assert (first.task / "research.md").exists()
    assert not (first.task / "draft.md").exists()
    organism.run("write", task=name, auto=True)
    assert (first.task / "draft.md").exists()


def test_write_too_refuses_a_topic_that_the_notes_only_touch_on(workspace, tmp_path):
    (tmp_path / "operators.md").write_text(
        "# Operators\n\nOperators combine two values. Most operators can be overloaded by a trait. "
        "An overloaded operator keeps its precedence."
    )
    organism = Organism(workspace, model="none")
    refused = organism.run("write", topic="Kubernetes operators", notes=tmp_path)
    assert (refused.status, refused.task) == ("blocked", None)
    assert "In no note: kubernetes." in refused.message
    for topic in ("Understanding operators", "overlaoded operators"):
        assert organism.run("write", topic=topic, notes=tmp_path).task
