from organism.packs.writing.text.citations import footnotes
from organism.packs.writing.text.parsed import parse

ARTICLE = """---
title: Tides
description: Why the sea moves.
---
# Tides

### Two a day

The Moon pulls. The sea `follows`.[^1] <!-- unseen -->

:::tip Read the table
- [ ] Buy one.[^aside]
:::

> [!note] A quiet week
> Neaps are weak.

![A bay at dawn](image: 3 boats. Mist)

| Port | Range |
|---|---|
| Brest | 7 m[^1] |

```
x = 1
```

[^1]: Moon, moon.md, line 3
(`src:0123456789`)
[^aside]: They are cheap.

---

Written from my notes
with organism-brain.
"""


def test_every_unit_that_a_reader_sees_has_its_place_line_and_citations():
    assert [(u.place, u.lines[0], u.text, *u.labels) for u in parse(ARTICLE).units] == [
        ("description", 3, "Why the sea moves."),
        ("title", 5, "Tides"),
        ("deck", 7, "Two a day"),
        ("paragraph", 9, "The Moon pulls."),
        ("paragraph", 9, "The sea follows.", "1"),
        ("callout title", 11, "Read the table"),
        ("item", 12, "Buy one.", "aside"),
        ("callout title", 15, "A quiet week"),
        ("paragraph", 16, "Neaps are weak."),
        ("caption", 18, "A bay at dawn"),
        ("table header", 20, "Port | Range"),
        ("table row", 22, "Brest | 7 m", "1"),
        ("footnote", 30, "They are cheap."),
    ]


def test_a_wrapped_reference_still_names_its_source():
    note = footnotes(ARTICLE)["1"]
    assert (note.source, note.lines) == ("0123456789", (28, 29))
