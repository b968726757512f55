"""An article is known again, and is never taken for another."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from organism.organs.mind.organ import MindOrgan
from organism.packs.writing.views.versions import versions
from organism.workspace import Workspace
from tests.conftest import EXAMPLES

POOLS = (
    "Tide pools are best seen at low water, when the sea has drawn back from the rocks. Crabs hide "
    "under the weed, and anemones close up to keep from drying.\n\nWear boots, and face the sea."
)
BREAD = (
    "A slow rise in a cold kitchen gives more flavour than a quick one in the warm. Shape it "
    "in the evening, leave it covered overnight, and bake it straight from the larder."
)


class Site:
    def __init__(self, brain, root):
        self.brain, self.root = brain, root
        brain("init", root)

    def save(self, name, title="Tide pools", body=POOLS):
        file = self.root / "articles" / name
        file.write_text(f"# {title}\n\n{body}\n")
        return file

    def run(self, *args):
        return self.brain(*args, "--workspace", self.root, "--json").json

    def publish(self, file, to="site"):
        return self.run("publish", file, "--to", to, "--accept-yellow")

    def answer(self, parked, text):
        return self.run("resume", parked["run"], "--answer", text)

    def write(self, *args):
        if not args:
            args = ("spring and neap tides", "--notes", EXAMPLES / "tides")
        return self.run("write", *args, "--no-model", "--auto")

    def posts(self):
        files = sorted(self.root.glob("published/site/posts/*/post.json"))
        return {file.parent.name: json.loads(file.read_text())["title"] for file in files}

    def clone(self, to):
        who = ("-c", "user.name=W", "-c", "user.email=w@example.org")
        for words in ("init",), ("add", "."), ("commit", "-m", "All"), ("clone", ".", to):
            subprocess.run(["git", *who, *words], cwd=self.root, check=True, capture_output=True)
        return Site(self.brain, to)


@pytest.fixture
def site(brain, workspace):
    return Site(brain, workspace)


@pytest.fixture(params=["with no task", "naming its task"])
def article(request, site):
    """Published already."""
    file = site.save("a.md", "First")
    if request.param == "naming its task":
        (site.root / "mind/active/pools").mkdir()
        (site.root / "mind/active/pools/task.md").write_text("# Pools\n")
        file.write_text(f"---\ntask: pools\n---\n{file.read_text()}")
    assert site.publish(file)["status"] == "done"
    return file


def retitle(file, title):
    lines = file.read_text().split("\n")
    file.write_text("\n".join(f"# {title}" if line[:2] == "# " else line for line in lines))
    return file


def copy(file, name):
    return Path(shutil.copy(file, file.with_name(name)))


def asked(decision):
    return decision["checkpoint"] and decision["checkpoint"]["name"]


@pytest.mark.parametrize("original", ["in place", "renamed"])
def test_a_retitled_copy_is_another_post_and_each_keeps_its_own(site, article, original):
    other = retitle(copy(article, "b.md"), "Second")
    if original == "renamed":
        article = article.rename(article.with_name("renamed.md"))
    site.publish(other)
    assert site.posts() == {"first": "First", "second": "Second"}
    site.publish(article)
    site.publish(retitle(other, "Second, again"))
    site.publish(retitle(article, "First, again"))
    assert site.posts() == {"first": "First, again", "second": "Second, again"}


def test_references_stay_in_a_copy_and_after_their_notes_are_renamed(site, tmp_path):
    notes = shutil.copytree(EXAMPLES / "tides", tmp_path / "notes")
    site.run("ingest", notes, "--public")
    first = Path(site.write("spring and neap tides")["article"])
    sources = site.publish(first)["preview"]["sources"]
    assert sources
    assert site.publish(retitle(copy(first, "b.md"), "Second"))["preview"]["sources"] == sources
    for note in list(notes.glob("*.md")):
        note.rename(note.with_stem(f"old {note.stem}"))
    assert site.publish(first)["preview"]["sources"] == sources


@pytest.mark.parametrize(
    ("answer", "posts"), [("no", ["first"]), ("yes", ["first", "first-2"]), ("same", ["first"])]
)
def test_a_copy_under_the_same_title_is_asked_about_once(site, article, answer, posts):
    other = copy(article, "b.md")
    parked = site.publish(other)
    assert asked(parked) == "identity"
    assert site.run("resume", parked["run"], "--auto")["status"] == "parked"
    assert site.answer(parked, answer)["status"] == ("blocked" if answer == "no" else "done")
    assert [*site.posts()] == posts
    assert bool(asked(site.publish(other))) == (answer == "no")
    assert bool(asked(site.publish(article))) == (answer == "same")


def test_moved_and_retitled_at_once_it_updates_its_post_and_keeps_the_old(site, article, tmp_path):
    done = site.publish(retitle(article.rename(tmp_path / "elsewhere.md"), "Renamed"))
    assert site.posts() == {"first": "Renamed"}
    assert json.loads((Path(done["kept"]) / "post.json").read_text())["title"] == "First"
    assert done["changed"] is True
    again = site.publish(tmp_path / "elsewhere.md")
    assert (again["changed"], again["kept"]) == (False, None)


THANKS = "\n\nThanks for reading. I write every week, so do come back, and tell a friend."
NAMING = "---\ntask: pools\n---\n"
REUSED = {
    "wholly": (f"# Tide pools\n\n{POOLS}", f"# Bread\n\n{BREAD}"),
    "with its closing lines": (f"# Week 1\n\n{POOLS}{THANKS}", f"# Week 2\n\n{BREAD}{THANKS}"),
    "after one line": ("# Pools\n\nGo at low water.", "# Bread\n\nLet it rise slowly."),
    "with its task": (f"{NAMING}# Pools\n\n{POOLS}", f"{NAMING}# Bread\n\n{BREAD}"),
    "with no title": (POOLS + THANKS, BREAD + THANKS),
    "under a standing title": (f"# This week\n\n{POOLS}", f"# This week\n\n{BREAD}"),
}


@pytest.mark.parametrize("how", REUSED)
def test_a_file_that_is_reused_for_another_article_is_asked_about(site, how):
    (site.root / "mind/active/pools").mkdir()
    (site.root / "mind/active/pools/task.md").write_text("# Pools\n")
    file, (old, new) = site.save("draft.md"), REUSED[how]
    file.write_text(old)
    site.publish(file)
    (first,) = site.root.glob("published/site/posts/*/post.json")
    was = first.read_text()
    file.write_text(new)
    parked = site.publish(file)
    assert asked(parked) == "identity"
    assert site.answer(parked, "yes")["status"] == "done"
    file.write_text(f"{new} More.")
    assert site.publish(file)["status"] == "done"
    assert (len(site.posts()), first.read_text()) == (2, was)


def test_a_new_title_with_a_new_paragraph_is_an_edit(site, article):
    article.write_text(article.read_text() + THANKS)
    assert site.publish(retitle(article, "Second"))["status"] == "done"
    assert site.posts() == {"first": "Second"}


def test_two_files_that_swap_names_keep_their_posts(site):
    site.publish(site.save("a.md"))
    site.publish(site.save("b.md", "Bread", BREAD))
    site.save("b.md", body=f"{POOLS} Go early.")
    site.publish(site.save("a.md", "Bread", f"{BREAD} Eat it."))
    site.publish(site.root / "articles" / "b.md")
    assert site.posts() == {"bread": "Bread", "tide-pools": "Tide pools"}


def test_after_write_saves_a_new_title_the_old_file_does_not_go_back(site):
    first = site.write()
    old, task = Path(first["article"]), Path(first["task"]).name
    site.publish(old)
    (site.root / "brain.toml").write_text('[commands.no]\nrun = "false"\ngate = true\n')
    refused = site.publish(old)
    (site.root / "brain.toml").write_text("")
    retitle(next(site.root.glob(f"mind/*/{task}/draft.md")), "Two kinds of tide")
    site.publish(site.write("--task", task)["article"])
    assert refused["status"] == "blocked"
    assert asked(site.run("resume", refused["run"])) == "identity"
    assert "two-kinds-of-tide.md" in site.publish(old)["checkpoint"]["question"]
    assert site.posts() == {"spring-and-neap-tides": "Two kinds of tide"}
    old.touch()
    shown = versions(MindOrgan(Workspace(site.root), readonly=True, named=str), task)[-1]
    assert shown.reference == "workspace:articles/two-kinds-of-tide.md"


@pytest.mark.parametrize(("answer", "posts"), [("yes", 1), ("both", 2)])
def test_the_same_topic_again_replaces_the_post_only_with_the_file(site, answer, posts):
    site.publish(site.write()["article"])
    second = site.answer(site.write(), answer)
    if answer == "yes":
        assert asked(site.publish(copy(Path(second["article"]), "b.md"))) == "identity"
    for _ in range(2):
        done = site.publish(second["article"])
        assert (done["status"], len(site.posts())) == ("done", posts)
    assert Path(done["task"]).name == Path(second["task"]).name
    assert not list(site.root.glob("mind/active/*"))


def test_replacing_a_file_that_has_a_spare_copy_asks_whose_the_post_is(site):
    first = Path(site.write()["article"])
    site.publish(first)
    copy(first, "spare.md")
    parked = site.publish(site.answer(site.write(), "yes")["article"])
    assert asked(parked) == "identity"
    assert (site.answer(parked, "same")["status"], len(site.posts())) == ("done", 1)


def test_after_keep_both_a_mend_goes_to_the_tasks_own_file(site):
    site.write()
    second = site.answer(site.write(), "both")
    draft = Path(second["task"]) / "draft.md"
    draft.write_text(draft.read_text().replace("\n## ", "\nMended.[^own]\n\n## ", 1))
    parked = site.write("--task", draft.parent.name)
    assert parked["checkpoint"]["file"] == second["article"]
    assert site.answer(parked, "yes")["article"] == second["article"]
    assert len(list(site.root.glob("articles/*.md"))) == 2


@pytest.mark.parametrize("release", ["this", "0.1.0"])
def test_a_clone_republishes_in_place(site, article, tmp_path, release):
    targets = ["site", "folder", "linkedin"] if release == "this" else ["site"]
    for to in targets:
        site.publish(article, to)
    if release == "0.1.0":  # Git ignored these.
        for file in site.root.glob("mind/*/*/*.json"):
            file.unlink()
    clone = site.clone(tmp_path / "clone")
    file = retitle(clone.root / "articles" / article.name, "Edited")
    assert [clone.publish(file, to)["status"] for to in targets] == ["done"] * len(targets)
    assert clone.posts() == {"first": "Edited"}
    assert not list(clone.root.glob("outbox/*-2*"))


def test_a_post_outlives_the_deletion_of_its_task(site, article):
    shutil.rmtree(site.root / "mind" / "complete")
    assert site.publish(article)["status"] == "done"
    assert site.posts() == {"first": "First"}


def test_the_listing_stays_until_the_article_no_longer_says_it(site):
    body = "Caching is hard. Caching needs care, and so caching has rules."
    file = site.save("a.md", "Caching gone wrong", body)
    first = site.publish(file)
    site.save("a.md", "Caching gone wrong", f"A preface. {body} {'It is wrong. ' * 6}")
    second = site.publish(file)
    assert (second["description"], second["tags"]) == (first["description"], ["caching"])
    site.save("a.md", "Caching gone wrong", body.replace("hard", "not hard"))
    third = site.publish(file)
    assert (third["description"][:20], third["tags"]) == ("Caching is not hard.", ["caching"])
    site.save("a.md", "Caching gone wrong", "Nothing is as it was.")
    assert "caching" not in site.publish(retitle(file, "Changes"))["tags"]


def test_nobody_is_asked_about_a_copy_that_is_red_or_has_no_post_to_replace(site):
    original = Path(site.write()["article"])
    assert site.publish(copy(original, "b.md"))["status"] == "done"
    original.write_text(original.read_text().replace(".[^1]", " in 1987.[^1]", 1))
    stopped = site.publish(original)
    assert (stopped["status"], stopped["verdict"]) == ("blocked", "RED")
