"""Briefs from notes as people keep them: fragments, tasks, markup, dates and status."""

import re
from pathlib import Path

import pytest

from organism.organs.memory.organ import MemoryOrgan
from tests.agents.write.author import prompt, stage

NOTES = {
    "Whip graft.md": "## Context\n\nScion and stock are as thick as a pencil.\n\n"
    "## Method\n\nBoth are cut on a long slant, and bound with tape.\n",
    "Cleft graft.md": "# Cleft graft\n\nA cleft graft suits a thick stock, where a whip graft "
    "would not hold. Split the stock, and wedge the scion in. Wax keeps the rain out.\n",
    "Knots.md": "Tags:\n- [[Sailing]]\n---\n- bowline\n    - fixed loop, never slips\n"
    "- hitches\n    - clove\n        - quick, but creeps\n#rope\n\n"
    "## References\n- [[Ashley]]\n",
    "Allotment rent.md": "~~Rent is 30 a year.~~\n\nRent is 55 a year.^[I doubt this]\n\n"
    "Water is included.\n\n- [ ] The gate has been mended.\n- [?] Sheds are free.\n"
    "- [x] Paid in March\n",
    "Packing.md": "- [ ] tent\n    - check the pegs\n- [ ] stove\n- [x] map\n",
    "pages/kefir.md": "title:: Kefir\ntags:: dairy\n\n- Grains double in a month.\n"
    "  id:: 6512aa01-1111-4222-8333-444455556677\n  collapsed:: true\n"
    "- DONE Strain the jar.\n  :LOGBOOK:\n  CLOCK: [2024-03-01 Fri 10:00:00]\n  :END:\n"
    "- Why to share them: ((6512aa01-1111-4222-8333-444455556677))\n\n"
    "```dataview\nLIST FROM #dairy\n```\n",
    "Drag.md": "Air holds 10<sup>25</sup> molecules a cubic metre.\n\nDrag is $F = k*v*v$ here.\n\n"
    "$$\n\\begin{matrix} a \\\\ b \\end{matrix}\n$$\n\n```py\ndrag  = k * v**2\n```\n\n"
    "| | Sphere | Cube |\n|---|---|---|\n| Coefficient | 0.47 | 1.05 |\n",
    "Lathe.md": "description:: The one in the shed\n\n- ## Speeds\n\t- slow for bowls\n",
    "Tape rota.md": "---\nstatus: superseded\ndate: 2021-02-03\ntags: [backups]\n---\n"
    "Backups go to tape every Friday.\n",
    "Ops call.md": "---\ndate: 2025-06-10\ntags: [backups]\n---\n- DECISION: snapshots hourly\n",
    "Lost disk.md": "---\ndate: 2025-05-01\ntags: [backups]\n---\n- restore took 9 hours\n",
    "For mirrors.md": "#backups\n\nA mirror is a safe place for the only copy. Keep 2 old disks.\n",
    "Against mirrors.md": "#backups\n\nA mirror is not a safe place for the only copy.\n",
    "Spares.md": "#backups\n\nKeep 5 old disks.\n",
}


@pytest.fixture
def vault(tmp_path):
    for name, text in NOTES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def brief(write, vault):
    """The body without its marks, and the references."""

    def run(topic):
        done = write("--no-model", "--auto", topic=topic, notes=vault).json
        assert done["verdict"] == "GREEN", done
        text = Path(done["article"]).read_text().partition("*An extractive brief")[2]
        body, _, references = text.partition("\n\n")[2].partition("\n\n## References")
        return re.sub(r"\[\^\d+\]", "", body), references

    return run


@pytest.mark.parametrize(
    ("topic", "body"),
    [
        ("whip graft", NOTES["Whip graft.md"].strip()),
        (
            "knots",
            "- bowline\n  - fixed loop, never slips\n- hitches\n  - clove\n    - quick, but creeps",
        ),
        ("allotment rent", "Rent is 55 a year.\n\nWater is included.\n\n- [x] Paid in March"),
        ("packing", "- [ ] tent\n  - check the pegs\n- [ ] stove\n- [x] map"),
        (
            "kefir",
            "- Grains double in a month.\n- [x] Strain the jar.\n"
            "- Why to share them: Grains double in a month.",
        ),
        ("lathe", "The one in the shed\n\n## Speeds\n\n- slow for bowls"),
    ],
)
def test_a_short_note_comes_whole_and_alone_without_its_markup(brief, topic, body):
    assert brief(topic)[0] == body


def test_figures_maths_code_and_tables_survive(brief):
    body, _ = brief("drag")
    for kept in ("10^25", "$F = k*v*v$", "a \\\\ b", "drag  = k * v**2", "|  | Sphere | Cube |"):
        assert kept in body
    assert "| Coefficient | 0.47 | 1.05 |" in body


def test_a_passing_mention_is_not_covered_and_the_nearest_note_is_named(write, vault):
    refused = write("--no-model", "--auto", topic="wax", notes=vault)
    assert refused.json["status"] == "blocked"
    assert "not about it: Cleft graft.md" in refused.json["message"]


def test_current_notes_come_with_their_dates_and_their_disagreements(brief):
    body, references = brief("backups")
    assert "tape" not in body
    assert "## Lost disk (2025-05-01)" in body
    assert "Ops call (2025-06-10), Ops call.md" in references
    for said in ("is a safe place", "is not a safe place", "Keep 2", "Keep 5", "snapshots hourly"):
        assert said in body


def test_an_outdated_note_that_is_asked_for_is_marked(brief):
    body, references = brief("tape rota")
    assert body.startswith("## Tape rota (outdated)")
    assert "Tape rota (2021-02-03, outdated)" in references


def test_a_note_somewhat_too_long_keeps_the_opening_of_every_section(brief, vault):
    def section(name):
        said = (f"It has {name} fault {n}, which shows when the day is cold." for n in range(16))
        return f"## {name} work\n\n" + "\n\n".join(said)

    names = ("Brake", "Chain", "Wheel", "Saddle")
    (vault / "Tandem.md").write_text("\n\n".join(map(section, names)))
    body, _ = brief("tandem")
    for name in names:
        kept = [int(n) for n in re.findall(rf"{name} fault (\d+)", body)]
        assert kept in ([*range(11)], [*range(12)])


def test_date_and_status_reach_the_writer(write, author, vault):
    write("--auto", topic="tape rota", notes=vault)
    asked = next(prompt(body) for body in author.finished if stage(body) == "draft")
    assert "Dated: 2021-02-03" in asked
    assert "Marked: OUTDATED" in asked


def test_no_brief_waits_for_embedding(brief, monkeypatch):
    calls, ingest = [], MemoryOrgan.ingest

    def spy(self, *paths, **options):
        calls.append(options.get("embed", True))
        return ingest(self, *paths, **options)

    monkeypatch.setattr(MemoryOrgan, "ingest", spy)
    brief("knots")
    assert set(calls) == {False}
