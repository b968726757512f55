import pytest

from organism.organs.memory.passages import LONGEST
from organism.organs.memory.reading import read_note

NOTE = """\
---
title: River life
---
Before any heading.

# Otters

They swim. <!-- a secret
over two lines -->

## Diet

```sh
# not a heading
```

> ### Aside
>
> Inside the quote.

After the quote.

Herons
======

They wade.
"""


def test_passages_follow_the_headings_and_keep_their_lines(save):
    note = read_note(save("a.md", NOTE))
    assert note.title == "River life"
    assert [(cut.headings, cut.lines) for cut in note.passages] == [
        ((), (4, 4)),
        (("Otters",), (8, 8)),
        (("Otters", "Diet"), (13, 15)),
        (("Otters", "Diet", "Aside"), (19, 19)),
        (("Otters", "Diet"), (21, 21)),
        (("Herons",), (26, 26)),
    ]
    for cut in note.passages:
        assert "secret" not in cut.text + cut.plain
        for number, line in enumerate(cut.text.split("\n"), cut.lines[0]):
            assert NOTE.split("\n")[number - 1].removeprefix("> ").startswith(line.rstrip())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_change_nothing(save, encoding):
    saved = save("b.md", NOTE.replace("\n", "\r\n").encode(encoding))
    assert read_note(saved) == read_note(save("again/b.md", NOTE))


def test_a_long_section_is_cut_between_blocks_and_loses_none(save):
    code = "```\n" + "let x = 1;\n\n" * 200 + "```"
    blocks = [f"Paragraph {n} runs on\nfor {'a while and ' * 30}ends." for n in range(12)]
    blocks.insert(6, code)
    cuts = read_note(save("a.md", "\n\n".join(blocks))).passages
    assert len(cuts) > 3
    assert all(sum(block in cut.text for cut in cuts) == 1 for block in blocks)


def test_text_without_blank_lines_is_cut_at_sentence_ends(save):
    text = "The otter swims and\nthen it dives.\n" * 600
    cuts = read_note(save("a.txt", text)).passages
    assert all(len(cut.text) < LONGEST and cut.text.endswith("dives.") for cut in cuts)
    assert "\n".join(cut.text for cut in cuts) == text.rstrip()


def test_an_outline_is_a_passage_and_an_empty_note_has_an_empty_one(save):
    assert [cut.lines for cut in read_note(save("a.md", "# Plan\n\n## Otters")).passages] == [
        (1, 3)
    ]
    empty = read_note(save("Blank page.md", ""))
    assert (empty.title, [cut.text for cut in empty.passages]) == ("Blank page", [""])
