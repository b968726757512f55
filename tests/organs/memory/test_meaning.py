"""What changes the meaning of a web page, a Word document or a PDF is kept."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from organism.organs.memory.reading import read_note
from tests.organs.memory.test_formats import pdf


def said(path):
    return "\n".join(cut.plain for cut in read_note(path).passages)


AGAR = (
    "<table><tr><th><th>Firmness<th>Price<tr><td rowspan=2>Blood<td>soft<td>4"
    "<tr><td>hard<td>6</table>"
)
AGAR_ROWS = "Blood: Firmness: soft; Price: 4\nBlood: Firmness: hard; Price: 6"


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("3×10<sup>-4</sup> m<sup>2</sup> of H<sub>2</sub>O", "3×10^-4 m^2 of H₂O"),
        ("2<sup>1</sup>&frasl;<sub>2</sub> on the 4<sup>th</sup>", "2 1/2 on the 4th"),
        ("<style>.a{vertical-align:super}</style><p>10<span class=a>5</span>", "10^5"),
        ("10<span style='font-size:.58em;position:relative;top:-0.33em'>5</span>", "10^5"),
        ("It cost 450<sup><a href=#fn2>2</a></sup> then.", "It cost 450 then."),
        ("<p>It cost 450<sup>2</sup> then.<p><sup>2</sup> Net.", "It cost 450 then.\nNet."),
        ("Add <math><mfrac><mn>1</mn><mn>3</mn></mfrac></math>.", r"Add $\frac{1}{3}$."),
        ("Open at <del>six</del> seven.<s><p>Dogs may come.</p></s>", "Open at seven."),
        ("<p>Pay <span style='text-decoration:line-through'>9</span> 8.", "Pay 8."),
        (AGAR, AGAR_ROWS),
        ("<title>Pool</title><nav>Home</nav><main><p>Open at ten.</main>", "Open at ten."),
    ],
)
def test_a_web_page(save, page, text):
    assert said(save("a.html", f"<meta charset=utf-8>{page}")) == text


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


RAISED = '<w:vertAlign w:val="superscript"/>'
THIRD = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>3</m:t></m:r></m:den></m:f>"


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("About 10") + run("-", RAISED) + run("12", RAISED), "About 10^-12"),
        (run("About 10") + run("5", '<w:position w:val="8"/><w:sz w:val="19"/>'), "About 10^5"),
        (run("Nudged up", '<w:position w:val="8"/>'), "Nudged up"),
        (run("CO") + run("2", '<w:vertAlign w:val="subscript"/>'), "CO₂"),
        (run("Built in 1990") + run("4", RAISED) + run("."), "Built in 1990."),
        (run("Add ") + f"<m:oMath>{THIRD}</m:oMath>", r"Add $\frac{1}{3}$"),
        (run("Pay ") + run("9 ", "<w:strike/>") + run("8."), "Pay 8."),
        (run("Take 5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "Take 5 μg"),
    ],
    ids=lambda value: value[:20],
)
def test_a_word_paragraph(notes, runs, text):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w', 'm')}>{runs}</w:p>"))
    document.save(notes / "a.docx")
    assert said(notes / "a.docx") == text


def test_a_merged_cell_in_word_is_carried_down(notes):
    document = docx.Document()
    table = document.add_table(3, 3)
    texts = ["", "Firmness", "Price", "Blood", "soft", "4", "", "hard", "6"]
    for cell, text in zip(table._cells, texts, strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    document.save(notes / "a.docx")
    assert said(notes / "a.docx") == AGAR_ROWS


def set_in(y, *parts):
    """One printed line. A part is text, or (rise, text) in smaller type."""
    runs = (
        f"/F 10 Tf 0 Ts ({part}) Tj"
        if isinstance(part, str)
        else "/F 7 Tf {} Ts ({}) Tj".format(*part)
        for part in parts
    )
    return f"BT 72 {y} Td {' '.join(runs)} 0 Ts ET"


def rule(x, y, to_x, to_y):
    return f"0.4 w {x} {y} m {to_x} {to_y} l S"


def cells(*rows):
    return [
        (700 - 20 * n, 10, text, 72 + 100 * at)
        for n, row in enumerate(rows)
        for at, text in enumerate(row)
        if text
    ]


PRICES = cells(["", "Firmness", "Price"], ["Blood", "soft", "4"], ["", "hard", "6"])
GRID = [
    *(rule(x, 654, x, 714) for x in (68, 168, 268, 368)),
    *(rule(x, y, x + 100, y) for y in (714, 694, 654) for x in (68, 168, 268)),
    rule(168, 674, 368, 674),
]
FIRST = "Sediment that the river carries down from the hills in spring is dis-"
REST = "tributed over the whole of the plain by the floods that follow."
CAPTION = "Figure 1: The delta from the air."


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ([set_in(700, "About 10", (4, "8"), " in H", (-2, "2"), "O.")], "About 10^8 in H₂O."),
        (
            [
                set_in(700, "The shelf cost 450", (4, "2"), " last spring."),
                (90, 8, "2 Net of tax."),
            ],
            "The shelf cost 450 last spring.\nNet of tax.",
        ),
        ([set_in(700, "It is so.", (4, "4 5"), " Or not.")], "It is so. Or not."),
        ([(700, 10, "Pay 900 450 now."), rule(92, 703, 109, 703)], "Pay 450 now."),
        ([(700, 10, "Pay 900 now."), rule(92, 698.5, 109, 698.5)], "Pay 900 now."),
        ([(700, 10, "Peak flow"), rule(20, 703, 500, 703)], "Peak flow"),
        (
            [
                (700, 10, "Add 2"),
                (704, 7, "1", 100),
                rule(99.5, 702.5, 104.5, 702.5),
                (696, 7, "4", 100),
                (700, 10, "cups.", 108),
            ],
            "Add 2 1/4 cups.",
        ),
        (PRICES + GRID, AGAR_ROWS),
        (
            cells(["", "Gas", "Coal"], ["Boils in", "eight", "four"], ["Soot", "none", "much"]),
            "Boils in: Gas: eight; Coal: four\nSoot: Gas: none; Coal: much",
        ),
        (
            [(700, 10, FIRST), (600, 8, "Sea"), (500, 10, CAPTION), (470, 10, REST)],
            f"{FIRST[:-1]}{REST}\nSea\n{CAPTION}",
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_pdf(save, page, text):
    assert said(save("a.pdf", pdf([page]))) == text


def test_a_figure_at_the_head_of_the_next_page_does_not_break_a_word(save):
    path = save("a.pdf", pdf([[(100, 10, FIRST)], [(500, 10, CAPTION), (470, 10, REST)]]))
    assert [(cut.page, cut.plain) for cut in read_note(path).passages] == [
        (1, FIRST[:-1] + REST),
        (2, CAPTION),
    ]


def test_a_table_that_runs_on_from_another_page_is_given_no_header(save):
    page = cells(["Ash", "12", "3"], ["Elm", "14", "5"], ["Oak", "19", "8"])
    assert not any("Ash" in row for row in said(save("a.pdf", pdf([page]))).split("\n")[1:])
