"""A source is read as a note: its nesting, tasks, struck text and figures keep their meaning."""

import datetime

import pytest

from organism.packs.writing.grounding.claims import single
from organism.packs.writing.grounding.document import Sources, compared, judge
from organism.packs.writing.grounding.evidence import Evidence
from organism.packs.writing.text.citations import KeptSource, reference
from organism.packs.writing.text.research import Finding, write_research
from organism.text.quotes import fold, stands_in

KILN = """\
~~The kiln takes 30 pots.~~ The kiln takes 45 pots.

- [ ] The flue has been relined with firebrick.
    - costs 200 pounds a metre
- [x] The door was sealed with rope.
- stoneware
    - fires at cone ten
- earthenware
    - stays porous unless glazed
"""


def verdict(claim, source):
    return compared(single(claim), Evidence(source)).verdict


def verdicts(article, text, **facts):
    kept = KeptSource(id="0123456789", kind="note", title="Kiln", origin="k.md", text=text, **facts)
    research = write_research("", [Finding(1, "", kept, text)])
    framed = f"{article}\n\n[^1]: {reference(kept, None)}"
    return [each.verdict for each in judge(framed, Sources({kept.id: kept}, research))]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("The kiln takes 30 pots.", "unsupported"),
        ("The kiln takes 45 pots.", "supported"),
        ("The flue has been relined with firebrick.", "doubtful"),
        ("We relined the flue.", "doubtful"),
        ("The kiln takes 45 pots, and its flue is relined with firebrick.", "doubtful"),
        ("We plan to reline the flue with firebrick.", "supported"),
        ("- [ ] The flue has been relined with firebrick.", "supported"),
        ("The door was sealed with rope.", "supported"),
        ("Stoneware fires at cone ten.", "supported"),
        ("Earthenware fires at cone ten.", "doubtful"),
        ("Stoneware fires at cone ten, unlike earthenware.", "supported"),
    ],
)
def test_a_line_supports_only_what_its_place_allows(claim, expected):
    assert verdict(claim, KILN) == expected


def test_a_task_that_a_later_line_reports_as_done_is_a_fact():
    source = "- [ ] reline the flue\n- Tuesday: relined the flue with firebrick"
    assert verdict("We relined the flue.", source) == "supported"


def test_a_line_under_a_task_is_shown_under_it_or_doubted():
    shown = "- [ ] The flue has been relined with firebrick.[^1]\n  - costs 200 pounds a metre[^1]"
    assert verdicts(shown, KILN) == ["supported"] * 2
    assert verdicts("It costs 200 pounds a metre.[^1]", KILN) == ["doubtful"]


@pytest.mark.parametrize(
    ("claim", "source", "same"),
    [
        ("108", "10^8", False),
        ("108", "10⁸", False),
        ("108", "10<sup>8</sup>", False),
        ("10⁸", "108", False),
        ("10^9", "10⁸", False),
        ("10^8", "10⁻⁸", False),
        ("8^10", "10^8", False),
        ("11/2", "1½", False),
        ("1½", "11/2", False),
        ("½", "1½", False),
        ("10⁸", "10^8", True),
        ("100 million", "$10^{8}$", True),
        ("300 million", "3 × 10⁸", True),
        ("1.5", "1½", True),
        ("1½", "1 1/2", True),
        ("1 1/2", "1½", True),
    ],
)
def test_powers_and_fractions_keep_their_value(claim, source, same):
    found = verdict(f"A flask holds {claim} units.", f"A flask holds {source} units of it.")
    assert found == ("supported" if same else "unsupported")


def test_a_quote_is_neither_struck_text_nor_a_flattened_figure():
    assert not stands_in("takes 30 pots", KILN)
    assert stands_in("takes 45 pots", KILN)
    assert not stands_in("108 cells", "10⁸ cells")
    assert fold("1½ cups at 10⁻³") == fold("1 1/2 cups at 10^-3")


def test_a_displayed_formula_needs_no_mark_but_must_be_a_sources():
    source = "Heat lost:\n\n$$\nQ = 2 k*A*t\n$$"
    assert verdicts("Heat lost:[^1]\n\n$$\nQ = 2 k*A*t\n$$", source) == ["supported"] * 2
    assert verdicts("Heat lost:[^1]\n\n$$\nW = 5 m*g\n$$", source)[1] != "supported"


def test_a_writer_may_give_a_sources_date_and_author():
    article, text = "In March 2021, Ines Prado found that glaze crazes.[^1]", "Glaze crazes."
    facts = {"date": datetime.date(2021, 3, 4), "properties": {"author": "Ines Prado"}}
    assert verdicts(article, text, **facts) == ["supported"]
    assert verdicts(article, text) == ["unsupported"]


def test_lines_that_an_earlier_release_joined_still_check():
    text = "Never open it hot\nNo glaze on the foot\nCool for 2 days #kiln"
    assert verdicts(f"{' '.join(text.split())}[^1]", text) == ["supported"]


@pytest.mark.parametrize(
    "line",
    [
        "It fires as in ((60ab3eb7-c1e8-47ad-8a18-770896a10c5c)) each week.",
        "It fires like this {{embed ((60ab3eb7-c1e8-47ad-8a18-770896a10c5c))}}",
        "{{embed [[Kiln 2]]}} holds the pots.",
    ],
)
def test_a_line_copied_with_its_apps_markup_is_verbatim_unless_it_is_no_fact(line):
    assert verdicts(f"- {line}[^1]", f"- {line}") == ["supported"]
    for withdrawn in (f"- ~~{line}~~", f"- TODO {line}", f"- [ ] {line}"):
        assert verdicts(f"- {line}[^1]", withdrawn) == ["unsupported"]
