"""An article notices when its notes change, and `--refresh` mends it."""

from pathlib import Path

import pytest

from organism import KeptSource, Organism, ScriptedModel
from organism.packs.writing.changes.lines import lines_of, resting
from tests.agents.write.vault import keep

NOTE = """\
# Swarm

We lost about 12 kg of honey. A full brood box causes swarming.

- [x] bought a bait hive
- mites were at 2% in hive 1, and 5% in the nucleus
- kept
    - the old queen

Scouts recieve the site by a dance on the cluster.
"""
DRAFT = """\
# The swarm

We lost about 12 kg of our **best** honey. A full brood box causes swarming. Oh well.

- Bought a bait hive.
- Mites were at 2% in hive 1.
- The old queen was kept.

The site comes by a dance on the cluster.
"""


class Article:
    def __init__(self, brain, file, note):
        self.brain, self.file, self.note = brain, file, note

    def change(self, old, new):
        assert old in self.note.read_text()
        self.note.write_text(self.note.read_text().replace(old, new))

    def findings(self, *args):
        reasons = self.brain("vitals", *(args or [self.file]), "--json").json["reasons"]
        return [each["message"] for each in reasons if each["check"] == "sources"]

    def refresh(self):
        before = self.file.read_text()
        asked = self.brain("write", "--refresh", self.file, "--auto", "--json")
        assert (asked.code, self.file.read_text()) == (3, before), asked.json
        done = self.brain("resume", "--answer", "yes", "--json").json
        assert self.findings() == []
        return done


@pytest.fixture
def article(brain, tmp_path):
    notes = keep(tmp_path / "notes", {"Swarm.md": NOTE, "Other.md": "Wax melts at 63 degrees."})
    (tmp_path / "mine.md").write_text(DRAFT)
    done = brain("write", "--cite", tmp_path / "mine.md", "--notes", notes, "--json").json
    assert (done["verdict"], done["open"]) == ("GREEN", [])
    return Article(brain, Path(done["article"]), notes / "Swarm.md")


def test_only_a_change_that_bears_on_a_sentence_is_a_finding(article):
    for old, new, sentence, now in [
        ("# Swarm\n", "# The swarm\n\nA new opening.\n", None, None),
        ("about 12 kg of honey", "about\n**12 kg** of honey", None, None),
        ("recieve", "receive", None, None),
        ("5% in the", "7% in the", None, None),
        ("- kept\n", "- ordered 3 frames\n- kept\n", None, None),
        ("12 kg", "21 kg", "We lost", "now says “We lost about 21 kg of honey.”"),
        ("causes", "prevents", "A full", "prevents swarming"),
        ("causes", "may cause", "A full", "may cause"),
        (
            "A full brood box causes swarming.",
            "~~A full brood box causes swarming.~~",
            "A full",
            "no longer",
        ),
        ("# Swarm", "---\nstatus: outdated\n---\n# Swarm", "", "marked outdated"),
        ("causes swarming.", "causes swarming?", "A full", "swarming?"),
        ("[x]", "[ ]", "Bought", "[ ] bought"),
        ("2% in", "3% in", "Mites", "3% in hive 1"),
        ("- kept", "- sold", "The old queen", "under “sold”"),
        ("swarming.", "swarming. Update: we lost 15 kg of honey.", "We lost", "also says"),
    ]:
        article.change(old, new)
        found = article.findings()
        assert len(found) == {None: 0, "": 6}.get(sentence, 1), (new, found)
        assert all(sentence in each and now in each for each in found), found
        article.note.write_text(NOTE)


def test_a_move_is_no_finding_and_a_later_change_names_the_new_place(article, brain):
    (article.note.parent / "2025").mkdir()
    article.note = article.note.rename(article.note.parent / "2025" / "May.md")
    assert article.findings() == []
    brain("ingest")
    assert "No note has changed" in brain("write", "--refresh", article.file).out
    article.change("12 kg", "21 kg")
    assert "2025/May.md now says" in article.findings()[0]


def test_refresh_changes_the_figure_and_the_footnotes_and_nothing_else(article, workspace):
    before = article.file.read_text()
    article.change("12 kg", "21 kg")
    assert article.refresh()["verdict"] == "GREEN"
    body = article.file.read_text().partition("## References")[0]
    assert body == before.partition("## References")[0].replace("12 kg", "21 kg")
    assert [path.read_text() for path in workspace.glob("articles/.earlier/*")] == [before]
    article.change("21 kg", "22 kg")
    assert article.refresh()["verdict"] == "GREEN"


def test_without_a_model_a_sentence_takes_the_notes_words_or_goes(article):
    article.change("causes", "prevents")
    article.change("- [x] bought a bait hive\n", "")
    article.change("\nScouts recieve the site by a dance on the cluster.\n", "")
    assert article.refresh()["verdict"] == "GREEN"
    text = article.file.read_text()
    assert "box prevents swarming.[^1] Oh well.\n\n- Mites" in text
    assert "kept.[^1]\n\n## References" in text


def test_a_deleted_note_takes_its_sentences_and_footnotes_with_it(article):
    article.note.unlink()
    assert [("is gone" in each) for each in article.findings()] == [True] * 6
    article.refresh()
    assert article.file.read_text().partition("# The swarm")[2].split() == ["Oh", "well."]


def test_in_the_workspace_a_deleted_note_is_one_reason_for_each_post(article, brain):
    assert brain("publish", article.file, "--to", "site", "--accept-yellow").code == 0
    article.note.unlink()
    [finding] = article.findings("--strict")
    assert "6 sentences lost a source. Swarm.md is gone" in finding


def test_a_model_mends_in_the_authors_words_and_may_invent_no_figure(article, workspace):
    def mend(sentence):
        return {"mends": [{"number": 1, "sentence": sentence}]}

    article.change("We lost about 12 kg of honey.", "We lost about 12 kg of wax, and no honey.")
    right = "We lost about 12 kg of our **best** wax."
    model = ScriptedModel(mend("We lost 40 kg of wax."), mend(right))
    organism = Organism(workspace, model=model)
    organism.resume(organism.run("write", refresh=article.file).run, "yes")
    assert f"{right}[^1] A full" in article.file.read_text()
    assert "40" in model.prompts[1].user


def test_a_yes_is_for_what_was_shown(article, brain):
    article.change("12 kg", "21 kg")
    brain("write", "--refresh", article.file)
    article.file.write_text(article.file.read_text().replace("Oh well.", "Ah well."))
    again = brain("resume", "--answer", "yes", "--json").json["checkpoint"]
    Path(again["file"]).write_text(Path(again["file"]).read_text().replace("# The", "# Our"))
    brain("resume", "--answer", "yes")
    assert all(words in article.file.read_text() for words in ("Ah well.", "21 kg", "# Our swarm"))


def test_the_workspace_check_covers_what_is_published(article, brain):
    article.change("12 kg", "21 kg")
    assert article.findings("--no-model") == []
    article.note.write_text(NOTE)
    assert brain("publish", article.file, "--to", "site", "--no-model").code == 0
    article.change("12 kg", "21 kg")
    (finding,) = article.findings("--no-model")
    assert finding.startswith("the-swarm.md: Line")
    assert "publish" in article.refresh()["message"]


def test_a_brief_is_mended_at_a_changed_parent_a_row_a_formula_and_a_command(
    write, brain, tmp_path
):
    note = (
        "# Syrup\n\n- Autumn syrup is thick\n    - stir it well\n    - feed it at dusk\n\n"
        "| Season | Sugar |\n|---|---|\n| Spring | 1 kg |\n| Autumn | 2 kg |\n\n"
        "$$\nm = 2 w\n$$\n\n```sh\nscale --tare 5\n```\n"
    )
    notes = keep(tmp_path / "notes", {"Syrup.md": note})
    file = Path(write("--no-model", "--auto", topic="syrup", notes=notes).json["article"])
    article, wanted = Article(brain, file, notes / "Syrup.md"), file.read_text()
    for old, new in [("thick", "thin"), ("2 kg", "3 kg"), ("2 w", "2 / w"), ("--tare", "--zero")]:
        article.change(old, new)
        wanted = wanted.replace(old, new)
    assert len(article.findings()) == 4
    assert article.refresh()["verdict"] == "GREEN"
    assert file.read_text().partition("## Ref")[0] == wanted.partition("## Ref")[0]


def test_a_rewording_is_a_finding_unless_it_is_read_and_means_the_same(article, request):
    article.change("A full brood box causes swarming.", "Swarming is caused by a full brood box.")
    assert len(article.findings()) == 1
    request.getfixturevalue("meaning")
    assert article.findings() == []
    article.change("is caused by a full", "is often followed by a full")
    assert len(article.findings()) == 1


def test_a_post_has_no_marks_and_is_refreshed_all_the_same(article, brain):
    post = brain("write", "--from", article.file, "--no-model", "--auto", "--json").json
    article.file = Path(post["article"])
    article.change("12 kg", "21 kg")
    assert len(article.findings()) == 1
    assert article.refresh()["verdict"] == "GREEN"
    assert "21 kg" in article.file.read_text()


def test_a_line_is_the_same_wherever_its_note_was_cut():
    rest = "- a full box\n\nHow is a swarm caught?\n\n- with a bait hive"
    source = KeptSource(id="0", kind="note", title="", origin="", text=f"Why swarm?\n\n{rest}")
    cut = source.model_copy(update={"text": rest, "parents": ["Why swarm?"], "lines": (3, 7)})
    assert lines_of(cut) == lines_of(source)[1:]
    assert [line.number for line in lines_of(cut)] == [3, 5, 7]


def test_a_figure_in_words_is_corrected_in_the_authors_sentence(article):
    article.change("12 kg", "twelve kg")
    article.refresh()
    article.change("twelve kg", "twenty-one kg")
    article.refresh()
    assert "We lost about twenty-one kg of our **best** honey." in article.file.read_text()


def test_a_sentence_copied_with_a_blocks_id_rests_on_its_own_line_alone():
    id = "60ab3eb7-c1e8-47ad-8a18-770896a10c5c"
    text = f"- Wax melts, see (({id})) too.\n- Honey sets.\n  id:: {id}"
    lines = lines_of(KeptSource(id="0", kind="note", title="", origin="a.md", text=text))
    assert resting(f"Wax melts, see (({id})) too.", lines, "en") == lines[:1]
    assert resting(f"id:: {id}", lines, "en") == []
