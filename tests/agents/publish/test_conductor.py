import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.agents.publish.desk import ARTICLE, PNG
from tests.conftest import EXAMPLES


def start(desk, *, door="command", by_person=True, events=None, **fields):
    listener = ([] if events is None else events).append
    with Brain(Workspace(desk.root), door=door, listener=listener) as brain:
        request = brain.request("publish", article=desk.article, **fields)
        return brain.start(request, by_person=by_person)


def test_a_persons_article_is_delivered_recorded_and_completed_untouched(desk):
    done = desk.publish("--strict")
    assert (done.code, done.json["verdict"], done.json["state"]) == (0, "GREEN", "draft")
    assert done.json["description"] == "Tide pools are best seen at low water."
    assert "not live" in done.json["message"]
    assert desk.article.read_text() == ARTICLE
    assert desk.publish(to="folder").code == 0
    assert desk.tasks() == ["complete"]
    assert [each["slug"] for each in desk.deliveries().values()] == ["tide-pools"] * 2


def test_one_post_through_a_new_title_and_a_move(desk):
    desk.publish()
    desk.article.write_text("# Rock pools\n\nGo at low water.\n")
    desk.publish()
    desk.article = desk.article.rename(desk.article.with_name("moved.md"))
    assert desk.publish().code == 0
    assert desk.sent() == {"tide-pools": b"Go at low water.\n"}


def test_two_articles_of_one_title_are_two_posts(desk):
    desk.publish()
    desk.article = desk.article.with_name("other.md")
    desk.article.write_text("# Tide pools\n\nAnother view.\n")
    assert desk.publish().code == 0
    assert sorted(desk.sent()) == ["tide-pools", "tide-pools-2"]


def test_red_sends_nothing_whatever_the_flags_not_even_to_the_model(desk, claude):
    desk.add("This is forbidden.")
    stopped = desk.publish("--accept-yellow", "--auto")
    assert (stopped.code, stopped.json["status"], stopped.json["verdict"]) == (1, "blocked", "RED")
    assert desk.answer("yes").code == 2
    assert not desk.sent()
    assert not claude.requests
    desk.article.write_text(ARTICLE)
    assert desk.brain("resume", stopped.json["run"], "--no-model").code == 0


def test_yellow_waits_for_a_person(desk):
    desk.add("This is dubious.")
    parked = desk.publish("--auto")
    assert (parked.code, parked.json["checkpoint"]["name"]) == (3, "yellow")
    assert "It says dubious." in parked.json["checkpoint"]["question"]
    assert desk.brain("resume", "--auto").code == 3
    assert desk.answer("no").code == 1
    assert desk.publish("--strict").code == 1
    assert start(desk, to="shelf", accept_yellow=True, by_person=False).checkpoint.name == "yellow"
    assert not desk.sent()
    assert desk.answer("yes").json["status"] == "done"
    assert desk.publish("--accept-yellow").code == 0
    assert desk.publish("--accept-yellow", "--strict").code == 1


def test_a_bare_resume_checks_a_yellow_again(desk):
    clean = desk.article.read_text()
    desk.add("This is dubious.")
    (desk.root / "shut").touch()
    assert "dubious" in desk.publish().json["checkpoint"]["question"]
    desk.article.write_text(clean)
    question = desk.brain("resume", "--json").json["checkpoint"]["question"]
    assert "shut" in question
    assert "dubious" not in question
    assert not desk.sent()
    (desk.root / "shut").unlink()
    assert desk.brain("resume", "--json").json["verdict"] == "GREEN"
    assert desk.sent()


def test_a_targets_problem_is_yellow(desk):
    (desk.root / "shut").touch()
    assert "The shelf is shut." in desk.publish().json["checkpoint"]["question"]


@pytest.mark.parametrize(("text", "name"), [("This is dubious.", "yellow"), ("Fine.", "deliver")])
def test_a_yes_does_not_cover_a_later_edit(desk, text, name):
    desk.configure('[publish]\ntarget = "shelf"')
    desk.add(text)
    desk.publish(to=None)
    desk.add("An afterthought.")
    assert desk.answer("yes").json["checkpoint"]["name"] == name
    assert not desk.sent()
    assert desk.answer("yes").code == 0


def test_only_a_person_who_names_the_target_is_not_asked(desk):
    desk.configure('[publish]\ntarget = "shelf"')
    assert desk.publish(to=None).json["checkpoint"]["name"] == "deliver"
    assert start(desk, to="shelf", by_person=False).checkpoint.name == "deliver"
    assert not desk.sent()
    assert start(desk, to_default=True).status == "done"
    assert desk.publish("--auto", to=None).code == 0


def test_auto_never_updates_what_is_live(desk):
    desk.configure('[publish]\ntarget = "shelf"\n[targets.shelf]\nstate = "live"')
    desk.publish()
    assert desk.publish("--auto", to=None).json["checkpoint"]["name"] == "live"


def test_a_delivery_under_review_keeps_its_task_active(desk):
    desk.configure('[targets.shelf]\nstate = "review"')
    desk.publish()
    desk.publish(to="folder")
    assert desk.tasks() == ["active"]


def test_an_edit_at_the_target_parks_and_a_yes_holds_for_that_edit_only(desk):
    desk.publish()
    post = desk.root / "shelf" / "tide-pools"
    post.write_text("Their first edit.")
    asked = desk.publish("--auto").json["checkpoint"]
    assert asked["name"] == "overwrite"
    assert "Their first edit." in asked["question"]
    post.write_text("Their second edit.")
    assert "Their second edit." in desk.answer("yes").json["checkpoint"]["question"]
    assert post.read_text() == "Their second edit."
    assert desk.answer("yes").code == 0
    assert "low water" in post.read_text()


def test_a_lost_reply_gives_one_post(desk, monkeypatch):
    monkeypatch.setenv("SHELF", "silent")
    assert desk.publish().code == 1
    assert desk.tasks() == ["active"]
    monkeypatch.delenv("SHELF")
    desk.article.write_text(ARTICLE.replace("# Tide", "# Rock"))
    assert desk.brain("resume").code == 0
    assert list(desk.sent()) == ["tide-pools"]


def test_killed_in_mid_delivery_then_resumed(desk):
    command = [sys.executable, "-m", "organism", "publish", desk.article, "--to", "shelf"]
    killed = subprocess.run(command, env=os.environ | {"SHELF": "kill"}, capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    (task,) = desk.root.glob("mind/active/*")
    (task / ".0123456789ab.tmp").touch()
    done = desk.brain("resume", "--json").json
    assert list(desk.sent()) == ["tide-pools"]
    left = sorted(file.name for file in Path(done["task"]).iterdir())
    assert (desk.tasks(), left) == (["complete"], ["deliveries.json", "edition.json", "task.md"])


def test_bad_usage_files_no_task(desk):
    unknown = desk.publish(to="myspace")
    assert unknown.code == 2
    assert "linkedin" in unknown.err
    assert "shelf" in unknown.err
    assert desk.publish("--folder", "out").code == 2
    desk.article.write_text("---\ntitle: a: b\n---\nText.")
    assert "not valid YAML" in desk.publish().err
    desk.article.unlink()
    assert desk.publish().code == 2
    assert not desk.tasks()


def test_a_remote_caller_chooses_no_path(desk, tmp_path):
    events, chosen = [], tmp_path / "chosen"
    done = start(desk, door="http", to="folder", folder=chosen, hint="~/Blog", events=events)
    assert done.location == "outbox/tide-pools.md"
    assert "outbox" not in done.message
    assert list(desk.sent("outbox")) == ["tide-pools.md"]
    assert not chosen.exists()
    assert [e.data["destination"] for e in events if e.type == "artifact"] == ["~/Blog"]


def test_the_model_describes_a_text_once_and_the_author_outranks_it(desk, claude):
    claude.queue(json.dumps({"description": "When to look.", "tags": ["shore"]}))
    desk.add("%%A hidden aside.%%")
    assert desk.publish().json["tags"] == ["shore"]
    desk.article.write_text(f"---\ntags: sea, rock pools\n---\n{ARTICLE}")
    again = desk.publish(to="folder").json
    assert (again["description"], again["tags"]) == ("When to look.", ["sea", "rock pools"])
    assert len(claude.requests) == 1
    assert "hidden" not in json.dumps(claude.requests)


def test_a_failing_model_does_not_stop_it(desk, claude):
    claude.responder = lambda body: "No JSON here."
    done = desk.publish()
    assert done.code == 0
    assert "by rules" in done.json["message"]


def test_private_notes_are_named_nowhere_until_they_are_made_public(desk, tmp_path):
    notes = shutil.copytree(EXAMPLES / "tides", tmp_path / "notes")
    note = notes / "spring-and-neap-tides.md"
    note.write_text(note.read_text().replace("Spring and neap tides", "Spring and neap diary"))
    for each in notes.glob("*.md"):
        each.write_text(each.read_text().replace("public: true\n", ""))
    desk.write_from(notes=notes)
    cited = desk.article.read_text()
    desk.article.write_text(cited.replace("# Spring and neap diary", "# Tides"))
    assert "diary, spring-and-neap-tides.md" in cited

    def everything():
        for target in "site", "folder", "linkedin":
            assert desk.publish(to=target).code == 0
        files = [*(desk.root / "outbox").rglob("*"), *(desk.root / "site").rglob("*")]
        sent = "".join(file.read_text(errors="ignore") for file in files if file.is_file())
        for leak in "src:", "neap-tides.md", str(tmp_path), str(desk.root):
            assert leak not in sent
        return sent

    sent = everything()
    assert "diary" not in sent
    assert "[^1]" not in sent
    assert "References" not in sent
    desk.brain("ingest", notes, "--public")
    assert "[^1]: Spring and neap diary: “The height of the tide" in everything()
    assert "[1] Spring and neap diary “The height" in desk.publish().json["message"]
    assert list(desk.root.glob("mind/complete/*/sources/*.md"))


def test_a_folder_gets_the_pictures_and_keeps_every_file_that_is_not_ours(desk, tmp_path):
    (tmp_path / "my pool.png").write_bytes(PNG)
    desk.add("![A pool](my%20pool.png)")
    out = tmp_path / "out"
    out.mkdir()
    (out / "tide-pools.md").write_text("Someone else's.")

    def deliver():
        return Path(desk.publish("--folder", out, to="folder").json["location"])

    ours = deliver()
    (picture,) = out.glob("*.png")
    assert f"![A pool]({picture.name})" in ours.read_text()
    assert picture.read_bytes() == PNG
    desk.add("More.")
    assert deliver() == ours
    assert "More." in ours.read_text()
    ours.write_text("Edited there.")
    assert deliver().name == "tide-pools-3.md"
    assert ours.read_text() == "Edited there."
    assert (out / "tide-pools.md").read_text() == "Someone else's."


def test_linkedin_fits_its_limit_and_notices_an_edit(desk, gemini):
    desk.add("![Pool](image: a pool)\n\n" + "A **wide** pool 🦀 lies here.\n\n" * 200)
    done = desk.publish(to="linkedin").json
    file = Path(done["location"])
    text = file.read_text()
    assert text.startswith("Tide pools\n\nTide pools are")
    assert text.endswith("lies here. …\n")
    assert len(text.encode("utf-16-le")) <= 6000
    assert "**" not in text
    assert "image" not in text
    assert "only its opening" in done["message"]
    assert not gemini.requests
    file.write_text("Mine.")
    assert "+Mine." in desk.publish(to="linkedin").json["checkpoint"]["question"]


@pytest.mark.parametrize("typed", ["articles/pools.md", "pools"])
def test_a_saved_article_named_from_another_folder_is_suggested(desk, monkeypatch, typed):
    saved = desk.article.rename(desk.root / "articles" / "pools.md")
    monkeypatch.chdir(desk.article.parent)
    ran = desk.brain("publish", typed, "--to", "site", "--json")
    assert ran.code == 2
    assert f"Did you mean {saved}?" in ran.json["error"]
