"""The tutor records no miss that the learner did not make, and loses no place that they leave."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from organism.agents.conductors.journey.grading import is_plain_answer

from organism.kernel.brain import Brain
from organism.packs.learning.cards import Cards, Question
from organism.packs.learning.picking import picked
from organism.packs.learning.replies import read
from organism.workspace import Workspace
from tests.agents.journey import tutor

NOTES = {
    "Scope": "A variable can no longer be read after its block because its owner has dropped it.",
    "Propagation": "The `?` operator returns an error early to the function that called it.",
    "Iterators": "The `next` method takes one item out of an iterator and advances it by a step.",
    "Error Handling": "A *panic* is an error that stops the program and unwinds its whole stack.",
    "Hash maps": "A *hash map* is a table that stores each value under a key of your choosing.",
    "Thunks": "A *thunk* is a piece of code that is stored now and is evaluated at a later time.",
}


@pytest.fixture
def book(brain, tmp_path):
    (folder := tmp_path / "book").mkdir()
    for title, text in NOTES.items():
        (folder / f"{title}.md").write_text(f"# {title}\n\n{text}\n")
    brain("ingest", folder)


@pytest.fixture
def rated(workspace):
    def cards():
        with Brain(Workspace(workspace)) as brain:
            return [card for card in brain.views.mind.open(Cards).all() if card.reviews]

    return cards


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Wait, why does it move?", "question"),
        ("explain lifetimes", "question"),
        ("¿qué es una marea?", "question"),
        ("is it the heap?", "answer"),
        ("the stack?", "answer"),
        ("when the owner goes out of scope?", "answer"),
        ("what the owner holds is dropped", "answer"),
        ("not sure, but the borrow checker rejects it", "answer"),
        ("&", "answer"),
        ("hard water", "answer"),
        ("baking soda?", "answer"),
        ("skip the staging area", "answer"),
        ("lets you switch to another branch without committing", "answer"),
        ("skip this one", "skip"),
        ("UK or US law?", "question"),
        ("I suspect erosion", "answer"),
        ("I really don't know", "unknown"),
        ("hang on I was right about that", "right"),
    ],
)
def test_a_side_question_is_told_from_a_hesitant_answer(said, kind):
    assert read("lesson", said).kind == kind


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("next q", "skip"),
        ("end session", "quit"),
        ("thats enough for today", "quit"),
        ("take me to the punic wars", "elsewhere"),
        ("never heard of depth of field", "question"),
        ("O(log n) instead of O(n)", "answer"),
    ],
)
def test_shorthand_and_notation_leave_no_doubt(said, kind):
    reading = read("lesson", said, expected="The depth of field shrinks.")
    assert (reading.kind, reading.sure, reading.torn) == (kind, True, False)
    assert read("lesson", "where in my notes is this from").kind == "question"


def test_the_answer_is_told_on_request_and_nothing_is_rated(say, book, rated):
    told = say("just teach me iterators", "just tell me")
    assert ("`next`" in told.reply, "1 skipped" in told.reply, rated()) == (True, True, [])


def test_chat_that_could_fill_a_gap_is_asked_about(say, book, brain, tmp_path):
    (tmp_path / "book" / "Results.md").write_text("# Results\n\nSuccess is wrapped in `Ok`.\n")
    assert "here is the question" in say("teach me iterators", "cool").reply
    assert say("Ok").options[0] == "It is my answer"


def test_a_part_edited_before_its_turn_is_taught_as_it_now_stands(say, book, tmp_path):
    note = tmp_path / "book" / "Terms.md"
    names = ("Error Handling", "Hash maps", "Thunks")
    note.write_text("# Terms\n" + "".join(f"\n## On {n}\n\n{NOTES[n]}\n" for n in names))
    assert "Part 1 of 3" in say("teach me terms").reply
    note.write_text(note.read_text().replace("your choosing.", "any type.\n\nIt grows as needed."))
    taught = say("skip").reply
    assert all(each in taught for each in ("Part 2 of 3", "any type", "grows as needed"))
    note.write_text(note.read_text().partition("## On Thunks")[0])
    left = say("skip").reply
    assert ("Part 3 of 3** is left out" in left, "ingest" in left) == (True, False)


def test_a_bare_no_answers_only_a_question_that_takes_one():
    assert read("lesson", "no", asked="A string was moved. Can it be read?").kind == "answer"
    assert read("lesson", "no", asked="What moves a string?").kind == "ready"


def test_what_is_no_answer_is_followed_and_never_graded(say, book, rated):
    assert "Why" in say("teach me scope").reply
    for said, heard in {
        "what about hash maps?": "stores each value under a key",
        "can you explain macros": "don't cover “macros”",
        "wait, I don't get what a thunk is. can you explain it more simply?": "stored now",
        "I don't understand": NOTES["Scope"],
        "hint": "It begins",
        "not sure": "Show the answer",
        "ready": "here is the question",
        "quiz me": "here is the question",
        "switch to Error Handling": "Go to Error Handling",
        "error handling": "Go to Error Handling",
        "next": "none answered, 1 skipped",
    }.items():
        assert heard in say(said).reply, said
    assert rated() == []


def test_the_model_can_say_that_a_reply_was_no_answer(say, book, rated, claude):
    claude.responder = tutor.answer
    say("teach me scope", model="claude")
    aside = "wait, I don't get what a thunk is. can you explain it more simply?"
    assert say(aside, model="claude").step == "lesson"
    claude.queue(json.dumps({"explanation": "Think of a room that is locked when you leave."}))
    assert "a room" in say("I don't understand", model="claude").reply
    claude.queue(json.dumps({"verdict": "no_answer", "misunderstanding": "", "feedback": "Hm."}))
    assert "nothing is recorded" in say("the kettle is boiling", model="claude").reply
    assert rated() == []


@pytest.mark.parametrize(
    ("subject", "said"),
    [("propagation", each) for each in ("?", "the ? operator", "question mark")]
    + [("iterators", "next")],
)
def test_an_answer_that_looks_like_a_command_is_right(say, book, subject, said):
    assert say(f"teach me {subject}", said).reply.startswith("Correct")


def test_an_answer_with_another_sign_is_not_right():
    question = Question(
        kind="cloze",
        text="It is _____.",
        answer="cos x",
        evidence="",
        topic="t",
        subtopic="s",
        passage="1",
        source="a.md",
    )
    assert [is_plain_answer(question, said) for said in ("cos(x)", "-cos x")] == [True, False]


def test_words_that_the_notes_never_use_are_asked_about_before_they_count(say, book, rated):
    asked = say("teach me propagation", "teach me iterators", "brb")
    assert (asked.options[0], rated()) == ("It is my answer", [])
    assert "That is not right" in say("a").reply
    assert [card.last for card in rated()] == ["again"]


def test_an_answer_in_other_words_is_rated_by_the_learner(say, book, rated):
    assert "you decide" in say("teach me scope", "it went out of the curly braces").reply
    for said in ("perhaps", "not sure", "no idea what you mean by that"):
        assert say(said).reply != say(None).reply
    assert "`yes`, `partly` or `no`" in say("it is freed").reply
    assert rated() == []
    assert "1 of 1 (1 by your own rating)" in say("pretty much").reply


def test_a_miss_is_not_followed_by_the_question_just_answered(say, book):
    missed = say("teach me iterators", "panic")
    assert (missed.step, missed.reply.count("takes one item")) == ("next", 1)


def test_a_contested_verdict_mends_the_schedule_and_the_tally(say, book, rated):
    assert "I was right" in [each.say for each in say("teach me iterators", "panic").shortcuts]
    soon = datetime.now(UTC) + timedelta(hours=1)
    assert rated()[0].due < soon
    assert "Parts passed: 1 of 1" in say("but that's what I said!").reply
    [card] = rated()
    assert (card.last, card.reviews, card.due > soon) == ("good", 1, True)
    assert "Parts passed: 0 of 1" in say("contest", "a").reply
    assert rated()[0].due < soon
    assert "none answered" in say("that wasn't my answer").reply
    assert rated() == []


def test_contesting_a_first_miss_spares_the_second_try(say, notes):
    assert "Try another" in say("teach me spring and neap tides", "skip", "I don't know").reply
    assert "Part 3 of" in say("I was right").reply


def test_a_side_trip_returns_to_the_lesson(say, notes, monkeypatch):
    asked = say("teach me spring and neap tides", "I don't know").reply.rpartition("\n")[2][:30]
    monkeypatch.setattr("organism.packs.learning.cards.now", lambda: "2999-01-01T00:00:00+00:00")
    for trip in (
        ["topics", "back"],
        ["review", "back"],
        ["review", "skip", "back to the lesson"],
        ["switch to coffee", "yes", "1", "resume"],
        ["teach me grind size", "take me back to the lesson"],
    ):
        say(*trip[:-1])
        back = say(trip[-1])
        assert (back.subject, asked in back.reply) == ("Spring and neap tides", True), trip


def test_back_at_the_delivery_menu_keeps_the_article(say, article):
    label = say("back").options[-1]
    assert label.startswith("Back to the article")
    assert (say(label).step, say(None).article) == ("deliver", article)
    assert not any("article on" in option for option in say("neither").options)


def test_the_delivery_menu_understands_a_sentence(say, article, workspace):
    assert say("Is it possible to make it shorter?").asks.name == "overwrite"
    assert say("no", "looks good").step == "deliver"
    assert say("looks good, publish it to the blog").asks.name == "deliver"
    say("yes")
    assert (workspace / "site" / "index.html").exists()


def test_a_lesson_goes_on_from_a_chapters_opening_page(brain, say, tmp_path):
    (book := tmp_path / "manual").mkdir()
    contents = "- [Knots and their uses](knots.md)\n  - [Hitches](hitches.md)\n- [Sails](sails.md)"
    for name, text in {
        "SUMMARY": f"# Summary\n\n{contents}\n- [Oars](oars.md)",
        "oars": "# Oars\n\nA *rowlock* is a crutch that holds an oar to the side of a boat.",
        "knots": "# Knots and their uses\n\nA *knot* is a fastening that is made by tying a rope.",
        "hitches": "# Hitches\n\nA *hitch* is a turn that holds a line to a post or to a ring.",
        "sails": "# Sails\n\nA *jib* is a sail that is set ahead of the mast on the forestay.",
    }.items():
        (book / f"{name}.md").write_text(f"{text}\n")
    brain("ingest", book)
    told = say("teach me knots").reply + say("skip").reply + say("skip").reply
    assert ("hitches.md" in told, "sails.md" in told) == (True, False)


def test_a_lesson_taken_again_teaches_the_rest(brain, say, tmp_path):
    ropes = "halyard sheet shroud stay vang outhaul downhaul painter".split()  # noqa: SIM905
    text = "".join(
        f"## Rope {n}\n\nA *{rope}* is a line that holds spar number {n} against the wind's load."
        f"\n\n{'Calm sea all day. ' * 60}\n\n"
        for n, rope in enumerate(ropes)
    )
    (folder := tmp_path / "boat").mkdir()
    (folder / "rigging.md").write_text(f"# Rigging\n\n{text}")
    brain("ingest", folder)

    def lesson():
        heard = say("teach me rigging").reply
        while (turn := say("skip")).step == "lesson":
            heard += turn.reply
        return heard, set(re.findall(r"Part \d of \d: (Rope \d)", heard))

    (opening, first), (_, second), (again, third) = lesson(), lesson(), lesson()
    assert "Take it again" in opening
    assert (len(first), len(first | second), first & second) == (6, 8, set())
    assert ("start over" in again, third) == (True, first)


def test_skipped_questions_are_no_part_of_progress(brain, say, notes):
    say("teach me spring and neap tides", "skip", "skip", "I don't know")
    assert "0 of 1 known" in say("progress").reply
    assert brain("mastery", "--json").json["progress"][0]["answered"] == 1


@pytest.fixture
def camera(brain, tmp_path):
    (folder := tmp_path / "camera").mkdir()
    (folder / "Exposure.md").write_text(
        "# Exposure\n\nThe *aperture* is the opening that lets light through the lens.\n\n"
        "The *shutter* is the curtain that decides how long the light comes in.\n\n"
        "The *sensor* is the chip that turns the light into a picture.\n\n"
        "The *viewfinder* is the window that shows what the picture will hold.\n"
    )
    (folder / "Care.md").write_text(
        "# Care\n\n## Dust\n\nBlow it off the glass.\n\n## Cold weather\n\nKeep a battery warm.\n"
    )
    brain("ingest", folder)


def letters(turn):
    """The right option's and a wrong one's."""
    gapped = re.search(r"_____ is the (\w+)", turn.reply)[1]
    term = {"opening": "aperture", "curtain": "shutter", "chip": "sensor", "window": "viewfinder"}
    right = turn.options.index(term[gapped])
    return "ABCD"[right], "ABCD"[right == 0]


@pytest.mark.parametrize(
    ("said", "at"),
    [
        ("aperture, right?", 0),
        ("the second one", 1),
        ("I'll go with C", 2),
        ("um b I think", 1),
        ("not sure but the last one", 2),
        ("A, because it lets light in", 0),
        *[
            (each, None)
            for each in (
                "what is aperture",
                "not ISO",
                "ISO or aperture",
                "one second",
                "go to ISO",
            )
        ],
        ("it's a guess", None),
    ],
)
def test_an_option_is_picked_in_any_hedge_and_not_by_a_mention(said, at):
    assert picked(said, ["aperture", "shutter speed", "ISO"]) == at


@pytest.mark.parametrize(
    "said",
    [
        "who wrote that",
        "ok so do all languages need this",
        "it is made of what",
        "let me find a pen",
        "qiut",
    ],
)
def test_what_may_be_no_answer_does_not_reveal_the_answer(say, book, rated, said):
    assert "you decide" not in say("teach me scope", said).reply
    assert rated() == []


def test_a_stray_letter_is_no_miss(say, book, rated):
    assert "no options" in say("teach me scope", "b").reply
    assert "no options" in say("teach me iterators", "2").reply
    assert "no options" in say("I think the last one").reply
    assert rated() == []


@pytest.mark.parametrize(("said", "name"), [("Dust", "Dust"), ("weather", "Cold weather")])
def test_a_heading_of_another_section_is_asked_about_at_a_gap(say, camera, rated, said, name):
    turn = say("teach me exposure")
    while turn.options:
        turn = say("skip")
    assert "fills the gap" in turn.reply
    assert (say(said).options[0], rated()) == (f"Go to {name}", [])


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("I hit the wrong key, I meant {right}", ["good"]),
        ("ah, that was supposed to be {right}", ["good"]),
        ("sorry I meant {wrong}", ["again"]),
        ("my finger slipped", []),
    ],
)
def test_a_slip_counts_as_what_was_meant(say, camera, rated, said, left):
    right, wrong = letters(say("teach me exposure"))
    say(wrong)
    if "It corrects my last answer" in say(said.format(right=right, wrong=wrong)).options:
        say("It corrects my last answer")
    assert [card.last for card in rated()] == left
