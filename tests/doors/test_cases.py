import pytest

from organism import InputError, Organism, ScriptedModel
from organism.doors.cases.expectations import unmet
from tests.agents.write.author import answer
from tests.conftest import EXAMPLES

FOUND = {"n": 1, "ok": True, "text": "The Moon", "hits": [{"id": "a"}, {"id": "b"}], "length": 9}


@pytest.mark.parametrize(
    ("expected", "problem"),
    [
        ({"n": 1, "length": 9, "text": {"contains": ["moon", "the"], "lacks": "sun"}}, ""),
        ({"hits": {"contains": {"id": "b"}, "0": {"id": "a"}, "length": {"at_most": 2}}}, ""),
        ({"text": {"matches": "^The"}, "n": {"at_least": 1}}, ""),
        ({"n": True}, "n is 1, not true"),
        ({"text": {"lacks": "moon"}}, 'which has "moon"'),
        ({"hits": {"contains": {"id": "c"}}}, "which lacks"),
        ({"hits": {"2": {"id": "a"}}}, "`2` is no part"),
        ({"n": {"at_most": 0}}, "not at most 0"),
        ({"txet": "x"}, "there is no txet, only n, ok"),
        ({"text": {"contians": "x"}}, "`contians` is no part or test"),
        ({"n": {"lacks": "x"}}, "cannot apply"),
        ({"text": {"matches": "("}}, "not valid"),
    ],
)
def test_expectations(expected, problem):
    found = "".join(unmet(expected, FOUND))
    assert problem in found
    assert bool(found) == bool(problem)


def test_the_report_has_the_share_the_time_and_the_tokens(shop, claude, brain, tmp_path):
    body = 'return Out(value=ctx.model.text(Prompt("", request.file.read_text())))'
    shop.faculty("judge", body, fields="file: UserPath")
    claude.responder = lambda body: "A tide."
    (tmp_path / "note.md").write_text("Tides.")
    (file := tmp_path / "cases.toml").write_text(
        """\ufeffagent = "judge"\r
        [[case]]\r
        request.file = "note.md"
        expect.value.contains = "tide"
        [[case]]
        name = "the wrong word"
        request.file = "note.md"
        expect.value = "A wave."
        [[case]]
        request.file = "gone.md"
        expect.error.contains = "No such file"
        [[case]]
        request.file = "gone.md"
        expect.value.lacks = "tide"
        """
    )
    report = brain("test", file, "--json", "--repeat", 2)
    assert (report.code, report.json["share"], report.json["usage"]["calls"]) == (1, 0.5, 4)
    assert report.json["seconds"] > 0
    shown = brain("test", file, "--at-least", 0.5)
    assert shown.code == 0
    assert 'value is "A tide.", not "A wave."' in shown.out
    assert "it failed: No such file" in shown.out
    file.write_text(file.read_text() + "[[case]]\nrequest.fiel = 1\nexpect.value = 1")
    refused = brain("test", file)
    assert (refused.code, len(claude.requests)) == (2, 6)
    assert "case 5" in refused.err


def test_a_conductor_is_tried_in_a_copy(shop, brain, tmp_path):
    shop.asker()
    brain("ingest", EXAMPLES)
    (file := tmp_path / "cases.toml").write_text(
        """agent = "asker"
        [[case]]
        expect = { status = "parked", checkpoint.name = "draft" }
        [[case]]
        answers = ["no"]
        expect.status = "blocked"
        [[case]]
        answers = ["yes", "yes"]
        expect.status = "done"
        [[case]]
        agent = "write"
        request.topic = "spring and neap tides"
        auto = true
        expect.status = "done"
        """
    )
    before = shop.snapshot()
    report = Organism(shop.root, model="none").test(file)
    assert [case.passed for case in report.cases] == [True, True, False, True], report.show()
    assert shop.snapshot() == before


@pytest.fixture
def job(shop):
    (shop.root / "extensions").mkdir()
    (shop.root / "extensions/ci.py").write_text(
        "said = iter(['green', 'green', 'red'])\ndef read(_): return next(said)"
    )
    shop.register('[readers.ci]\npath = "extensions/ci.py"')
    body = """
        said = ctx.model.text(Prompt("", request.file.read_text() + ctx.senses.read("ci")))
        return Ask(Checkpoint(name="go", question=said, options=[]), then, request)
    """
    then = """
        said = ctx.model.text(Prompt("", "End."))
        now = [ctx.senses.read("ci", fresh=True) for _ in "12"]
        return Out(value=[ctx.answer.text, *now, said])
    """
    shop.conductor("job", body, then=then, fields="file: UserPath", organs=["senses"])


@pytest.mark.parametrize("host", [False, True])
def test_a_recorded_run_is_replayed_with_no_model_after_a_move(shop, job, brain, tmp_path, host):
    (tests := tmp_path / "tests").mkdir()
    (tests / "note.md").write_text("Tides.")
    live = Organism(shop.root, model="host" if host else ScriptedModel("First.", "Last."))
    decision = live.run("job", file=tests / "note.md")
    while asked := decision.checkpoint:
        if asked.file:
            asked.file.write_text("Last.")
        decision = live.resume(decision.run, None if asked.file else "go")
    assert decision.value == ["go", "green", "red", "Last."]
    assert brain("runs", decision.run, "--record", tests / "note.md").code == 2
    assert brain("runs", decision.run, "--record", tests / "run.json").code == 0

    tests = tests.rename(tmp_path / "clone")
    empty = Organism(tmp_path / "empty", agents_from=shop.root)
    assert empty.replay(tests / "run.json").value == decision.value
    (tests / "note.md").write_text("Waves.")
    changed = empty.replay(tests / "run.json")
    if host:
        assert changed.checkpoint.name == "compose"
    else:
        assert "no reply to this prompt: 'Waves.green'" in changed.error
        assert empty.replay(tests / "run.json", exact=False).value == decision.value


def test_a_real_article_is_replayed(claude, brain, tmp_path, workspace, monkeypatch):
    claude.responder = answer
    done = brain("write", "spring and neap tides", "--notes", EXAMPLES, "--auto", "--json").json
    assert done["usage"]["calls"] > 2
    brain("runs", done["run"], "--record", tmp_path / "run.json")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    again = Organism(tmp_path / "empty").replay(tmp_path / "run.json")
    assert (again.error, again.usage.model_dump()) == (None, done["usage"])


def test_a_case_that_is_left_at_a_question_does_not_pass_unseen(shop, brain, tmp_path):
    shop.asker()
    (file := tmp_path / "cases.toml").write_text('[[case]]\nagent = "asker"\nexpect.message = ""')
    tried = brain("test", file)
    assert (tried.code, "it is waiting at `draft`" in tried.out) == (1, True)


def test_a_replay_does_not_answer_a_run_that_waits_for_a_person(shop, brain, tmp_path):
    shop.asker()
    organism = Organism(shop.root, model="none")
    recorded = organism.resume(organism.run("asker").run, "yes")
    brain("runs", recorded.run, "--record", file := tmp_path / "run.json")
    waiting = organism.run("asker")
    assert organism.replay(file).run != waiting.run
    assert organism.cancel(waiting.run)


def test_an_answer_that_is_not_text_is_refused(shop):
    shop.asker()
    organism = Organism(shop.root, model="none")
    with pytest.raises(InputError, match="True is not text"):
        organism.resume(organism.run("asker").run, True)


@pytest.mark.parametrize("line", ['answers = ["yes"]', "auto = true"])
def test_a_facultys_case_takes_nothing_that_only_a_conductor_would_use(shop, brain, tmp_path, line):
    shop.faculty("judge", "return Out()")
    (file := tmp_path / "cases.toml").write_text(
        f'[[case]]\nagent = "judge"\n{line}\nexpect.favourable = true'
    )
    refused = brain("test", file)
    assert (refused.code, f"takes no `{line.split()[0]}`" in refused.err) == (2, True)
