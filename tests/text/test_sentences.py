import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from organism.text.markdown import plain
from organism.text.sentences import sentences

PIECES = [*"*_`[]()<>!#\\|-\n", "**", ". ", "。", "Word", "a", " ", "1", "[^1]", "[[b]]", "&#32;"]


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. Smith met J. R. R. Tolkien, e.g. Monday.", "It rained."],
        ["Rust 1.85.0 costs 3.5 (see Fig. 2).", "No.", "It is free."],
        ["Lee et al. (2020) left the U.S. Army.", "It is in C.", "The end."],
        ["Use `?` or `a. B` here.", "`vec!` works too."],
        ["She said “Stop.”", "“Why?” he asked.", "Wait... what?"],
        ["El Sr. Pérez llegó.", "¿Cuándo?", "¡Ayer!"],
        ["यह घर है।", "वह बड़ा है।"],
        ["notes can be terse.", "iOS is one."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(parts):
    assert [s.markdown for s in sentences(" ".join(parts))] == parts


def test_cjk_stops_need_no_space():
    assert [s.text for s in sentences("他说：“好。”我们走！对吗？")] == [
        "他说：“好。”",
        "我们走！",
        "对吗？",
    ]


def test_lines_are_exact_across_code_links_and_comments():
    text = "---\na: 1\n---\n> One `a\n> b`. Two [c](u\n> 't') d.\n> Three <!-- x\n> --> e.\n> Four."
    assert [s.lines for s in sentences(text)][:2] == [(4, 5), (5, 6)]
    assert sentences(text)[-1].lines == (9, 9)


def test_citations_attach_on_either_side_of_the_stop():
    found = sentences("One [^1]. Two.[^2][^b] Three `[^4]`. [^5] Four.")
    assert [(s.text, s.citations) for s in found] == [
        ("One.", ("1",)),
        ("Two.", ("2", "b")),
        ("Three [^4].", ("5",)),
        ("Four.", ()),
    ]


def test_markdown_keeps_styles_and_gives_up_links():
    first, second = sentences("*A [b](http://b.test). C* `http://d.test` (http://e.test/f).")
    assert (first.markdown, first.links) == ("*A b.*", ("http://b.test",))
    assert second.markdown == "*C* `http://d.test` (http://e.test/f)."
    assert second.links == ("http://e.test/f",)


def test_headings_and_rows_are_one_sentence_each():
    found = sentences("# A. Big one\n\n```\nx\n```\n\n|a|b|\n|-|-|\n|One. Two.|c[^1]|")
    assert [(s.kind, s.block, s.lines[0], s.text) for s in found] == [
        ("heading", 0, 1, "A. Big one"),
        ("table", 2, 7, "a | b"),
        ("table", 2, 9, "One. Two. | c"),
    ]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_markdown_renders_as_the_text(text):
    for sentence in sentences(text):
        assert plain(sentence.markdown) == sentence.text
        assert 1 <= sentence.lines[0] <= sentence.lines[1] <= text.count("\n") + 1
