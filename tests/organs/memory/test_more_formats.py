"""Org, notebooks, EPUB, Notion's exports, and what is not read."""

import datetime
import io
import json
import zipfile

import pytest

from organism.organs.memory.reading import Unread, read_note

ORG = """:PROPERTIES:
:ID: 7f3a
:ROAM_ALIASES: "Wood kiln" anagama
:END:
#+title: Kiln log
#+filetags: :pottery:
#+date: <2026-03-04 Wed>

* Firing
:LOGBOOK:
CLOCK: [2026-03-04 Wed 10:00]--[2026-03-04 Wed 11:00] =>  1:00
:END:
It holds 10^{3} pots at cone +six+ seven. See [[file:20260101120000-ash_glaze.org][ash]].
# A remark to myself.
Start it with:
#+begin_src sh
fire --slow
#+end_src
|     | Bisque |
|-----+--------|
| Gas | 8 h    |
* TODO Buy cobalt
DEADLINE: <2026-04-01 Wed>
* Wages :noexport:
Secret.
"""


def test_org(save):
    note = read_note(save("20260304100000-kiln.org", ORG))
    assert (note.title, note.name, note.aliases) == ("Kiln log", "kiln", ("Wood kiln", "anagama"))
    assert (note.tags, note.links) == (("pottery",), ("ash glaze",))
    assert note.date == datetime.date(2026, 3, 4)
    assert "\n".join(cut.plain for cut in note.passages) == (
        "It holds 10^3 pots at cone seven. See ash.\nStart it with:\nfire --slow\n"
        "Gas: Bisque: 8 h\nBuy cobalt (due 2026-04-01)"
    )
    assert (note.passages[0].lines[0], note.passages[0].headings) == (13, ("Firing",))
    assert note.passages[-1].tasks


def notebook(*cells, **about):
    cells = [{"metadata": {}, **cell} for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": about, "cells": cells})


def test_a_notebook_gives_its_prose_its_code_and_what_that_printed(save):
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["mean 4.2\n"]},
        {"output_type": "stream", "name": "stderr", "text": "Warning"},
        {"output_type": "display_data", "data": {"image/png": "AA", "text/plain": "<Figure>"}},
    ]
    content = notebook(
        {"cell_type": "markdown", "source": ["# Rainfall\n", "March was wet."]},
        {"cell_type": "code", "source": "report()", "outputs": outputs},
        {"cell_type": "markdown", "source": "Secret.", "metadata": {"tags": ["remove-cell"]}},
        kernelspec={"language": "python"},
    )
    note = read_note(save("Untitled3.ipynb", content))
    assert (note.title, [cut.text for cut in note.passages]) == (
        "Rainfall",
        ["March was wet.\n\n```python\nreport()\n```\n\n```output\nmean 4.2\n```"],
    )


def test_a_notebook_from_before_version_4_is_read_too(save):
    outputs = [{"output_type": "pyout", "text": ["4.2"]}, {"output_type": "pyerr", "ename": "E"}]
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["Rainfall"]},
        {"cell_type": "code", "input": ["mean()"], "outputs": outputs},
    ]
    note = read_note(
        save("old.ipynb", json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}))
    )
    assert (note.title, note.passages[0].text) == (
        "Rainfall",
        "```\nmean()\n```\n\n```output\n4.2\n```",
    )


def epub(**more):
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="b/p.opf"/></container>',
        "b/p.opf": """<package><metadata><title>Bees</title></metadata><manifest>
            <item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
            <item id="z" href="z%201.xhtml" media-type="application/xhtml+xml"/>
            </manifest><spine><itemref idref="z"/><itemref idref="a"/></spine></package>""",
        "b/z 1.xhtml": '<?xml version="1.0"?><title/><h1>Hives</h1><p>Some 10<sup>4</sup> bees.',
        "b/a.xhtml": "<h1>Honey</h1><p>It keeps.",
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in (files | more).items():
            archive.writestr(name, text)
    return data.getvalue()


def test_a_book_is_read_in_the_order_of_its_spine(save):
    note = read_note(save("pg123.epub", epub()))
    assert (note.title, [(cut.headings, cut.plain) for cut in note.passages]) == (
        "Bees",
        [(("Hives",), "Some 10^4 bees."), (("Honey",), "It keeps.")],
    )


LOCKED = {"META-INF/encryption.xml": '<e><CipherReference URI="b/a.xhtml"/></e>'}


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.epub", epub()[:300], "damaged"),
        ("a.epub", epub(**LOCKED), "DRM"),
        ("a.ipynb", '{"cells": [\n<<<<<<< HEAD', "damaged at line 2"),
        ("a.ipynb", notebook({"cell_type": "prose", "source": "Wet."}), "cell 1"),
        ("a.ipynb", "[]", "not a notebook"),
        ("a.ipynb", notebook(private=True), "private"),
        ("a.org", "#+filetags: :private:\nSecret.", "private"),
        ("a.org", "".join(f"{'*' * n} Deep\n" for n in range(1, 30)), "nested"),
        ("a.html", "<meta name=private content=true><p>Secret.", "private"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_file_that_is_damaged_or_private_is_refused_with_its_cause(save, name, content, reason):
    with pytest.raises(Unread, match=reason):
        read_note(save(name, content))


ID = "0123456789abcdef0123456789abcdef"


def test_a_notion_page_has_a_clean_name_title_and_links(save):
    page = f"""# Trip: Porto

Created: March 4, 2026 9:15 AM
Tags: travel, food
Owner: Ines

<aside>
Book early, says [Packing list](Trip%20Porto%20{ID}/Packing%20list%20{ID}.md).
</aside>
"""
    note = read_note(save(f"Trip Porto {ID}.md", page))
    assert (note.name, note.title, note.tags) == ("Trip Porto", "Trip: Porto", ("travel", "food"))
    assert note.date == datetime.date(2026, 3, 4)
    assert [cut.plain for cut in note.passages] == ["Owner: Ines\nBook early, says Packing list."]


def test_what_is_not_read_is_counted_by_kind_in_one_line(brain, notes, save):
    for name in ("a.md", "a.png", "b.PNG", "c.srt", ".hidden.srt"):
        save(name, "Otters swim.")
    assert brain("ingest", notes, "--no-embed", "--json").json["unread"] == {".png": 2, ".srt": 1}
    assert "Not read: 2 .png, 1 .srt." in brain("ingest", notes, "--no-embed").out.split("\n")


def test_logseqs_own_folder_is_not_notes_but_one_about_it_is(memory, notes, save):
    for name in ("pages/a.md", "logseq/config.edn", "logseq/bak/a.md", "tools/logseq/tips.md"):
        save(name, f"Otters swim in {name}.")
    report = memory.ingest([notes], embed=False)
    assert (report.added, report.unread) == (2, {})


def test_a_bullet_in_text_may_be_followed_by_a_no_break_space(save):
    (cut,) = read_note(save("a.txt", "- Tea\n-\xa0Milk\n")).passages
    assert cut.plain == "Tea\nMilk"
