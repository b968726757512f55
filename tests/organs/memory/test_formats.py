"""HTML, Word and PDF."""

import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from organism.disk.pdfium import PDFIUM
from organism.organs.memory.formats.archives import MAX_XML
from organism.organs.memory.reading import Unread, read_note


def shown(path):
    return [(cut.headings, cut.plain) for cut in read_note(path).passages]


def printed(y, size, text, x=72):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET"


def pdf(pages, bookmarks=(), trailer=""):
    """Pages of (height, size, text) or of operators; bookmarks of (title, page index)."""
    objects = ["<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>"]
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    first = 4 + 2 * len(pages)
    objects += [f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", f"<</First {first} 0 R>>"]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for page in pages:
        stream = "\n".join(part if isinstance(part, str) else printed(*part) for part in page)
        box = f"/MediaBox[0 0 612 792]/Resources{font}/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R{box}>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    for title, index in bookmarks:
        objects.append(
            f"<</Title({title})/Dest[{4 + 2 * index} 0 R/Fit]/Next {len(objects) + 2} 0 R>>"
        )
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    end = (
        f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF"
    )
    return (text + table + end).encode()


BODIES = [
    [
        (700, 16, "1 Otters"),
        (670, 10, "Otters are well-known hunters that live in fast moun-"),
        (658, 10, "tain streams, and their liking for crayfish is well-"),
        (646, 10, "known."),
        (620, 10, "They sleep in holts, which they dig under the roots of"),
    ],
    [(700, 10, "old trees. Cubs stay for a year.")],
    [(700, 16, "2 Herons"), (670, 10, "Herons wade.")],
]
BOOK = [[(760, 9, "River life"), *body, (40, 9, f"Page {n}")] for n, body in enumerate(BODIES, 1)]


@pytest.mark.parametrize("marked", [True, False])
def test_a_pdf_is_reflowed_under_its_headings_without_running_heads(save, marked):
    note = read_note(save("Rivers.pdf", pdf(BOOK, [("Otters", 0), ("Herons", 2)] * marked)))
    otters, herons = ("Otters", "Herons") if marked else ("1 Otters", "2 Herons")
    assert note.title == "Rivers"
    assert [(cut.page, cut.headings, cut.plain) for cut in note.passages] == [
        (
            1,
            (otters,),
            "Otters are well-known hunters that live in fast mountain streams, and their liking "
            "for crayfish is well-known.\n"
            "They sleep in holts, which they dig under the roots of old trees.",
        ),
        (2, (otters,), "Cubs stay for a year."),
        (3, (herons,), "Herons wade."),
    ]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", pdf(BOOK)[:700], "truncated"),
        ("a.pdf", b"", "not a PDF"),
        ("a.pdf", pdf(BOOK, trailer=LOCK), "encrypted"),
        ("a.pdf", pdf([[], []]), "has no text layer"),
        ("a.docx", b"PK\x03\x04", "damaged"),
        ("a.html", b"<div>" * 5000 + b"deep", "nested"),
        ("a.html", b"<div id=app></div><script>go()</script>", "scripts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(save, name, content, reason):
    with pytest.raises(Unread, match=reason):
        read_note(save(name, content))


def test_a_page_is_read_without_its_site(save):
    page = """<meta charset="koi8-r"><title>Site</title><style>p {}</style><nav>Home</nav>
    <h1>Да<a href="#x">#</a></h1><!-- secret --><script>go()</script><p hidden>secret
    <p>1. Use *stars*,
    # and &lt;b&gt; or <code>a_b</code>.<ul><li>One<li>Two</ul><pre>```\n  x</pre>
    <table><tr><td>a<td>b<tr><td>1<td>2</table><footer>Legal</footer>"""
    assert shown(save("a.html", page.encode("koi8_r"))) == [
        (("Да",), "1. Use *stars*, # and <b> or a_b.\nOne\nTwo\n```\n  x\na: 1; b: 2")
    ]


def test_word_keeps_structure_and_drops_deletions_and_comments(notes):
    document = docx.Document()
    document.add_heading("River life", 0)
    document.add_heading("Otters", 1)
    paragraph = document.add_paragraph("They eat ")
    for change in (
        "<w:del {}><w:r><w:delText>secret</w:delText></w:r></w:del>",
        "<w:moveFrom {}><w:r><w:t>secret</w:t></w:r></w:moveFrom>",
        "<w:ins {}><w:r><w:t>fish.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_comment(paragraph.runs, text="secret")
    for style in ("List Bullet", "List Number", "List Number"):
        document.add_paragraph("Dive", style)
    for index, cell in enumerate(document.add_table(2, 2)._cells):
        cell.text = f"c{index}"
    document.save(notes / "a.docx")
    (cut,) = read_note(notes / "a.docx").passages
    assert cut.headings == ("River life", "Otters")
    assert cut.text == (
        "They eat fish.\n\n- Dive\n\n1. Dive\n\n2. Dive\n\n| c0 | c1 |\n| --- | --- |\n| c2 | c3 |"
    )


def test_word_that_unpacks_past_the_limit_is_refused(notes):
    with zipfile.ZipFile(notes / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(MAX_XML + 1))
    with pytest.raises(Unread, match="Unpacked"):
        read_note(notes / "a.docx")


def test_a_pdfs_bookmarks_are_its_subtopics_in_order(brain, memory, home, notes, save):
    names = ["Voles", "Badgers", "Otters"]
    pages = [[(700, 10, f"This page is about {name.lower()}.")] for name in names]
    save("Rivers.pdf", pdf(pages, [(name, at) for at, name in enumerate(names)]))
    assert brain("ingest", notes, "--no-embed", "--workspace", home.root).code == 0
    [topic] = memory.topics()
    assert [entry.name for entry in memory.subtopics(topic.name)] == names
    assert [passage.page for passage in memory.passages(topic.name, "Badgers")] == [2]
    assert "(Rivers.pdf, page 2)" in brain("retrieval", "badgers", "--workspace", home.root).out


def test_pdfs_are_read_one_at_a_time_since_pdfium_is_not_safe_in_threads(monkeypatch):
    from organism.organs.memory.formats import pdf as reader

    held, printed = [], reader.pdf_page.printed
    monkeypatch.setattr(
        reader.pdf_page, "printed", lambda *a: held.append(PDFIUM.locked()) or printed(*a)
    )
    assert "otters" in reader.read(pdf([[(700, 10, "This page is about otters.")]])).markdown
    assert held == [True]


def test_a_truncated_pdf_is_named_and_tried_again_while_the_rest_is_indexed(brain, notes, save):
    save("a.md", "Badgers dig setts.")
    save("z.md", "Voles gnaw reeds.")
    broken = save("Rivers.pdf", pdf(BOOK)[:700])
    first = brain("ingest", notes, "--no-embed", "--json").json
    assert (first["added"], [file["path"] for file in first["skipped"]]) == (2, [str(broken)])
    assert [brain("retrieval", word).code for word in ("badgers", "voles", "herons")] == [0, 0, 1]
    again = brain("ingest", "--no-embed")
    assert (again.code, "Rivers.pdf" in again.out, "truncated" in again.out) == (0, True, True)
    save("Rivers.pdf", pdf(BOOK))
    mended = brain("ingest", "--no-embed", "--json").json
    assert (mended["added"], mended["unchanged"], mended["skipped"]) == (1, 2, [])
    assert brain("retrieval", "herons").code == 0
