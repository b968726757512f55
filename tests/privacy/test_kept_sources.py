import json
import shutil

import pytest

from organism import Trace
from organism.packs.writing.sources import taken_from
from tests.agents.write.author import answer
from tests.privacy.vault import MARKER, NOTE, SECRET, TAKINGS


def reasons(vault, article):
    found = vault.brain("vitals", article, "--json").json["reasons"]
    return [each for each in found if each["check"] == "privacy"]


@pytest.mark.parametrize("how", sorted(TAKINGS.keys() - {"deleted"}))
def test_what_is_taken_back_is_red_with_or_without_an_ingest(vault, how):
    article = vault.write("--no-model")
    assert not reasons(vault, article)
    vault.take_back(how)
    for _ in range(2):
        assert {each["level"] for each in reasons(vault, article)} == {"RED"}
        vault.brain("ingest")
    assert vault.publish(article).json["status"] == "blocked"
    assert not vault.holding("site")


@pytest.mark.parametrize("how", ["marked", "moved and excluded", "commented out"])
def test_it_is_red_in_a_clone_too_which_has_no_kept_sources(vault, how):
    article = vault.write("--no-model")
    shutil.rmtree(next(vault.workspace.glob("mind/*/*/sources")))
    assert not reasons(vault, article)
    vault.take_back(how)
    assert {each["level"] for each in reasons(vault, article)} == {"RED"}


def test_the_workspace_names_a_post_that_is_out_until_it_is_withdrawn(vault):
    article = vault.write("--no-model")
    vault.publish(article)
    vault.publish(article, to="folder")
    vault.take_back("renamed and marked")
    assert f"{article.name} is published. The cited note neap.md" in vault.brain("vitals").out
    assert "It is still at folder." in vault.publish(article, "--withdraw").out
    assert "--to folder --withdraw" in vault.brain("vitals").out
    vault.publish(article, "--withdraw", to="folder")
    assert "is published" not in vault.brain("vitals").out
    assert not vault.holding("site")


def built(vault, *name):
    return vault.brain("build", *name, "--json").json["verdict"]


@pytest.mark.parametrize("article_is", ["as it was", "mended", "deleted"])
def test_a_build_stops_at_what_a_post_holds_whatever_its_article_says_now(vault, article_is):
    (vault.workspace / "brain.toml").write_text('[commands.deploy]\nrun = "true"')
    article = vault.write("--no-model")
    vault.publish(article)
    assert (built(vault), built(vault, "deploy")) == ("GREEN", "GREEN")
    vault.take_back("commented out")
    article.write_text(article.read_text().replace(SECRET, SECRET * (article_is != "mended")))
    if article_is == "deleted":
        article.unlink()
    assert (built(vault), built(vault, "deploy")) == ("RED", "YELLOW")
    assert f"{article.name} is published" in vault.brain("vitals").out
    vault.publish(article, *["--withdraw"] * (article_is != "mended"))
    assert (built(vault), vault.holding("site")) == ("GREEN", [])


@pytest.mark.parametrize("text", ["# Shore\n\nSee this.\n\n![[outer]]", None])
def test_a_build_stops_at_a_note_that_was_embedded_or_was_the_article(vault, text):
    vault.save("outer.md", "Outside.\n\n![[neap]]\n\n![[never]]")
    vault.save("never.md", "---\npublic: false\n---\nIt never left.")
    vault.publish(vault.save("shore.md", text) if text else vault.folder / "neap.md")
    assert vault.holding("site")
    assert built(vault) == "GREEN"
    vault.take_back("marked")
    assert built(vault) == "RED"


def test_a_post_that_is_only_elsewhere_stops_no_build(vault):
    vault.publish(vault.write("--no-model"), to="folder")
    vault.take_back("marked")
    assert built(vault) == "GREEN"


def test_without_the_commented_sentence_the_rest_may_go(vault):
    article = vault.write("--no-model")
    vault.take_back("commented out")
    article.write_text(article.read_text().replace(SECRET, ""))
    assert vault.publish(article).json["status"] == "done"
    assert vault.holding("site", "weakest tide")
    assert not vault.holding("site")


@pytest.mark.parametrize("how", ["renamed and marked", "commented out"])
def test_it_is_in_no_later_prompt(vault, claude, how):
    claude.responder = answer
    article = vault.write("--no-model")
    task = next(vault.workspace.glob("mind/*/*"))
    vault.take_back(how)
    article.write_text(article.read_text().replace("leaves the causeway", "keeps the causeway"))
    vault.brain("grounding", article)
    vault.brain("write", "--from", article, "--auto")
    vault.brain("write", "--refresh", article)
    vault.brain("write", "--revise", article, "--instructions", "Be plainer")
    vault.brain("resume", "--answer", "yes")
    (task / "draft.md").unlink()
    vault.brain("write", "--task", task.name, "--auto")
    assert "strongest tide" in json.dumps(claude.requests)
    assert MARKER not in json.dumps(claude.requests)


def test_a_rewording_of_a_commented_sentence_is_found_by_its_citation():
    trace = Trace(privacy="public", reason="", text="A neap is the weakest.", withheld=[SECRET])
    reworded = "For nine hours you can cross the 3.5 km causeway."
    text = f"""Neaps are the weakest.[^1] {reworded.replace(" you", chr(10) + "you")}[^1]
So go.

[^1]: Neap tides, neap.md (`src:0123456789`)
"""
    assert taken_from(text, "0123456789", {"0123456789": trace}) == [reworded]


def test_a_renamed_public_note_is_still_cited(vault):
    article = vault.write("--no-model")
    (vault.folder / "neap.md").rename(vault.save("sea/weak.md", NOTE))
    assert not reasons(vault, article)
    vault.publish(article)
    assert vault.holding("site", "<cite>neap tides</cite>")
