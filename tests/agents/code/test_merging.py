"""`brain prm` for a code task: with a forge, a plain remote, and none."""

import shlex
from pathlib import Path

from tests.agents.code.shop import RIGHT


def test_with_a_forge_it_waits_for_checks_and_only_a_person_merges(shop, gh):
    shop.configure(agent=RIGHT)
    shop.file("Give a discount at checkout, which fixes #7")
    done = shop.do("feature", "--auto")
    [pull] = gh["pulls"]
    assert (done["pull_request"], done["branch"]) == (pull["url"], pull["head"])
    assert "Closes #7" in pull["body"]

    gh.set(checks={"build": "fail"})
    asked = shop.do("prm", "--auto")
    assert (asked["status"], asked["verdict"]) == ("blocked", "RED")
    gh.set(checks={"build": "pending"})
    waiting = shop.do("resume", asked["run"])
    assert (waiting["status"], "pending" in waiting["checkpoint"]["question"]) == ("parked", True)
    gh.set(checks={"build": "pass"})
    assert "Issue #7 will be closed" in shop.do("resume", asked["run"])["checkpoint"]["question"]

    gh.set(checks={"build": "fail"})  # after the question, before the yes
    assert (shop.answer(asked, "yes")["status"], shop.total()) == ("blocked", "total=100")
    gh.set(checks={"build": "pass"}, queue=True)
    assert "queue" in shop.do("resume", asked["run"])["checkpoint"]["question"]
    assert (gh["pinned"], gh["closed"]) == (shop.git("rev-parse", pull["head"]), {})
    gh.set(checks={"build": "pass", "queue": "pass"}, queue=False, lose="pr merge")
    assert "error connecting" in shop.do("resume", asked["run"])["error"]
    assert shop.do("resume", asked["run"])["status"] == "done"
    assert (shop.total(), shop.git("rev-list", "--count", "trunk")) == ("total=90", "2")
    assert ([*gh["closed"]], shop.states(), shop.worktrees()) == (["7"], ["complete"], [])
    assert shop.branches() == shop.branches(shop.clone) == []


def test_with_no_forge_it_does_not_promise_to_close_the_issue(shop):
    shop.deliver()
    assert "#4 is left for you to close" in shop.do("prm", "--issue", 4)["checkpoint"]["question"]


def test_new_commits_stop_it_until_they_have_passed_the_gate(shop, gh):
    branch = shop.deliver()["branch"]
    asked = shop.do("prm", shop.task)
    shop.push(branch, {"slipped-in.sh": "true\n"})
    stopped = shop.answer(asked, "yes")
    assert ("has new commits" in stopped["message"], shop.total()) == (True, "total=100")
    assert shop.do("code", "--task", shop.task, "--auto")["status"] == "done"
    asked = shop.do("resume", asked["run"])
    assert ("slipped-in.sh" in asked["checkpoint"]["question"], len(gh["pulls"])) == (True, 1)


def test_a_base_that_has_moved_is_tested_again_even_after_the_yes(shop):
    shop.deliver()
    asked = shop.do("prm")
    shop.push("trunk", {"tests/exact.sh": '. ./prices.sh\n[ "$total" = 100 ]\n'})
    stopped = shop.answer(asked, "yes")
    assert (stopped["verdict"], shop.total()) == ("RED", "total=100")
    assert "once the base is merged in" in stopped["message"]
    shop.push("trunk", {"tests/exact.sh": "true\n"})
    assert shop.do("resume", asked["run"])["checkpoint"]["name"] == "clean-up"
    assert (shop.total(), shop.git("show", "trunk:tests/exact.sh")) == ("total=90", "true")


def test_a_conflict_names_its_mend_and_unmerged_work_is_kept(shop):
    worktree = Path(shop.deliver()["worktree"])
    shop.push("trunk", {"prices.sh": "total=99\n"})
    stopped = shop.do("prm")
    assert (stopped["status"], "conflicts in prices.sh" in stopped["message"]) == ("blocked", True)
    shop.git("rebase", "-X", "theirs", shop.git("rev-parse", "trunk"), at=worktree)
    assert shop.do("code", "--task", shop.task, "--auto")["status"] == "done"
    asked = shop.answer(shop.do("prm"), "yes")
    shop.commit(worktree, {"later.sh": "true\n"})
    said = shop.answer(asked, "yes")["message"]
    assert ("Kept the worktree" in said, "Kept the branch" in said) == (True, True)
    assert (shop.total(), shop.branches(), (worktree / "later.sh").exists()) == (
        "total=90",
        [],
        True,
    )


def test_with_no_remote_the_branch_is_the_delivery(shop):
    shop.git("remote", "remove", "origin", at=shop.clone)
    done = shop.deliver()
    assert [done["location"]] == shop.branches(shop.clone)
    (shop.clone / "AGENTS.md").write_text("Mine")
    stopped = shop.do("prm")
    assert "never touched" in stopped["message"]
    shop.git("checkout", "-b", "other", at=shop.clone)
    shop.answer(shop.do("resume", stopped["run"]), "yes")
    assert shop.git("show", "trunk:prices.sh", at=shop.clone) == "total=90"
    assert (shop.clone / "prices.sh").read_text() == "total=100\n"
    assert (shop.clone / "AGENTS.md").read_text() == "Mine"


def test_with_no_remote_only_the_person_moves_their_checkout(shop):
    shop.git("remote", "remove", "origin", at=shop.clone)
    shop.deliver()
    stopped = shop.do("prm")
    assert stopped["status"] == "blocked"
    assert (shop.clone / "prices.sh").read_text() == "total=100\n"
    shop.git(*shlex.split(stopped["message"].split("`")[1])[1:])
    shop.answer(shop.do("resume", stopped["run"]), "yes")
    assert (shop.clone / "prices.sh").read_text() == "total=90\n"
    assert (shop.states(), shop.worktrees(), shop.branches(shop.clone)) == (["complete"], [], [])


def test_further_instructions_update_the_same_pull_request(shop, gh):
    shop.deliver()
    shop.configure(agent='case "$(cat)" in *"Round it"*) echo total=80 > prices.sh;; esac')
    done = shop.do("code", "--task", shop.task, "--instructions", "Round it", "--auto")
    assert (shop.total(done["branch"]), len(gh["pulls"])) == ("total=80", 1)
    assert shop.git("rev-list", "--count", done["branch"]) == "3"
