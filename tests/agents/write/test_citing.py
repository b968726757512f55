"""`write --cite`: citations for the person's own words."""

import re
from pathlib import Path

import pytest

from organism.packs.writing.text.citations import footnotes
from organism.packs.writing.text.offsets import places
from organism.packs.writing.text.parsed import parse
from organism.text import frontmatter
from tests.agents.write.vault import keep

DRAFT = """\
# A bad May

We lost about *12 kg* of
honey. The colony took 9 weeks to recover.[^1]

- Split hive 3 today, it had 9 queen cells.

I bought a bait hive. Rent for the field is 30 a year. Our extractor holds 16 frames.

[^1]: It felt longer.
"""


@pytest.fixture
def cite(brain, apiary, tmp_path):
    def run(text, *flags):
        (file := tmp_path / "mine.md").write_bytes(
            text if isinstance(text, bytes) else text.encode()
        )
        return brain("write", "--cite", file, "--notes", apiary, "--json", *flags)

    keep(apiary, {"Rent.md": "---\nstatus: outdated\n---\nRent for the field is 30 a year.\n"})
    return run


@pytest.mark.parametrize("saved", [str, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_it_changes_no_word_and_lists_what_the_notes_lack_or_contradict(cite, saved):
    done = cite(saved(DRAFT)).json
    text = Path(done["article"]).read_text()
    body, _, references = frontmatter.split(text)[1].partition("\n## References")
    assert re.sub(r"\[\^[23]\]", "", body).strip() == DRAFT.strip()
    assert ("honey.[^2]" in body, "cells.[^3]" in body) == (True, True)
    assert re.search(r"\[\^2\]: .*Swarm of May.md, line 11 ", references)
    found = {issue["quote"]: issue for issue in done["open"]}
    assert "6 weeks" in found["The colony took 9 weeks to recover."]["comment"]
    assert "outdated" in found["Rent for the field is 30 a year."]["comment"]
    assert found["Our extractor holds 16 frames."]["rule"] == "uncited"
    assert "I bought a bait hive." in found
    assert done["verdict"] != "GREEN"
    assert not any("dentist" in each.read_text() for each in Path(done["task"]).rglob("*.md"))


@pytest.mark.parametrize(
    ("draft", "doubted"),
    [
        ("The van takes 5W-30 oil. The tyres are kept at 38 psi.", ["The van takes 5W-30 oil."]),
        ("The van takes 5W-30 oil. That oil was for the old van.", []),
        ("The pitch costs 80 euros.", ["The pitch costs 80 euros."]),
        ("The pitch costs 80 euros. It is now 90 euros.", []),
    ],
)
def test_a_line_that_its_note_corrects_needs_the_correction(cite, apiary, draft, doubted):
    van = "The van takes 5W-30 oil. The tyres are kept at 38 psi.\n\n"
    van += "EDIT: that oil was for the old van. This one wants 0W-20.\n"
    pitch = "The pitch costs 80 euros.\n\nUpdate 2024-06: it is now 90 euros.\n"
    keep(apiary, {"Van.md": van, "Pitch.md": pitch})
    found = cite(f"# Market\n\n{draft}\n").json["open"]
    assert [each["quote"] for each in found] == doubted
    assert all("goes on to correct" in each["comment"] for each in found)


def test_the_copy_can_be_corrected_and_cited_again(cite, brain):
    first = cite(
        "# May\n\nWe lost about 12 kg of honey. The colony took 9 weeks to recover.\n"
    ).json
    file = Path(first["article"])
    file.write_text(file.read_text().replace("9 weeks", "6 weeks"))
    assert brain("write", "--cite", file, "--json").json["checkpoint"]["name"] == "overwrite"
    done = brain("resume", "--answer", "yes", "--json").json
    assert (done["task"], done["open"], done["verdict"]) == (first["task"], [], "GREEN")
    assert "recover.[^2]" in file.read_text()
    assert [*footnotes(file.read_text())] == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "flags", "told"),
    [("\n", (), "no text"), ("---\na: [\n---\nHi", (), "Correct it"), ("Hi", ("--web",), "--cite")],
)
def test_what_cannot_be_cited_is_refused(cite, workspace, text, flags, told):
    refused = cite(text, *flags)
    assert (refused.code, told in refused.json["error"]) == (2, True)
    assert not list(workspace.glob("mind/*/*"))


@pytest.mark.parametrize(
    "sentences",
    [
        ["**Bold to the end.**", "See [the log](https://a.test/x_(y) 'Log').[^1][^b]", "Sure."],
        [
            "“Quoted,” she said (twice).",
            "Run `a <b> [^1]`.",
            "It was [[Note|the note]] &amp; more!",
        ],
        ["It cost $5 <!-- or 6 --> in all.", "It cost $5 in all.", "Vraiment ?"],
        ["蜂は春に分蜂する。", "「本当だ」と彼は言った。"],
    ],
)
@pytest.mark.parametrize("margin", ["", "- ", "> "])
def test_a_sentence_is_found_in_its_markup(sentences, margin):
    text = f"# Title\n\n{margin}{' '.join(sentences)}\n"
    found = places(text, parse(text).units)[1:]
    assert [text[start:end] for start, end in found] == sentences


def test_a_changed_meaning_is_listed_and_an_opinion_is_not(cite, apiary, meaning):
    counts = "- mites 2% in hive 1, 5% in the nucleus\n"
    counts += "- tried a strip on the test frame: 40 mites fell to 6\n"
    keep(apiary, {"Mites.md": counts})
    wrong = [
        "The brood box was full.",
        "Mites are at 5% in hive 1 and 2% in the nucleus.",
        "Rent for the field is 30 a year.",
        "We have bought a bait hive.",
        "Across the whole apiary, 40 mites became 6 overnight.",
    ]
    right, opinion = "It took the colony 6 weeks to recover.", "I think bees are terrible tenants."
    done = cite("\n\n".join(["# May", opinion, right, *wrong])).json
    assert [issue["quote"] for issue in done["open"]] == wrong
    assert "Mites.md" in done["open"][-1]["comment"]
    assert Path(done["article"]).read_text().count(".[^") == 1


def test_it_quotes_the_line_that_a_sentence_is_nearest(cite, apiary):
    table = "| hive | frames of brood |\n|---|---|\n| east | 4 |\n| west | 7 |\n"
    keep(apiary, {"Brood.md": "We counted them on a warm afternoon. " * 5 + f"\n\n{table}"})
    row, remark = cite(
        "# May\n\nThe east hive had 7 frames of brood.\n\n"
        "The colony took 6 weeks to recover, slower than my uncle after his knee operation.\n"
    ).json["open"]
    assert "frames of brood / east | 4”" in row["comment"]
    assert "says: “The colony took 6 weeks to recover.”" in remark["comment"]
