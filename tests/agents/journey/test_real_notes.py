"""Lessons from notes as people keep them: fragments, tasks, maths and an application's markup."""

import json

import pytest
from organism.agents.conductors.journey import lesson

from organism.kernel.brain import Brain
from organism.packs.learning.cards import Cards
from organism.workspace import Workspace
from tests.agents.journey import tutor
from tests.agents.journey.test_lessons import Learner

NOTES = {
    "Sheet bend.md": "## Context\n\nTwo ropes of unequal thickness must be joined.\n\n"
    "## Solution\n\nThe thin rope goes up through a bight and under its own standing part.",
    "Reef knot.md": "A **reef knot** is a binding knot. Unlike a sheet bend, it slips under load.",
    "Kiln firing.md": "Tags:\n- [[Pottery]]\n---\n- bisque\n    - drives water out of the clay\n"
    "- glaze\n    - melts the coating into glass\n- lustre\n    - lays a film of metal on top",
    "Locker.md": "~~The locker rent is 30 euros a month.~~\n\n"
    "The locker rent went up to 45 euros in June.\n\n- [ ] The padlock was changed for a dial.",
    "pages/wormery.md": "title:: Wormery\nalias:: Worm bin\n\n"
    "- A wormery eats 2 kilos of scraps in a week.\n  id:: 6512aa01-1111-4222-8333-444455556666\n"
    "  :LOGBOOK:\n  CLOCK: [2024-03-01 Fri 10:00:00]\n  :END:\n- {{query (todo now)}}",
    "Pendulum.md": "The period of a small swing is:\n\n$$T = 2*\\pi*\\sqrt{l_1/g}$$\n\n"
    "A quartz clock drifts by one part in 10<sup>6</sup> at most.",
    "Backups old.md": "---\ntitle: Backups\nstatus: outdated\n---\nBackups are kept for 7 days.",
    "Backups.md": "---\ndate: 2026-03-04\nstatus: agreed\n---\nBackups are kept for 90 days.",
    "Monday.md": "- bought 12 stamps\n- grafting\n    - cut the scion while it is dormant\n"
    "    - seal the wound with wax\n- rang the dentist about a sore molar",
    "Mitosis.md": "A *spindle* is a frame of fibres that pulls the chromosomes apart.",
    "Levers.md": "A *fulcrum* is the point about which a lever turns.\n\n"
    "Suppose that **Mabel** is a child who sits 3 metres from the middle of a plank.\n\n"
    "- Effort: first add 20 to 15 to get 35\n- Load: what is left over after that",
}


@pytest.fixture
def vault(brain, tmp_path):
    for name, text in NOTES.items():
        (path := tmp_path / "vault" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")
    brain("ingest", tmp_path / "vault", "--no-embed")


@pytest.fixture
def learner(vault, workspace):
    with Brain(Workspace(workspace), model="none") as brain:
        yield Learner(brain)


def take(learner, subject):
    """All that a lesson says, and its questions."""
    said, questions = learner.hear(lesson.begin(learner.ctx(), "", "", "", subject)), []
    while learner.said.lesson:
        questions.append(learner.question)
        said += learner.skip()
    return said, questions


def test_a_lesson_holds_what_its_own_note_teaches_and_nothing_else(learner):
    for subject, source, shown, left_out in (
        ("sheet bend", "Sheet bend.md", ["through a bight"], ["reef"]),
        ("kiln firing", "Kiln firing.md", ["- glaze\n>   - melts"], ["Tags", "Pottery"]),
        ("locker rent", "Locker.md", ["45 euros"], ["30", "padlock"]),
        ("worm bin", "pages/wormery.md", ["2 kilos"], ["::", "CLOCK", "query"]),
        ("pendulum", "Pendulum.md", ["$$T = 2*\\pi*\\sqrt{l_1/g}$$", "10^6"], ["106"]),
        ("backups", "Backups.md", ["90 days", "(2026-03-04)", "outdated"], ["7 days"]),
        ("grafting", "Monday.md", ["- grafting\n>   - cut the scion"], ["stamps", "dentist"]),
    ):
        said, questions = take(learner, subject)
        assert {question.source for question in questions} == {source}, said
        assert [text for text in shown if text not in said] == [], said
        assert [text for text in left_out if text in said] == [], said


def test_questions_come_from_labels_and_formulas_and_never_from_an_example(learner):
    first, *_ = take(learner, "kiln firing")[1]
    assert first.text.startswith("(Kiln firing) _____: ")
    assert sorted(first.options) == ["bisque", "glaze", "lustre"]
    assert "$$T = 2*\\pi*\\sqrt{l_1/g}$$" in [q.answer for q in take(learner, "pendulum")[1]]
    assert [question.answer for question in take(learner, "levers")[1]] == ["fulcrum"]


def test_a_mention_or_a_like_name_starts_no_lesson(brain, vault):
    def teach(subject):
        return brain("journey", "--no-model", "--say", f"teach me {subject}", "--json").json

    mentioned, alike = teach("molar"), teach("meiosis")
    assert "don't cover “molar”" in mentioned["reply"]
    assert "The nearest: `Monday.md`" in mentioned["reply"]
    assert "No note is about “meiosis”" in alike["reply"]
    assert (alike["step"], alike["options"]) == ("subtopic", ["Mitosis"])


def test_a_card_keeps_its_history_when_its_question_gains_a_place(learner):
    [question] = take(learner, "locker rent")[1]
    cards = learner.mind.open(Cards)
    other = question.model_copy(update={"source": "Other.md", "answer": "50", "text": "Pay _____."})
    old = cards.add(other)
    assert cards.add(other.model_copy(update={"text": "(Other › Rent) Pay _____."})).id == old.id


def test_the_model_is_told_date_and_status_and_shown_no_open_task(vault, workspace, claude):
    claude.responder = tutor.answer
    with Brain(Workspace(workspace), model="claude") as brain:
        for subject in ("backups", "locker rent"):
            lesson.begin(Learner(brain).ctx(), "", "", "", subject)
    sent = json.dumps(claude.requests)
    assert [text for text in ("2026-03-04", "agreed", "45 euros") if text not in sent] == []
    assert [text for text in ("7 days", "30 euros", "padlock") if text in sent] == []
