import random
import shutil

import pytest
from organism.agents.conductors.journey import choosing

from organism.kernel.answers import Reply as Answer
from organism.kernel.brain import Brain
from organism.packs.learning.cards import Cards
from organism.workspace import Workspace
from tests.servers.anthropic import Reply


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2", ["Café culture"]),
        ("#2", ["Café culture"]),
        ("CAFE CULTURE", ["Café culture"]),
        ("ownreship", ["Ownership"]),
        ("week", ["Week 3", "Week 4"]),
        ("week 5", []),
        ("1984", ["1984"]),
        ("潮", ["潮汐"]),
        ("not ownership", []),
    ],
)
def test_a_menu_forgives_case_and_typos_and_nothing_else(typed, meant):
    options = ["Ownership", "Café culture", "Week 3", "Week 4", "1984", "潮汐"]
    assert choosing.matching(typed, options) == meant


def test_with_no_notes_it_asks_for_a_folder_or_offers_the_examples(brain, say, tmp_path):
    first = brain("journey", "--say", "hello", "--no-model", "--json")
    assert (first.code, first.json["step"]) == (0, "notes")
    assert say(str(tmp_path / "nowhere")).step == "notes"
    assert say("examples").options == ["caching", "coffee", "tides"]


def test_without_a_key_it_names_the_keyless_ways(brain):
    outcome = brain("journey", "--say", "hello")
    assert outcome.code == 2
    assert "--no-model" in outcome.err


def test_a_number_or_a_name_moves_on_with_no_model_call(say, notes, claude):
    steps = [say(said, model="claude").step for said in ("3", "sprng and neap tides", "2", "back")]
    assert steps == ["subtopic", "action", "instructions", "action"]
    assert claude.requests == []


def test_a_long_menu_pages_and_filters(brain, say, tmp_path):
    for number in range(20):
        kind = "bird" if number % 10 == 7 else "tree"
        (folder := tmp_path / "many" / f"{kind} {number:02}").mkdir(parents=True)
        (folder / "note.md").write_text(f"# Note\n\nThis is all about {kind} number {number}.")
    brain("ingest", tmp_path / "many")
    first, second = say("hi"), say("more")
    assert len(first.options) == 20
    assert ("16. " in first.reply, "16. " in second.reply) == (False, True)
    assert say("bird").options == ["bird 07", "bird 17"]
    assert "bird 17" in say("2").reply


def test_a_side_question_is_answered_with_its_source_and_not_graded(brain, say, notes):
    asked = say("teach me spring and neap tides")
    answered = say("What is a tidal bore?")
    assert (answered.step, answered.options) == ("lesson", asked.options)
    assert "tides/tidal-range.md" in answered.reply
    assert not any(row["weak"] for row in brain("mastery", "--json").json["progress"])


def test_an_answer_outlives_a_kill_before_its_grade(say, notes, monkeypatch, workspace):
    say("teach me spring and neap tides")
    with monkeypatch.context() as patch:
        patch.setattr(Cards, "rate", lambda *_: signal_kill())
        with pytest.raises(KeyboardInterrupt):
            say("I don't know")
    assert "The answer is" in say(None).reply
    with Brain(Workspace(workspace)) as brain:
        assert brain.views.mind.turns("t")[-1].said == "I don't know"
        assert [card.reviews for card in brain.views.mind.cards() if card.reviews] == [1]
        assert brain.views.mind.runs(unfinished=True) == []


def signal_kill():
    raise KeyboardInterrupt


def test_a_revision_waits_for_the_persons_own_yes(say, article):
    before = article.read_text()
    assert say("make it shorter").asks.name == "overwrite"
    assert say("hmm, perhaps").step == "confirm"
    assert "Only a person" in say("yes", by_person=False).error
    assert say("no").step == "deliver"
    assert article.read_text() == before
    say("make it shorter", "yes")
    assert len(article.read_text()) < len(before)
    assert "Pinky" not in article.read_text()


def test_a_question_that_was_answered_elsewhere_is_not_asked_for_ever(say, article, workspace):
    waiting = say("make it shorter").asks.id.partition(".")[0]
    with Brain(Workspace(workspace)) as brain:
        brain.resume(waiting, Answer("no"))
    assert say("yes").step == "deliver"


def test_the_menu_delivers_without_asking_again(say, article, workspace, tmp_path):
    assert say("save it to a folder", str(tmp_path / "out")).step == "next"
    assert [*(tmp_path / "out").rglob("*.md")]
    say("write about eviction policies", "none")
    assert say("blog").step == "next"
    assert (workspace / "site" / "index.html").exists()


def test_a_destination_that_the_model_chose_waits_for_a_yes(say, article, claude, workspace):
    claude.responder = lambda body: '{"description": "On tides.", "tags": ["tides"]}'
    claude.queue(Reply(tools=[("publish_article", {})]))
    asked = say("the world should see this", model="claude")
    assert (asked.step, asked.asks.name) == ("confirm", "deliver")
    assert not (workspace / "site").exists()
    assert len(claude.requests[0]["tools"]) == 8


def test_progress_that_the_model_claims_gives_way_to_the_stores(say, notes, claude):
    claude.queue(Reply("Splendid. You have mastered 100% of tides! Shall we rest?"))
    reply = say("am I any good", model="claude").reply
    assert "100%" not in reply
    assert "no progress" in reply
    assert reply.count("?") == 1


def test_a_model_that_calls_no_tool_does_not_answer_for_the_notes(say, notes, claude):
    claude.responder = lambda body: "Whales do it."
    covered = say("What causes spring tides?", model="claude").reply
    assert "Whales" not in covered
    assert "[1]" in covered
    assert "don't cover" in say("Who built the pyramids?", model="claude").reply
    assert "Whales" in say("Who are you?", model="claude").reply


def test_an_answer_by_rules_says_that_the_model_failed(brain, notes, claude):
    claude.responder = lambda body: "Whales do it."
    assert "The model failed" in brain("journey", "--say", "What causes spring tides?").err


def test_a_server_that_refuses_tools_leaves_a_free_reply_to_the_rules(say, notes, claude):
    claude.queue(Reply("small:latest does not support tools", status=400))
    assert say("eviction policies", model="claude").step == "action"


def test_a_prompt_is_fresh_and_fits_however_long_the_thread(say, notes, claude, workspace):
    (workspace / "brain.toml").write_text("[model]\ncontext_tokens = 4000\nmax_tokens = 500\n")
    claude.window, claude.responder = 4000, lambda body: Reply("Quite so. " * 99, thinking="Hm.")
    for _ in range(9):
        assert say("blah " * 300, model="claude").status == "done"
    assert len(claude.requests[-1]["messages"]) == 1


def test_personas_are_files(say, notes, workspace):
    assert "Pinky" in say("hello", "1", "1").reply
    (workspace / "personas").mkdir()
    (workspace / "personas" / "sea.md").write_text("---\naddress: shipmate\n---\nBe salty.")
    for name, heard in (("plain", "shall we take?"), ("sea", "take, shipmate?")):
        (workspace / "brain.toml").write_text(f'[journey]\npersona = "{name}"')
        assert say("topics").reply.endswith(heard)


def test_a_remote_person_names_no_path_and_is_shown_none(say, notes, workspace):
    assert str(workspace) not in say("write about spring tides", "none", door="http").reply


def test_random_replies_never_crash_or_dead_end(say, notes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    replies = ["1", "1", "1", "2", "3", "0", "99", "a", "C)", "back", "skip", "more", "review", ""]
    replies += ["topics", "quit", "yes", "no", "?", "\0", "潮汐", "<b>*x", "why?", "learn", None]
    replies += ["teach me grind size", "teach me quasars", "write about it", "x" * 300]
    chance, steps = random.Random(5), set()
    for turn in range(150):
        if turn == 110:
            shutil.rmtree(notes / "caching")
        decision = say(chance.choice(replies))
        assert decision.status == "done", decision.error
        assert decision.reply.endswith("?")
        steps.add(decision.step)
    assert len(steps) >= 6
    assert say("topics").options == ["coffee", "tides"]


def test_a_reply_to_an_older_turn_is_refused_and_does_nothing(brain, say, article, workspace):
    at_delivery = say(None).turn
    stale = ("journey", "--thread", "t", "--say", "1", "--no-model", "--turn")
    refused = brain(*stale, str(at_delivery - 1))
    assert (refused.code, "Nothing was done" in refused.err) == (2, True)
    assert not (workspace / "site").exists()
    assert brain(*stale, str(at_delivery), "--json").json["turn"] == at_delivery + 1


def test_of_two_replies_to_one_turn_only_the_first_counts(say, notes, workspace):
    turn = say("hello").turn
    with Brain(Workspace(workspace), model="none") as brain:
        request = brain.request("journey", thread="t", say="1", turn=turn)
        runs = [brain.accept(request), brain.accept(request)]
        assert [brain.advance(run).status for run in runs] == ["done", "blocked"]
    assert say(None).step == "subtopic"
