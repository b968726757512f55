import pytest
from organism.agents.conductors.journey.teaching import parts
from organism.agents.conductors.journey.teaching.candidates import FAIR
from organism.agents.conductors.journey.teaching.excerpt import Excerpt
from organism.agents.conductors.journey.teaching.outline import shown
from organism.agents.conductors.journey.teaching.progress_claims import (
    speaks_of_progress,
    without_progress,
)
from organism.agents.conductors.journey.teaching.questions import Examiner, marks
from organism.agents.conductors.journey.teaching.state import Stop

from organism import Passage
from organism.text.quotes import stands_in

STOP = Stop(kind="part", topic="t", subtopic="s")
SAILS = [
    "A *halyard* is a rope that hoists a sail up the mast and holds it there under load.",
    "A *sheet* is a rope that sets the angle of a sail to the wind while the boat moves.",
    "A *shroud* is a wire that keeps the mast from falling sideways in a heavy gust.",
    "A *Halyard* is a line that raises canvas toward the masthead before leaving harbour.",
]


def passages(*texts, heading=""):
    place = {"source": "note.md", "title": "Note", "topic": "t", "position": 0, "public": True}
    return [
        Passage(id=str(at), heading=heading, headings=[], lines=(1, 99), text=text, **place)
        for at, text in enumerate(texts)
    ]


def whole(*passages):
    return [Excerpt.whole(passage) for passage in passages]


def ask(*texts, asked=(), choice=True):
    topic = passages(*texts)
    return Examiner(topic, topic[:1]).ask(STOP, whole(topic[0]), asked, choice=choice)


def test_a_defined_term_is_asked_among_distinct_terms_of_its_kind():
    question = ask(*SAILS, "The `winch` command turns the drum until the line is fully taut.")
    assert question.answer == "halyard"
    assert sorted(question.options) == ["halyard", "sheet", "shroud"]
    assert question.text.startswith("A(n) _____ is a rope")
    assert stands_in(question.evidence, SAILS[0])


def test_another_name_for_the_answer_is_never_a_wrong_option():
    alias = "An *uphaul* is a rope of the same use. Sailors call a halyard, or uphaul, by its sail."
    assert "uphaul" not in ask(*SAILS, alias).options


def test_a_table_of_options_is_asked_against_its_own_rows():
    question = ask(
        "| Option | Meaning |\n|---|---|"
        "\n| `--force` | Skip the confirmation before two tags merge |"
        "\n| `--dry` | Show the plan only |\n| `--all` | Include every hidden note |"
    )
    assert question.answer == "`--force`"
    assert sorted(question.options) == ["`--all`", "`--dry`", "`--force`"]


@pytest.mark.parametrize(
    "trivia",
    [
        "The file *src/main.rs* holds the program that prints a greeting to the terminal window.",
        "The `s1` variable holds the text that the program prints to the terminal window later.",
        "Listing 4-2 shows a *slice*, which is a view into part of a longer collection of items.",
        "A *slice* is a view into part of a collection, and a slice never owns what it shows.",
    ],
)
def test_trivia_and_gaps_that_answer_themselves_lose_to_a_real_fact(trivia):
    assert ask(f"{trivia}\n\n{SAILS[1]}").answer == "sheet"


def test_a_reason_is_asked_as_why():
    question = ask(
        "Boats sit lower in a river than they do at sea because fresh water is less dense."
    )
    assert question.text == "Boats sit lower in a river than they do at sea. Why?"
    assert question.answer == "fresh water is less dense."


def test_a_second_question_is_about_something_else():
    text = f"{SAILS[0]}\n\n{SAILS[1]}"
    first = ask(text)
    assert {first.answer, ask(text, asked=marks(first)).answer} == {"halyard", "sheet"}


@pytest.mark.parametrize(
    ("text", "term"),
    [
        (
            "El proceso por el que las plantas convierten la luz en azúcar se llama fotosíntesis.",
            "fotosíntesis",
        ),
        (
            "**Фотосинтез** — это процесс, при котором растения превращают свет в сахар.",
            "Фотосинтез",
        ),
        ("植物利用阳光把水和二氧化碳变成糖的过程称为光合作用。", "光合作用"),
    ],
)
def test_other_languages_have_key_terms_too(text, term):
    assert ask(text).answer == term


def test_a_passage_is_shown_without_markup_and_with_its_code():
    text = (
        "See [[tides|the tides]] <Tip>now</Tip>.\n\n:::note\nMind it.\n:::\n\n```c\na[[0]] <b>\n```"
    )
    assert (
        shown(whole(*passages(text))) == "See the tides now.\n\nMind it.\n\n```c\na[[0]] <b>\n```"
    )


def test_a_long_subtopic_gives_six_readable_parts_and_others_the_next_time():
    topic = passages(
        *(f"{SAILS[n % 3][:-1]} on day {n}.\n\n{'Calm sea. ' * 90}" for n in range(40))
    )
    worth = Examiner(topic, topic).worth
    plan, partial = parts.split(topic, worth)
    assert partial
    assert len(plan) == 6
    assert all(sum(piece.excerpt.size for piece in part) <= parts.READABLE for part in plan)
    studied = {piece.excerpt.span.passage for part in plan for piece in part}
    again, _ = parts.split(topic, worth, taught={id: [range(99)] for id in studied})
    assert not studied & {piece.excerpt.span.passage for part in again for piece in part}


def test_a_remark_is_held_to_more_than_a_lesson():
    assert all(map(speaks_of_progress, ["You aced it.", "You’ve passed.", "That makes 40%."]))
    assert without_progress("That makes 40%.") == "That makes 40%."


def test_claims_of_progress_are_struck_out_and_code_is_left():
    said = "You have mastered tides! Once you passed a value, it moved.\n\n```\nyour score\n```"
    assert without_progress(said) == "Once you passed a value, it moved.\n\n```\nyour score\n```"


def lesson_on(*texts, composed=False):
    topic = passages(*texts)
    return parts.split(topic, Examiner(topic, topic).worth, composed=composed)[0]


@pytest.mark.parametrize(
    "idle",
    [
        "- Maybe try the new chandler on the quay\n- Ask about a cheaper winter mooring for us",
        "Permission is hereby granted to any person. A *copy* is a duplicate of the whole work.",
    ],
)
def test_only_a_model_teaches_from_scratch_notes_and_licences(idle):
    assert not lesson_on(idle)
    assert lesson_on(idle, composed=True)


def test_a_heading_that_names_a_set_introduces_its_list():
    risks = "- Fog hides the buoys\n- The ebb runs too fast\n- Ferries cross the channel"
    topic = passages(risks, heading="Risks")
    assert Examiner(topic, topic).ask(STOP, whole(*topic), (), choice=True).answer == risks


def test_a_heading_is_not_answered_from_the_middle_of_its_section():
    topic = [
        passage.model_copy(update={"headings": ["Help", passage.heading]})
        for passage in passages(
            "Boats heel when the wind presses on the sail.",
            "The office keeps a leaflet on the subject for visitors.",
            heading="Why do boats heel?",
        )
    ]
    first, later = (Examiner(topic, topic).ask(STOP, whole(p), (), choice=True) for p in topic)
    assert "Why do boats heel?" in first.text
    assert later is None


def test_code_is_asked_among_code_that_the_notes_call_the_same():
    question = ask(
        "The `hoist` method raises a sail up the mast and holds it there under load.",
        *(
            f"The `{name}` {role} changes how the rig behaves while the boat is moving."
            for name, role in (("reef", "method"), ("tack", "method"), ("lee", "keyword"))
        ),
    )
    assert sorted(question.options) == ["`hoist`", "`reef`", "`tack`"]


def test_a_plural_is_asked_among_plurals():
    question = ask(
        "- **Halyards**: ropes that hoist a sail up the mast and hold it there"
        "\n- **Sheets**: ropes that set the angle to the wind"
        "\n- **Shrouds**: wires that keep the mast upright"
        "\n- **Keel**: a fin that stops the drift"
    )
    assert sorted(question.options) == ["Halyards", "Sheets", "Shrouds"]


@pytest.mark.parametrize(
    "text",
    [
        "Even though cords with a job aboard aren't *called* ropes, they give the same service."
        "\n\nThe mate called twice.\n\nNobody called back.",
        "Imagine a counted pointer as a television in a family room with several viewers.\n\n"
        "If the last of the viewers leaves the family room, the television is switched off.",
        "Tides circle within the basins of the ocean in long waves, as [[tidal-range]] explains.",
        "The `eat_lunch` function is part of our crate's public interface, so it is marked public.",
        "Figure 4-6: A diagram of a pointer and of the string that it points at in memory",
        '<img alt="Two tables that stand for the strings on the stack, side by\nside.\n'
        'Table one is grayed out because the first string is no longer valid." src="a.svg" />',
        "The `dbg!` call on line 14 of the file prints the value of the whole struct.",
        "- Format: `(sort-by property-name order)` or `(sort-by property-name)`",
    ],
)
def test_stress_props_pointers_and_captions_are_not_asked_about(text):
    topic = passages(text)
    assert Examiner(topic, topic).worth(*whole(*topic)) < FAIR


@pytest.mark.parametrize(
    ("heading", "text", "asked"),
    [
        (
            "What",
            "Flour and water that ferment on a shelf.",
            "What do your notes say about “Note”?",
        ),
        (
            "Why?",
            "It raises bread with no bought yeast.",
            "What reasons do your notes give for “Note”?",
        ),
        (
            "",
            "- **Why**: it raises bread with no bought yeast",
            "What reasons do your notes give for “Note”?",
        ),
    ],
)
def test_a_bare_question_word_asks_about_what_stands_over_it(heading, text, asked):
    topic = passages(text, heading=heading)
    topic[0].headings = [heading] if heading else []
    assert Examiner(topic, topic).ask(STOP, whole(*topic), (), choice=False).text == asked


@pytest.mark.parametrize("after", ["\n\nEDIT: not on this boat.", " Actually, that is a sheet."])
def test_what_the_note_takes_back_is_not_asked(after):
    question = ask(SAILS[0] + after, *SAILS[1:3])
    assert not question or "hoists" not in question.evidence


@pytest.mark.parametrize("form", ["To {}, ease its halyard and hook on.", "Use `reef` to {}."])
@pytest.mark.parametrize(("aim", "asked"), [("fix the error", False), ("reef a mainsail", True)])
def test_how_to_do_it_is_not_asked_of_the_case_in_hand(form, aim, asked):
    question = ask(form.format(aim), choice=False)
    assert bool(question and "How do you" in question.text) == asked


@pytest.mark.parametrize(("code", "asked"), [("```\nclass Boat: ...\n```\n\n", False), ("", True)])
def test_the_parts_of_a_listing_are_not_asked(code, asked):
    parts = "- `Tack`: Turns the bow through the wind\n- `Gybe`: Turns the stern through the wind"
    assert bool(ask(f"{code}This class has two moves:\n\n{parts}", choice=False)) == asked
