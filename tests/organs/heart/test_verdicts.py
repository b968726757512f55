import re
import shutil
from pathlib import Path

import pytest

from tests.conftest import EXAMPLES


@pytest.fixture
def written(brain, tmp_path):
    notes = shutil.copytree(EXAMPLES / "tides", tmp_path / "notes")
    done = brain("write", "neap tides", "--notes", notes, "--no-model", "--auto", "--json").json
    return Path(done["article"]), Path(done["task"]), notes


def add(article, text):
    article.write_text(article.read_text().replace("## References", f"{text}\n\n## References"))


def test_an_article_can_be_checked_after_its_notes_are_gone_and_its_task_has_moved(brain, written):
    article, task, notes = written
    shutil.rmtree(notes)
    task.rename(task.parents[1] / "complete" / task.name)
    # Its citations hold by the kept sources. Only whether the notes have changed is unknown.
    (reason,) = brain("vitals", article, "--json").json["reasons"]
    assert (reason["check"], reason["level"]) == ("sources", "YELLOW")


def test_a_citation_of_nothing_is_red_and_names_the_sentence(brain, written):
    add(written[0], "Whales cause tides.[^77]")
    outcome = brain("vitals", written[0], "--json")
    assert (outcome.code, outcome.json["verdict"]) == (1, "RED")
    assert "Whales cause tides." in outcome.json["reasons"][0]["message"]


def test_a_source_deleted_from_the_research_is_red(brain, written):
    article, task, _ = written
    source = re.search(r"src:\w+", article.read_text())[0]
    research = task / "research.md"
    research.write_text(re.sub(rf"###.*{source}.*\n\n(>.*\n)+", "", research.read_text()))
    assert "research.md" in brain("vitals", article, "--json").json["reasons"][0]["message"]
    assert brain("vitals", article).code == 1


def test_a_lost_kept_source_is_red(brain, written):
    shutil.rmtree(written[1] / "sources")
    assert brain("vitals", written[0], "--json").json["verdict"] == "RED"


def test_marks_in_code_and_a_persons_own_footnotes_are_no_citations(brain, written):
    add(written[0], "```\nre = '[^77]'\n```\n\n## On `[^name]`[^aside]\n\n[^aside]: By the way.")
    assert brain("vitals", written[0], "--json").json["reasons"] == []


def test_what_cannot_be_checked_is_yellow(brain, written):
    shutil.rmtree(written[1])
    assert brain("vitals", written[0], "--json").json["verdict"] == "YELLOW"
    assert (brain("vitals", written[0]).code, brain("vitals", written[0], "--strict").code) == (
        0,
        1,
    )


def test_a_missing_article_is_bad_input(brain, tmp_path):
    assert brain("vitals", tmp_path / "none.md").code == 2


@pytest.mark.parametrize(
    ("check", "file", "content"),
    [
        ("settings", "brain.toml", "[modle]"),
        ("runs", ".brain/state.db", "not a database" * 100),
        ("tasks", "mind/draft/idea/task.md", "# Idea\n\nAutonomy: saef"),
    ],
)
def test_each_workspace_fault_is_yellow_with_a_mend(
    brain, written, workspace, check, file, content
):
    assert brain("vitals", "--json").json["verdict"] == "GREEN"
    (workspace / file).parent.mkdir(exist_ok=True)
    (workspace / file).write_text(content)
    opinion = brain("vitals", "--json").json
    assert opinion["verdict"] == "YELLOW"
    assert check in [reason["check"] for reason in opinion["reasons"] if reason["mend"]]


def test_an_edited_note_makes_the_index_stale(brain, written):
    (written[2] / "new.md").write_text("# New\n\nA fact.")
    assert brain("vitals", "--json").json["reasons"][0]["mend"] == "Run `brain ingest`."
