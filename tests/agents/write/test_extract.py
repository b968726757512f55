import pytest
from organism.agents.conductors.write.extract import choose, outline

from organism import Passage
from organism.text.markdown import plain


def passage(text, heading="Tides", *, title="Tides", line=1, position=0, score=1.0):
    return Passage(
        id=f"{title}:{line}",
        source=f"{title}.md",
        title=title,
        heading=heading,
        headings=list(dict.fromkeys([title, heading])),
        lines=(line, line + text.count("\n")),
        text=text,
        topic="notes",
        position=position,
        public=True,
        score=score,
    )


def said(sections):
    return [s.text for section in sections for e in section.paragraphs for s in e.sentences]


def cut(topic, passages, **options):
    """As from notes that are too long to come whole."""
    return choose(topic, passages, whole=False, **options)


def quoted(sections):
    return [(s.heading, [excerpt.quote for excerpt in s.paragraphs]) for s in sections]


DEFINITION = "Tides are the regular rise and fall of the sea."
SPRING = "Spring tides come at new moon and full moon. They have the widest range of the month."
NEAP = "Neap tides arrive when the Sun pulls at right angles, and currents slacken for days."
NOTES = [
    passage(DEFINITION),
    passage(SPRING, "Spring tides", title="Kinds of tides", line=10),
    passage(NEAP, "Neap tides", title="Kinds of tides", line=20),
]


def test_the_best_note_comes_first_and_then_reading_order():
    assert outline("tides", NOTES) == ["Tides", "Spring tides", "Neap tides"]


def test_a_pronoun_is_kept_with_its_antecedent():
    assert cut("tides", NOTES)[1].paragraphs[0].quote.markdown == SPRING


def test_lines_are_the_notes_own():
    text = "Listing 1 shows the tides.\n\nTides are the regular rise\nand fall of the sea."
    [section] = cut("tides", [passage(text, line=40)])
    assert [excerpt.quote.lines for excerpt in section.paragraphs] == [(42, 43)]


@pytest.mark.parametrize(
    "sentence",
    [
        "This makes the tides much higher along the coast.",
        "It makes the tides much higher along the coast.",
        "However, tides run much higher along the coast.",
        "Tides run much higher along the coast, as Listing 4 shows.",
        "In this chapter we’ll look at tides along the coast.",
        "Tides along the coast obey the following equation.",
        "Tides along the coast are stored in `t1` until morning.",
        "Tides along the coast can be worked out in one line:",
        "Why do tides run much higher along the coast?",
        "Sin embargo, las tides son más altas en la costa.",
    ],
)
def test_a_sentence_that_cannot_stand_alone_is_left_out(sentence):
    assert said(cut("tides", [passage(f"{DEFINITION}\n\n{sentence}")])) == [DEFINITION]
    sound = "Tides run much higher along a narrowing coast."
    assert sound in said(cut("tides", [passage(f"{DEFINITION}\n\n{sound}")]))


def test_nothing_is_said_twice():
    again = passage("Tides are the regular rise and fall of the open sea.", title="More tides")
    assert sum("regular rise" in text for text in said(choose("tides", [*NOTES, again]))) == 1


def test_a_passing_mention_does_not_fill_the_length():
    aside = passage("We ate lunch early and talked of tides and trains.", "Day", title="Diary")
    assert quoted(cut("tides", [*NOTES, aside])) == quoted(cut("tides", NOTES))


def test_every_part_of_a_compound_topic_is_covered():
    waves = passage("Wind raises waves far out at sea.", "Waves", title="Waves", score=0.2)
    sections = choose("tides and waves", [*NOTES, waves], words=30)
    assert {DEFINITION, waves.text} <= set(said(sections))
    assert len(" ".join(said(sections)).split()) <= 30


def test_a_list_is_kept_whole_with_its_lead_in():
    text = "Tides follow two patterns:\n\n1. One high water a day\n2. Two high waters a day"
    [excerpt] = choose("tides", [passage(text)])[0].paragraphs
    assert excerpt.quote.markdown == text
    assert len(excerpt.sentences) == 3


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("tides", "- caused by the moon\n- two a day\n    - about 12 h apart"),
        ("mareas", "Las mareas son el ascenso y el descenso del nivel del mar."),
        ("潮汐", "潮汐是海水在月球引力作用下的周期性涨落。"),
    ],
)
def test_terse_notes_and_other_languages_give_a_brief(topic, text):
    [section] = choose(topic, [passage(text, topic, title=topic)])
    assert plain(section.paragraphs[0].quote.markdown) == plain(text)


def test_links_alone_give_nothing():
    assert choose("tides", [passage("- [[spring tides]]\n- [[neap tides]]")]) == []
    assert choose("tides", []) == []


def test_its_own_outline_gives_the_same_sections():
    sections, headings = quoted(choose("tides", NOTES)), outline("tides", NOTES)
    assert quoted(choose("tides", NOTES, outline=headings)) == sections
    assert quoted(choose("tides", NOTES, outline=headings[:0:-1])) == sections[:0:-1]


def test_typed_headings_are_filled_or_dropped():
    sections = choose("tides", NOTES, outline=["Currents", "Sourdough", "The full moon"])
    assert [(s.heading, s.paragraphs[0].quote.markdown) for s in sections] == [
        ("Currents", NEAP),
        ("The full moon", SPRING),
    ]
