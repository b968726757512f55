import json
from pathlib import Path

import pytest

from organism import BrainError, Edition, Order, Receipt
from organism.errors import RuleError
from organism.kernel.brain import Brain
from organism.workspace import Workspace

PATH = "content/posts/tides/index.md"


@pytest.fixture
def publish(brain, blog, workspace):
    brain("init", workspace)
    table = f"[targets.git]\nrepository = {json.dumps(str(blog.clone))}\n"
    (workspace / "brain.toml").write_text(table)

    def run(title="Tides", *flags):
        article = workspace / "articles" / f"{title.lower()}.md"
        article.write_text(f"# {title}\n\nThe moon pulls on the sea.\n")
        done = brain("publish", article, "--to", "git", *flags, "--json")
        assert (done.code, done.json.get("state")) == (0, "review"), done.out
        return article

    return run


@pytest.fixture
def answer(brain):
    return lambda text: brain("resume", "--answer", text, "--json").json


def tasks(workspace):
    return [file.parts[-3] for file in workspace.glob("mind/*/*/task.md")]


def merged(blog):
    return PATH in blog.git("ls-tree", "-r", "--name-only", "trunk")


def test_it_stops_at_each_step_that_fails_and_resumes_there(
    brain, gh, blog, publish, answer, workspace
):
    publish("Tides", "--issue", 7)
    gh.set(checks={"build": "fail", "links": "pending"})
    failed = brain("prm", "--json")
    assert (failed.code, failed.json["status"]) == (1, "blocked")
    assert "Checks failed" in failed.json["message"]

    def resume():
        return brain("resume", failed.json["run"], "--json").json

    gh.set(checks={"build": "pass", "links": "pending"}, old=True)
    assert "still pending" in resume()["message"]
    gh.set(checks={"build": "pass", "links": "skipping"}, old=False)
    head = blog.git("rev-parse", *blog.branches())
    assert head[:12] in resume()["checkpoint"]["question"]
    assert resume()["checkpoint"]["name"] == "merge"

    gh.set(queue=True)
    assert "has not happened yet" in answer("yes")["error"]
    assert (merged(blog), gh["closed"], gh["pinned"]) == (False, {}, head)
    gh.set(queue=False, lose="pr merge")
    assert "error connecting" in resume()["error"]
    gh.set(fail="issue close")
    assert "502" in resume()["error"]
    assert (merged(blog), tasks(workspace)) == (True, ["active"])
    gh.set(fail=None)
    assert resume()["checkpoint"]["name"] == "clean-up"
    assert (list(gh["closed"]), tasks(workspace)) == (["7"], ["complete"])
    done = answer("yes")
    assert (done["status"], done["state"]) == ("done", "draft")
    assert "live" not in done["message"]
    assert "draft: true" in blog.read("trunk")
    assert blog.git("rev-list", "--count", "trunk") == "2"
    assert (blog.branches(), blog.worktrees()) == ([], [])
    assert len(blog.git("worktree", "list", at=blog.clone).splitlines()) == 1


def test_a_yes_holds_only_for_the_commit_shown_and_auto_never_gives_one(
    brain, gh, blog, publish, answer, workspace
):
    publish()
    [task] = workspace.glob("mind/*/*/task.md")
    lines = [line for line in task.read_text().splitlines() if not line.startswith("Autonomy")]
    task.write_text("\n".join(lines).replace("Type:", "Autonomy: safe\nType:"))
    assert brain("prm", "--auto", "--json").json["checkpoint"]["name"] == "merge"
    blog.push(*blog.branches(), {"slipped-in.html": "Unseen"})
    assert "slipped-in.html" in answer("live")["checkpoint"]["question"]
    assert not merged(blog)
    assert "draft: true" in blog.read(*blog.branches())
    done = answer("live")
    assert (done["status"], done["state"], blog.branches()) == ("done", "live", [])
    assert "draft: false" in blog.read("trunk")


def test_without_gh_no_checks_is_yellow_and_git_merges(brain, blog, publish, answer, workspace):
    article = publish("Tides", "--issue", 7)
    publish("Waves")
    several = brain("prm")
    assert (several.code, "tides.md" in several.err, "waves.md" in several.err) == (2, True, True)
    asked = brain("prm", article, "--json").json
    assert (asked["verdict"], asked["checkpoint"]["name"]) == ("YELLOW", "yellow")
    assert "Issue #7 is left for you to close" in answer("yes")["checkpoint"]["question"]
    assert (answer("no")["status"], merged(blog)) == ("blocked", False)

    blog.push("trunk", {"meanwhile.md": "Another change"})
    brain("prm", article, "--accept-yellow")
    assert "could not be closed without gh" in answer("yes")["checkpoint"]["question"]
    assert (merged(blog), sorted(tasks(workspace))) == (True, ["active", "complete"])
    [worktree] = [each for each in blog.worktrees() if "tides" in each.name]
    (worktree / "idea.md").write_text("Typed here")
    assert "edits of yours" in answer("yes")["message"]
    assert (worktree / "idea.md").exists()
    assert "No delivery" in brain("prm", article).err


def test_a_conflict_or_a_moved_branch_merges_nothing(blog, post):
    receipt = blog.target().deliver(post(), None)
    blog.push("trunk", {PATH: "Someone else's"})
    with pytest.raises(BrainError, match="changed since"):
        blog.target().merge(receipt, "0" * 40)
    with pytest.raises(BrainError, match="does not merge cleanly"):
        blog.target().merge(receipt, receipt.memo["head"])
    assert (blog.read("trunk"), len(blog.worktrees())) == ("Someone else's", 1)


def test_hands_merge_nothing_without_a_clearance_and_clear_up_only_after_a_merge(
    publish, workspace
):
    hands = Brain(Workspace(workspace)).organs.hands
    proposal = hands.proposal(Order(action="merge", target="git"), Receipt(location="a branch"))
    for effect in (proposal.merge, proposal.clear_draft):
        with pytest.raises(RuleError, match="gate-before-effect"):
            effect(None, "0" * 40)
    for effect in (proposal.close_issue, proposal.clean_up):
        with pytest.raises(BrainError, match="has not been merged"):
            effect()


def test_clearing_the_flag_twice_makes_one_commit_and_a_merge_twice_one_merge(blog, post):
    receipt = blog.target().deliver(post(body="draft: true\n"), None)
    shown = receipt.memo["head"]
    head = blog.target().clear_draft(receipt, shown)
    assert blog.target().clear_draft(receipt, shown) == head != shown
    assert [blog.target().merge(receipt, head).state for _ in range(2)] == ["live", "live"]
    assert blog.git("rev-list", "--count", "trunk") == "4"
    assert blog.read("trunk").endswith("draft: false\n---\n\ndraft: true")


def test_the_gate_asks_once_for_a_yellow_and_stops_a_red_after_the_yes(
    brain, blog, publish, answer, workspace
):
    publish()
    with (workspace / "brain.toml").open("a") as settings:
        settings.write(
            '[commands.slow]\nrun = "/bin/sleep 9"\ngate = true\ntimeout_seconds = 0.05\n'
        )
    question = brain("prm", "--json").json["checkpoint"]["question"]
    assert ("slow" in question, "No check has run" in question) == (True, True)
    assert answer("yes")["checkpoint"]["name"] == "merge"
    with (workspace / "brain.toml").open("a") as settings:
        settings.write('[commands.links]\nrun = "exit 1"\ngate = true\n')
    stopped = answer("yes")
    assert (stopped["status"], stopped["verdict"], merged(blog)) == ("blocked", "RED", False)


def test_withdrawing_before_the_merge_removes_the_branch_and_keeps_its_commits(
    brain, blog, publish
):
    article = publish()
    blog.push(*blog.branches(), {"theirs.md": "A colleague's addition."})
    done = brain("publish", article, "--to", "git", "--withdraw", "--json").json
    assert (done["state"], blog.branches(), blog.worktrees()) == ("withdrawn", [], [])
    (patch,) = Path(done["kept"]).rglob("*.patch")
    assert "A colleague's addition." in patch.read_text()
    assert brain("prm").code == 2
    publish()


def test_withdrawing_a_merged_post_is_proposed_and_merged_though_its_article_is_gone(
    brain, gh, blog, publish, answer
):
    article = publish()
    brain("prm", "--auto")
    answer("live")
    article.unlink()
    proposed = brain("publish", article, "--to", "git", "--withdraw", "--json").json
    assert (proposed["state"], merged(blog)) == ("review", True)
    assert "The moon pulls" in (Path(proposed["kept"]) / PATH).read_text()
    assert "takes the post down" in brain("prm", "--auto", "--json").json["checkpoint"]["question"]
    assert (answer("yes")["state"], merged(blog)) == ("withdrawn", False)


def test_withdrawing_spares_a_namesake_that_was_never_replaced(blog, post):
    blog.push("trunk", {PATH: "---\ntitle: Theirs\n---\nTheirs."})
    receipt = blog.target().deliver(post(), blog.target().deliver(post(body="First."), None))
    edition = Edition(id="task-1", slug="tides", date=post().date)
    assert blog.target().withdraw(edition, receipt).state == "withdrawn"
    assert (blog.branches(), merged(blog)) == ([], True)
