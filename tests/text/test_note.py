"""The one reading of a note, on Markdown as Obsidian, Logseq and people write it."""

import datetime
import random

import pytest

from organism.text.note import parse
from tests.faults.fuzzing import soup

UUID = "64f1c2aa-1b2c-4d3e-8f90-0123456789ab"


def said(markdown, name="Note"):
    return [node.text for node in parse(markdown, name).nodes]


def trail(markdown, text):
    (node,) = [node for node in parse(markdown, "Note").nodes if node.text == text]
    return [above.text for above in node.parents]


@pytest.mark.parametrize(
    ("name", "markdown", "title"),
    [
        ("Dovetail saw", "## Context\nIt cuts on the push.", "Dovetail saw"),
        ("Dovetail saw", "# Questions\nWhy brass?\n# Notes\nWeight.", "Dovetail saw"),
        ("Dovetail saw", "---\ntitle: Saws: a list\ntags: [tools]\n---\nText.", "Saws: a list"),
        ("ch02-03-sharpening", "# Keeping an edge\nStrop it.", "Keeping an edge"),
        ("202603011230", "# Hide glue\nIt reverses with heat.", "Hide glue"),
        ("2026-03-01", "## Morning\nGlued up.", "2026-03-01"),
        ("tools___saws", "- rip or crosscut", "tools/saws"),
        ("saws", "title:: Hand saws\n\n- rip or crosscut", "Hand saws"),
    ],
)
def test_the_title_is_the_stated_one_or_a_heading_over_it_all_or_the_name(name, markdown, title):
    assert parse(markdown, name).title == title


@pytest.mark.parametrize(
    ("name", "markdown", "date"),
    [
        ("2026_03_01", "- Glued up.", "2026-03-01"),
        ("Mar 1st, 2026", "- Glued up.", "2026-03-01"),
        ("2026-03-01 Review", "---\ndate: 2025-11-30\n---\nText.", "2025-11-30"),
        ("Review", "created:: [[Nov 30th, 2025]]\n\n- Text", "2025-11-30"),
        ("01-02-2026", "Two days, to two people.", None),
        ("2026-13-45", "No such day.", None),
    ],
)
def test_the_date_is_that_of_the_properties_else_of_the_name(name, markdown, date):
    assert parse(markdown, name).date == (date and datetime.date.fromisoformat(date))


@pytest.mark.parametrize(
    "markdown",
    [
        "---\ntags: [kiln, glaze]\naliases: [Firing]\nstatus: outdated\n---\nFire slowly.",
        "tags:: kiln, [[glaze]]\nalias:: Firing\nstatus:: outdated\n\n- Fire slowly.",
        "Tags: #kiln #glaze\nAliases: Firing\nStatus: outdated\n\nFire slowly.",
    ],
)
def test_properties_are_metadata_however_they_are_written(markdown):
    note = parse(markdown, "Kiln")
    assert (note.tags, note.aliases, note.outdated) == (("kiln", "glaze"), ("Firing",), True)
    assert [node.text for node in note.nodes] == ["Fire slowly."]


def test_a_tag_at_the_end_files_a_line_and_one_inside_is_part_of_it():
    lines = "- Wedge the clay #til\n- The channel is #general\n- Issue #12 is #1e1e1e\n- `#if`"
    found = [(node.text, node.tags) for node in parse(lines, "Note").nodes]
    assert found == [
        ("Wedge the clay", ("til",)),
        ("The channel is #general", ("general",)),
        ("Issue #12 is #1e1e1e", ()),
        ("#if", ()),
    ]


@pytest.mark.parametrize(
    "outline",
    [
        "- Glazes\n  - Celadon\n    - needs reduction\n  - Shino",
        "- Glazes\n\t- Celadon\n\t\t- needs reduction\n\t- Shino",
        "- Glazes\n        - Celadon\n                - needs reduction\n        - Shino",
        "1. Glazes\n  - Celadon\n    - needs reduction\n  - Shino",
        f"- Glazes\n  id:: {UUID}\n\t- Celadon\n\t  colour:: green\n\t\t- needs reduction",
        "- ## Glazes\n- Celadon\n\t- needs reduction",
        "**Glazes**\n- Celadon\n  - needs reduction",
        "> [!tip] Glazes\n> - Celadon\n>   - needs reduction",
    ],
)
def test_a_fragment_has_the_parents_that_its_writer_sees(outline):
    assert trail(outline, "needs reduction") == ["Glazes", "Celadon"]


def test_lines_are_joined_only_where_they_were_wrapped():
    wrapped = "The kiln may be opened once the pyrometer has fallen below 100\ndegrees, not before."
    assert len(said(wrapped)) == 1
    assert len(said("Open the kiln\nunless it is still hot")) == 1
    assert said("Bisque: cone 06\nGlaze: cone 6") == ["Bisque: cone 06", "Glaze: cone 6"]


@pytest.mark.parametrize(
    ("line", "task", "asserted"),
    [
        ("- [ ] Order clay", "open", False),
        ("- [?] Order clay", "open", False),
        ("- TODO Order clay", "open", False),
        ("- LATER [#A] Order clay", "open", False),
        ("- [-] Order clay", "cancelled", False),
        ("- [x] Order clay", "done", True),
        ("- DONE Order clay", "done", True),
        ("> Order clay", None, False),
        ("> [!quote]\n> Order clay", None, False),
        ("> [!warning]\n> Order clay", None, True),
    ],
)
def test_only_what_the_note_gives_as_so_is_asserted(line, task, asserted):
    (node,) = parse(line, "Note").nodes
    assert (node.text, node.task, node.asserted) == ("Order clay", task, asserted)


def test_an_aside_and_what_is_under_an_open_task_are_not_asserted():
    nodes = parse("Shino crawls.^[or so I heard]\n\n- [ ] Test it\n  - at cone 10", "Note").nodes
    assert [(node.text, node.asserted) for node in nodes] == [
        ("Shino crawls.", True),
        ("or so I heard", False),
        ("Test it", False),
        ("at cone 10", False),
    ]


@pytest.mark.parametrize(
    ("markdown", "left"),
    [
        ("A firing costs ~~30~~ 45 pounds.", ["A firing costs 45 pounds."]),
        ("A firing costs <del>30</del> 45 pounds.", ["A firing costs 45 pounds."]),
        ("- ~~Guests may use\n  the wheel.~~\n- Sweep up.", ["Sweep up."]),
        ("- [ ] ~~Paint the shelf~~ no", []),
        ("Run `a ~~b~~ c` in ~/work, for ~5 min.", ["Run a ~~b~~ c in ~/work, for ~5 min."]),
    ],
)
def test_struck_text_is_gone(markdown, left):
    assert said(markdown) == left


@pytest.mark.parametrize(
    "machinery",
    [
        f"  id:: {UUID}\n  collapsed:: true",
        "  :LOGBOOK:\n  CLOCK: [2026-03-01 Sun 10:00]--[2026-03-01 Sun 11:00]\n  :END:",
        "```dataview\nTABLE cone FROM #kiln\n```",
        "- {{query (todo now)}}",
        '- #+BEGIN_QUERY\n  {:title "Cones"}\n  #+END_QUERY',
        "\n<% tp.date.now() %>",
        "\nThere are `= length(this.file.tasks)` left.",
    ],
)
def test_machinery_is_never_content(machinery):
    note = parse(f"- Fire slowly.\n{machinery}\n", "Note")
    assert [node.text for node in note.nodes] == ["Fire slowly."]
    assert {omission.kind for omission in note.omitted} == {"machinery"}


def test_of_a_drawing_only_its_words_are_read():
    drawing = (
        "---\nexcalidraw-plugin: parsed\n---\n==⚠ Switch to the drawing view ⚠==\n\n"
        '# Text Elements\nDamper ^a1b2c3d4\n\n# Drawing\n```json\n{"type": "excalidraw"}\n```\n'
    )
    assert said(drawing, "Kiln.excalidraw") == ["Damper"]


@pytest.mark.parametrize(
    "formula",
    [
        "$V = l*w*h$",
        "$x_1 + y_1 = z_{<2}$",
        r"\(a^2 \le b\)",
        "$$\n\\begin{pmatrix} 1 & 0 \\\\\n- 1 & *2* \\end{pmatrix}\n$$",
    ],
)
def test_maths_arrives_byte_for_byte(formula):
    (node,) = parse(formula, "Note").nodes
    assert node.text == node.markdown == formula


def test_two_prices_are_not_maths():
    assert said("It is $5 for *one* and $9 for two.") == ["It is $5 for one and $9 for two."]


def test_raised_and_lowered_figures_keep_their_value():
    assert said("About 10<sup>6</sup> spores, in H<sub>2</sub>O.") == ["About 10^6 spores, in H₂O."]


def test_a_row_names_its_columns_past_an_empty_corner():
    table = "| | Bisque | Glaze |\n|-|-|-|\n| Porcelain | 950 | 1280 |\n| Raku | | 1000 |"
    assert said(table) == ["Porcelain: Bisque: 950; Glaze: 1280", "Raku: Glaze: 1000"]


def test_links_are_to_notes_and_never_to_pictures():
    text = "See [[Cone chart#Low|cones]], [[Node.js]], [kiln](My%20kiln.md) and ![[shelf.png]]."
    assert parse(text, "Note").links == ("Cone chart", "Node.js", "My kiln.md")


def test_a_list_of_links_is_navigation_unless_its_heading_says_what_they_are():
    nodes = parse("## Kinds of clay\n- [[Porcelain]]\n## See also\n- [[Glaze]]", "Note").nodes
    assert [node.navigation for node in nodes] == [False, False, True, True]


def test_no_line_moves_whatever_the_marks():
    seeded = random.Random(7)
    for _ in range(1500):
        text = soup(seeded, 30).replace("\r", "")
        note, last = parse(text), text.count("\n") + 1
        assert note.markdown.count("\n") + 1 == last, text
        assert all(1 <= node.lines[0] <= node.lines[1] <= last for node in note.nodes), text


@pytest.mark.parametrize(
    ("markdown", "texts"),
    [
        ('- [:div [:img {:src "a]{.png" :width 300}]]\n- Plane it.', ["Plane it."]),
        ('- [:span {:style {:color "red"}} "Mind the " [:b "edge"]]', ["Mind the edge"]),
        ('- [:div.box [:h2 "Oak"]\n  [:p "Dry \\"slowly\\""]]\n- Ash', ['Oak Dry "slowly"', "Ash"]),
        ('- Cut [:del "40"] 45, of [:span "10" [:sup "3"]]', ["Cut 45, of 10^3"]),
        ('- `[:p "Hi"]` and [:page :name]', ['[:p "Hi"] and [:page :name]']),
        ('- [:p "never closed"', ['[:p "never closed"']),
    ],
)
def test_hiccup_gives_its_words_and_moves_no_line(markdown, texts):
    assert said(markdown) == texts
    assert parse(markdown, "Note").markdown.count("\n") == markdown.count("\n")


def test_each_bold_term_has_its_own_line_however_long():
    rip = "Rip - teeth like chisels, filed straight across, along the grain"
    assert said(f"**Rip**{rip[3:]}\n**Crosscut** - knives.") == [rip, "Crosscut - knives."]


def test_an_attribution_stays_with_its_saying_and_dashed_lines_stay_apart():
    assert said("> Measure twice.\n> — J. Moxon") == ["Measure twice. — J. Moxon"]
    assert said("Woods\n— oak\n— ash") == ["Woods", "— oak", "— ash"]


def test_see_also_only_points_elsewhere_under_any_heading():
    nodes = parse("## Kinds\n- [[Rip]]\n\nSee also [[Plane]], [[Rasp]]", "Saws").nodes
    assert [node.navigation for node in nodes] == [False, False, True]


@pytest.mark.parametrize("above", ["my routine\n", "my routine\n\n", "My routine:\n"])
def test_a_plain_line_is_no_parent_of_the_heading_bullets_below_it(above):
    markdown = f"{above}- ## Flatten\n\t- coarse stone\n- ## Hone\n\t- fine stone"
    assert (trail(markdown, "coarse stone"), trail(markdown, "Hone")) == (["Flatten"], [])


@pytest.mark.parametrize("indent", ["", "  "])
def test_a_label_between_two_lists_heads_the_second(indent):
    long = "cheap to buy, and it can be had from nearly any timber yard"
    markdown = f"Pros\n\n- light\n- {long}\n{indent}Cons:\n- brittle\n- loud\n"
    assert (trail(markdown, long), trail(markdown, "loud")) == (["Pros"], ["Cons:"])
    assert trail("- glue\n  Steps:\n  - warm it\n- nails\n", "nails") == []
