import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from organism.text.markdown import blocks, escape, hide, plain, prose

PIECES = [*"*_`[]()<>!#&;\\~=%{}^:|-+.1aé \n", "[^1]", "<!--", "-->", "amp", "http:", "```", " "]
markup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("---\na: 1\n---\nText", "\n\n\nText"),
        ("a <!-- x\ny --> b", "a \n b"),
        ("a %%x%% b {/* y */}", "a  b "),
        ("%%\n```\nx\n```\n%%\nb", "\n\n\n\n\nb"),
        ("%%\n```\n%%\na %%x%%\n\n`%%y%%`", "\n\n\na \n\n`%%y%%`"),
        ("a\n\n%% never closed\nx", "a\n\n\n"),
        ("import A from './a'\nexport const b = 1\n\nText", "\n\n\nText"),
        ("```rust\n{{#include a.rs}}\n```\nb", "\n\n\nb"),
        ("```\nkept\n{{#include a.rs}}\n```", "```\nkept\n\n```"),
    ],
)
def test_hidden_text_is_blanked(text, shown):
    assert hide(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "```html\n<!-- x -->\n%%time\n%%\nimport a from 'a'\n```",
        "- a\n\n      <!-- x -->",
        "`%%` and `%%`, ``<!-- ` -->`` and `{{#include a}}`",
        "It is 100%% sure.",
        "import duties rose.\n\nexport controls fell.",
    ],
)
def test_code_and_lookalikes_are_not_hidden(text):
    assert hide(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[[a|b]], [[c]] and [[d#e]]![[f.png]]", "b, c and d > e"),
        ("[a *b*](u), [c][d], [e][] and [`f`]", "a b, c, e and f"),
        ("a[0], m[i][j], [1], [1][2] and [sic]", "a[0], m[i][j], [1], [1][2] and [sic]"),
        ("<Tab items={[1, 2]}>a</Tab> <b>b</b><br>Vec<T> &amp;", "a b Vec<T> &"),
        ("> [!note]- Title\n> ==Body==", "Title\n\nBody"),
        (":::tip\nBody\n:::", "Body"),
        ("- [x] done ^a1b2c3", "done"),
        ("`[[a]] *b*`\n\n```\n<c>\n```", "[[a]] *b*\n\n<c>"),
        ("<div>\n<script>x()</script>a\n</div>", "a"),
    ],
)
def test_plain_is_what_a_reader_sees(text, shown):
    assert plain(text) == shown


def test_blocks_know_their_kind_lines_and_nesting():
    text = "Title\n==\n\na\nb\n\n> 2. c\n\n```\n# d\n```\n\n|e|f|\n|-|-|\n|1|2|\n\n[^n]: g\n"
    assert [(b.kind, b.lines, b.text, b.level, b.depth, b.label) for b in blocks(text)] == [
        ("heading", (1, 2), "Title", 1, 0, ""),
        ("paragraph", (4, 5), "a b", 0, 0, ""),
        ("item", (7, 7), "c", 0, 2, "2."),
        ("code", (9, 11), "# d", 0, 0, ""),
        ("table", (13, 15), "e | f\n1 | 2", 0, 0, ""),
        ("footnote", (17, 17), "g", 0, 1, "n"),
    ]
    assert [b.text for b in blocks(text) if b.quoted] == ["c"]


def test_prose_blanks_code_in_place():
    assert prose("a `b` \\`c\r\n\r\n    d\r\n\r\n~~~\ne\n~~~") == (
        "a     \\`c\r\n\r\n     \r\n\r\n   \n \n   "
    )


def test_ordinary_text_needs_no_escapes():
    text = "C# & snake_case: 2 * 3 < 7 (see a[0], 5%) - yes! a == b."
    assert escape(text) == text


@seeded
@given(markup)
def test_escaped_text_renders_as_itself(text):
    assert plain(escape(text)) == " ".join(text.split())


@seeded
@given(markup)
def test_no_line_or_offset_moves(text):
    assert hide(text).count("\n") == text.count("\n")
    assert all(after in (before, " ") for before, after in zip(text, prose(text), strict=True))
