import json
import shutil
from types import SimpleNamespace

import pytest
from organism.agents.conductors.journey import lesson

from organism import ModelError
from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.agents.journey import tutor
from tests.conftest import EXAMPLES


class Learner:
    """Calls the lesson as the journey does: the real organs, and a new run for each turn."""

    def __init__(self, brain):
        self.brain, self.mind, self.turns = brain, brain.organs.mind, 0

    def ctx(self):
        self.turns += 1
        return SimpleNamespace(
            memory=self.brain.organs.memory,
            mind=self.mind,
            model=self.brain.model(None),
            consult=self.brain.consult,
            run=f"run-{self.turns}",
        )

    def hear(self, said):
        assert said.text.endswith("?") is (said.lesson is not None)
        self.said = said
        return said.text

    @property
    def question(self):
        return self.said.lesson.stop.question

    def begin(self, subtopic="Spring and neap tides", **more):
        return self.hear(lesson.begin(self.ctx(), "tides", subtopic, "Speak grandly.", **more))

    def answer(self, text):
        before = self.said.lesson.model_copy(deep=True)
        said = lesson.answer(self.ctx(), self.said.lesson, text, "Speak grandly.")
        assert self.said.lesson == before
        return self.hear(said)

    def right(self):
        return self.answer(self.question.answer)

    def wrong(self):
        others = [option for option in self.question.options if option != self.question.answer]
        if others:
            return self.answer(others[0])
        return self.hear(lesson.give_up(self.ctx(), self.said.lesson, "no idea", "Speak grandly."))

    def skip(self):
        return self.hear(lesson.skip(self.ctx(), self.said.lesson, ""))

    def finish(self, how):
        for _ in range(20):
            if not self.said.lesson:
                return self.said.text
            how()
        raise AssertionError("The lesson does not end.")


@pytest.fixture
def notes(brain, tmp_path):
    shutil.copytree(EXAMPLES / "tides", tmp_path / "notes" / "tides")
    brain("ingest", tmp_path / "notes")
    return tmp_path / "notes" / "tides"


@pytest.fixture
def learner(notes, workspace):
    with Brain(Workspace(workspace), model="none") as brain:
        yield Learner(brain)


@pytest.fixture
def pupil(notes, workspace, claude):
    claude.responder = tutor.answer
    with Brain(Workspace(workspace), model="claude") as brain:
        yield Learner(brain)


def kinds(learner):
    stops = [stop.kind for stop in learner.said.lesson.stops]
    return stops.count("part"), stops.count("check")


def test_right_answers_pass_every_part_and_rate_every_card(learner):
    assert "Source: `tides/spring-and-neap-tides.md`, line" in learner.begin()
    taught, checks = kinds(learner)
    assert 3 <= taught <= 6
    end = learner.finish(learner.right)
    assert f"Parts passed: {taught} of {taught}. Closing check: {checks} of {checks}." in end
    cards = learner.mind.cards()
    assert sum(card.reviews for card in cards) == taught + checks
    assert {card.last for card in cards} == {"good"}


def test_a_miss_brings_a_different_question_and_two_leave_the_part_unpassed(learner):
    learner.begin("What causes tides")
    first = learner.question
    assert "The answer is:" in learner.wrong()
    assert learner.said.lesson.at == 0
    assert learner.question.text != first.text
    assert "not passed" in learner.wrong()
    while "Try another" not in learner.wrong():
        pass
    learner.right()
    end = learner.finish(learner.skip)
    assert "Parts passed: 1 of 3 (1 on a second try; 2 missed), 2 skipped" in end
    assert "Closing check: none answered, " in end


def test_a_wrong_term_is_met_with_what_it_really_means(learner):
    learner.begin()
    while learner.question.answer != "Spring tides":
        learner.right()
    mixed = learner.answer("neap tides").partition("You may have mixed it up with this:")[2]
    assert "Neap tides occur around the first and last quarters" in mixed


def study(learner, notes, text):
    (notes / "salts.md").write_text(f"# Salts\n\n{text}\n")
    learner.brain.organs.memory.ingest()
    learner.begin("Salts")


NITRATE = "A *nitrate* is a salt that feeds the algae of an estuary after heavy rain."


@pytest.mark.parametrize(("said", "passes"), [("nitrtae", True), ("nitrite", False)])
def test_another_word_of_the_notes_is_no_typo(learner, notes, said, passes):
    study(learner, notes, f"{NITRATE} Some nitrite too.")
    gap = learner.question.model_copy(update={"kind": "cloze", "options": []})
    learner.said.lesson.stop.question = gap
    assert learner.answer(said).startswith("Correct" if passes else "That is not right")


def test_a_part_with_one_fact_is_retried_on_a_neighbour(learner, notes):
    more = "Brine sinks below the outflow of a river because salt makes water more dense."
    study(learner, notes, f"{NITRATE}\n\n## Layers\n\n{more}")
    now = learner.said.lesson
    now.stops = now.stops[:1]
    assert len(now.stop.spans) == 1
    assert more in learner.wrong()
    assert learner.question.evidence == more


def test_a_turn_run_twice_says_the_same_and_rates_once(learner):
    learner.begin()
    ctx, now = learner.ctx(), learner.said.lesson
    once, twice = (lesson.answer(ctx, now, learner.question.answer, "") for _ in range(2))
    assert once == twice
    assert sorted(card.reviews for card in learner.mind.cards()) == [0, 1]


def test_back_and_current(learner):
    learner.begin()
    assert lesson.back(learner.ctx(), learner.said.lesson, "") is None
    learner.right()
    again = lesson.current(learner.ctx(), learner.said.lesson)
    assert learner.question.text in again.text
    assert "Source:" not in again.text
    assert "Part 1 of" in learner.hear(lesson.back(learner.ctx(), learner.said.lesson, ""))
    assert "Parts passed: 1 of" in learner.finish(learner.skip)


def test_an_answer_that_cannot_be_graded_is_rated_by_the_learner(learner):
    learner.begin()
    question = learner.question.model_copy(update={"kind": "open", "options": [], "text": "Why?"})
    learner.said.lesson.stop.question = question
    ctx = learner.ctx()
    ctx.consult = lambda _: SimpleNamespace(correct=None, by="rules")
    assert question.answer in learner.hear(lesson.answer(ctx, learner.said.lesson, "Hmm.", ""))
    assert not any(card.reviews for card in learner.mind.cards())
    learner.hear(lesson.rated(learner.ctx(), learner.said.lesson, "right", ""))
    assert "1 by your own rating" in learner.finish(learner.skip)


@pytest.mark.parametrize("ingested", [False, True])
@pytest.mark.parametrize("deleted", [False, True])
def test_a_note_changed_mid_lesson_is_not_quoted_or_graded(learner, notes, deleted, ingested):
    learner.begin()
    note = notes / "spring-and-neap-tides.md"
    note.unlink() if deleted else note.write_text("# Other\n\nNothing of the kind.\n")
    if ingested:
        learner.brain.organs.memory.ingest()
    assert "withdrawn" in lesson.current(learner.ctx(), learner.said.lesson).text
    end = learner.right()
    assert "Parts passed: none answered" in end
    assert "Moon" not in end
    assert not any(card.reviews for card in learner.mind.cards())


def test_a_query_is_taught_from_its_notes_and_filed_under_their_subtopics(learner):
    learner.begin("", query="tidal bores")
    learner.finish(learner.skip)
    menu = {entry.name for entry in learner.brain.organs.memory.subtopics("tides")}
    filed = {card.question.subtopic for card in learner.mind.cards()}
    assert filed
    assert filed <= menu
    assert "nothing current" in learner.begin("", query="medieval falconry")


def test_a_review_asks_the_due_cards(learner, monkeypatch):
    assert learner.hear(lesson.review(learner.ctx(), "")) == "No cards are due."
    learner.begin()
    learner.right()
    learner.right()
    monkeypatch.setattr("organism.packs.learning.cards.now", lambda: "2999-01-01T00:00:00+00:00")
    assert "Card 1 of 2" in learner.hear(lesson.review(learner.ctx(), ""))
    learner.right()
    assert "Cards right: 1 of 2 (1 missed)" in learner.wrong()
    assert {card.last for card in learner.mind.cards() if card.reviews == 2} == {"good", "again"}


def test_the_model_explains_names_the_miss_and_closes_with_a_check(pupil, claude):
    assert "Look at it this way." in pupil.begin()
    taught, _ = kinds(pupil)
    missed = pupil.answer("Because of the wind, mostly.")
    assert "effect for the cause" in missed
    assert "left out the main point" not in missed  # The grader's words for the same mistake.
    end = pupil.finish(pupil.right)
    assert f"{taught} of {taught} (1 on a second try). Closing check: 1 of 1." in end
    for body in claude.requests:
        assert ("Speak grandly." in json.dumps(body)) is ("explanation" in tutor.fields(body))


def test_the_model_cannot_claim_progress(pupil, claude):
    boast = {"explanation": "You have mastered this topic. Part 5 of 5 is done. Tides vary."}
    claude.responder = lambda body: json.dumps(json.loads(tutor.answer(body)) | boast)
    said = pupil.begin()
    assert "Tides vary." in said
    assert "mastered" not in said
    assert "5 of 5" not in said


def test_invented_evidence_makes_no_card(pupil, claude):
    lie = {"evidence": "Tides are caused by whales."}
    claude.responder = lambda body: json.dumps(json.loads(tutor.answer(body)) | lie)
    with pytest.raises(ModelError):
        pupil.begin()
    assert not pupil.mind.cards()
