"""What is said before a post leaves, and how it is taken back."""

import json
import shutil
from pathlib import Path

import pytest

from organism.doors.cli import output
from organism.doors.cli.main import main
from tests.agents.publish.desk import PNG
from tests.conftest import EXAMPLES


def files(*folders):
    found = (file for folder in folders for file in folder.rglob("*"))
    return {f: f.read_bytes() for f in found if f.is_file() and ".brain" not in f.parts}


@pytest.fixture
def private(desk, tmp_path):
    notes = shutil.copytree(EXAMPLES / "tides", tmp_path / "notes")
    for each in notes.glob("*.md"):
        each.write_text(each.read_text().replace("public: true\n", ""))
    desk.write_from(notes=notes)


@pytest.mark.parametrize("to", ["site", "folder", "linkedin", "shelf"])
def test_a_dry_run_shows_what_would_leave_and_changes_nothing(desk, claude, gemini, to):
    desk.add("%%Hidden.%% ![Lost](lost.png)\n\n![A crab](image: a crab)")
    before = files(desk.root)
    done = desk.publish("--dry-run", to=to)
    assert (done.code, done.json["verdict"], done.json["state"]) == (0, "GREEN", None)
    preview = done.json["preview"]
    assert "best seen at low water" in preview["text"]
    assert preview["text"].strip() in done.json["message"]
    assert "Hidden" not in done.out
    assert "lost.png" in preview["left_out"][0]
    assert ("A crab" in preview["left_out"][-1]) == (to != "linkedin")
    assert (files(desk.root), claude.requests, gemini.requests) == (before, [], [])


def test_a_dry_run_asks_nothing_and_tells_what_would_stop_it(desk):
    desk.publish()
    (desk.root / "shelf" / "tide-pools").write_text("Theirs.")
    desk.add("This is dubious.")
    done = desk.publish("--dry-run")
    assert (done.code, done.json["verdict"], done.json["changed"]) == (0, "YELLOW", True)
    assert done.json["preview"]["overwrites"] == "Theirs."
    desk.add("This is forbidden.")
    red = desk.publish("--dry-run")
    assert (red.code, red.json["verdict"], red.json["preview"]) == (1, "RED", None)
    assert desk.sent() == {"tide-pools": b"Theirs."}


@pytest.mark.usefixtures("private")
def test_dropped_citations_are_told_first_with_the_choices(desk):
    done = desk.publish()
    assert done.json["preview"]["uncited"] > 0
    assert done.err.index("--public") < done.err.index("Delivering")


@pytest.mark.usefixtures("private")
def test_a_person_at_the_terminal_is_asked_about_dropped_citations(desk, monkeypatch):
    monkeypatch.setattr(output, "person_present", lambda: True)
    stopped = desk.brain("publish", desk.article, "--to", "shelf", stdin="no\n")
    assert "--public" in stopped.err
    assert (stopped.code, desk.sent()) == (1, {})


def test_what_a_target_of_0_1_0_held_is_kept(desk):
    desk.publish()
    (desk.root / "shelf" / "tide-pools").write_text("Theirs.")
    desk.article.write_text("# Tide pools\n\nAll new.\n")
    desk.publish()
    desk.answer("yes")
    kept = b"".join(files(desk.root / "published" / "shelf").values())
    assert b"Theirs." in kept
    assert b"best seen" in kept


@pytest.mark.parametrize("to", ["site", "folder", "linkedin"])
def test_withdrawing_keeps_a_copy_and_spares_other_posts(desk, tmp_path, to):
    served = desk.root / "site", desk.root / "outbox"
    pools, desk.article = desk.article, tmp_path / "other.md"
    (tmp_path / "shared.png").write_bytes(PNG)
    (tmp_path / "own.png").write_bytes(PNG + b"own")
    desk.article.write_text("# Other\n\nAnother post.\n\n![S](shared.png)\n")
    desk.publish(to=to)
    alone, desk.article = files(*served), pools
    desk.add("![S](shared.png) ![O](own.png)")
    location = desk.publish(to=to).json["location"]
    both, text = files(*served), pools.read_text()
    desk.add("This is forbidden.")
    assert desk.publish("--withdraw", "--dry-run", to=to).code == 0
    assert files(*served) == both

    done = desk.publish("--withdraw", to=to).json
    assert (done["status"], done["state"]) == ("done", "withdrawn")
    assert b"best seen" in b"".join(files(Path(done["kept"])).values())
    assert desk.brain("build").code == 0
    assert {f: data for f, data in files(*served).items() if f in both} == alone
    assert not (desk.root / "site" / "posts" / "tide-pools").exists()
    again = desk.publish("--withdraw", to=to).json
    assert (again["state"], "already withdrawn" in again["message"]) == ("withdrawn", True)
    pools.write_text(text)
    assert desk.publish(to=to).json["location"] == location


@pytest.mark.parametrize("by", ["path", "slug"])
def test_a_post_is_withdrawn_after_its_file_is_deleted(desk, by):
    page = Path(desk.publish(to="site").json["location"])
    page.write_text("Edited by hand.")
    desk.article.unlink()
    desk.article = desk.article if by == "path" else "tide-pools"
    assert desk.publish("--withdraw", to="site").code == 0
    assert not page.exists()
    assert b"Edited by hand." in files(desk.root / "published").values()


def test_withdrawing_is_gated_and_only_a_person_decides_it(desk):
    page = Path(desk.publish(to="site").json["location"])
    desk.configure('[commands.no]\nrun = "false"\ngate = true\n')
    assert desk.publish("--withdraw", to="site").json["verdict"] == "RED"
    desk.configure("")
    assert desk.publish("--withdraw", "--auto", to=None).json["checkpoint"]["name"] == "withdraw"
    assert page.exists()
    assert desk.answer("yes").json["state"] == "withdrawn"


def test_what_cannot_be_withdrawn_says_how(desk):
    assert desk.publish("--withdraw").code == 2
    desk.publish()
    assert "shelf" in desk.publish("--withdraw", to="site").json["error"]
    refused = desk.publish("--withdraw")
    assert (refused.code, [*desk.sent()]) == (1, ["tide-pools"])
    assert "remove the post at tide-pools" in refused.json["message"]
    file = Path(desk.publish(to="folder").json["location"])
    file.write_text("Mine now.")
    left = desk.publish("--withdraw", to="folder")
    assert (left.code, left.json["state"], file.read_text()) == (1, "local", "Mine now.")


def test_the_address_is_given_where_the_site_has_one(desk):
    desk.configure('[targets.site]\nurl = "https://example.org/notes"')
    address = desk.publish(to="site").json["address"]
    assert address == "https://example.org/notes/posts/tide-pools/"


def test_a_models_listing_stays_but_never_repeats_what_was_cut(desk, claude):
    desk.add("My neighbour Quill showed me.")
    claude.queue(json.dumps({"description": "Quill on pools.", "tags": ["shore", "quill"]}))
    desk.publish()
    desk.add("Wear boots.")
    assert desk.publish().json["description"] == "Quill on pools."
    desk.article.write_text(desk.article.read_text().replace(" Quill", ""))
    claude.queue(json.dumps({"description": "When to look.", "tags": ["other"]}))
    done = desk.publish().json
    assert (done["description"], done["tags"]) == ("When to look.", ["shore"])


def test_a_description_with_a_figure_of_its_own_does_not_leave(desk, claude):
    wrong = {"description": "Tide pools are best seen 45 minutes after low water.", "tags": []}
    claude.responder = lambda body: json.dumps(wrong)
    assert desk.publish().json["description"] == "Tide pools are best seen at low water."


def test_a_description_goes_once_the_article_says_the_opposite(desk, claude, meaning):
    said = "The water in tide pools is fit for drinking."
    desk.article.write_text("# Tide pools\n\nYou can safely drink the water of a tide pool.\n")
    claude.responder = lambda body: json.dumps({"description": said, "tags": []})
    assert desk.publish().json["description"] == said
    desk.article.write_text(desk.article.read_text().replace("can", "can never"))
    assert desk.publish().json["description"].startswith("You can never")


def test_a_slug_that_comes_too_late_is_reported(desk):
    desk.publish()
    desk.article.write_text(f"---\nslug: pools\n---\n{desk.article.read_text()}")
    assert "keeps its name, tide-pools" in desk.publish("--dry-run").json["message"]


def test_a_notice_is_read_once_where_both_streams_show(desk, tmp_path, monkeypatch):
    desk.add("![A crab](crab1.png)\n\n![Another](crab2.png)")
    words = ["publish", str(desk.article), "--to", "site", "--accept-yellow"]
    assert "Left out crab1.png" in desk.brain(*words).out
    with (tmp_path / "screen").open("w") as screen, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", screen)
        patch.setattr("sys.stderr", screen)
        assert main(words) == 0
    before, _, after = (tmp_path / "screen").read_text().partition("Delivered")
    assert (before.count("Left out"), "Left out" in after) == (2, False)


@pytest.mark.parametrize("mark", ["draft: true", "published: false", "Draft: yes"])
def test_a_draft_is_asked_about_where_readers_would_get_it(desk, mark):
    desk.configure('[targets.shelf]\nstate = "live"\n[targets.blog]\nkind = "site"')
    text = desk.article.read_text()
    desk.article.write_text(f"---\n{mark}\n---\n{text}")
    asked = desk.publish("--auto", to="blog").json
    assert "marked as a draft" in asked["checkpoint"]["question"]
    assert not desk.sent("blog")
    assert desk.publish(to="folder").json["verdict"] == "GREEN"
    assert [desk.publish().json["verdict"] for _ in range(2)] == ["GREEN", "YELLOW"]
    desk.article.write_text(f"---\ndraft: false\npublished: 2024-05-01\n---\n{text}")
    assert desk.publish(to="blog").json["status"] == "done"
