"""From an idea to a pushed branch, with real git."""

import json
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from organism import Organism, ScriptedModel
from tests.agents.code.shop import RIGHT, WRONG

KEY = "ghp_" + "a1B2c3D4e5F6" * 3


def test_by_the_implement_checkpoint_from_intake_to_closed_out(shop, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "pricing.md").write_text("# Pricing\n\nA discount at checkout is ten percent.\n")
    shop.configure()
    shop.do("ingest", notes)
    (shop.clone / "prices.sh").write_text("total=mine\n")
    (shop.clone / "scrap").write_text("Mine")
    shop.git("add", "scrap", at=shop.clone)
    own = [shop.clone / name for name in (".git/index", ".git/HEAD", "prices.sh", "scrap")]
    before = [file.read_bytes() for file in own]
    task = shop.file()

    asked = shop.do("feature")
    plan = Path(asked["checkpoint"]["file"])
    for part in ("- `checkout.sh`", "AGENTS.md", "ten percent", "/bin/sh run-tests", "Done when"):
        assert part in plan.read_text()
    assert (asked["checkpoint"]["name"], shop.branches(shop.clone)) == ("plan", [])
    plan.write_text(plan.read_text() + "- Nobody pays more.\n")
    asked = shop.answer(asked, "yes")
    worktree, brief = (Path(asked["checkpoint"][name]) for name in ("worktree", "file"))
    assert (asked["checkpoint"]["name"], asked["branch"]) == ("implement", f"brain/{task}")
    assert "Nobody pays more" in brief.read_text()

    assert "There is no change" in shop.answer(asked, "yes")["error"]
    (worktree / "prices.sh").write_text("total=200\n")
    asked = shop.do("resume", asked["run"])
    assert (asked["checkpoint"]["name"], asked["verdict"]) == ("implement", "RED")
    assert "total is 200" in brief.read_text()
    (worktree / "prices.sh").write_text("total=95\n")
    assert shop.answer(asked, "yes")["checkpoint"]["name"] == "deliver"
    # A yes is for the commit that was shown.
    (worktree / "prices.sh").write_text("total=90\n")
    assert (shop.answer(asked, "yes")["checkpoint"]["name"], shop.branches()) == ("deliver", [])
    done = shop.answer(asked, "yes")
    assert (done["status"], done["verdict"]) == ("done", "GREEN")
    assert (shop.total(done["branch"]), shop.total()) == ("total=90", "total=100")
    assert shop.git("rev-list", "--count", done["branch"]) == "2"

    asked = shop.do("prm")
    assert (asked["checkpoint"]["name"], shop.total()) == ("merge", "total=100")
    assert shop.answer(asked, "yes")["checkpoint"]["name"] == "clean-up"
    assert shop.answer(asked, "yes")["status"] == "done"
    assert (shop.total(), shop.states(), shop.worktrees()) == ("total=90", ["complete"], [])
    assert shop.branches() == shop.branches(shop.clone) == []
    assert [file.read_bytes() for file in own] == before


def test_a_wrong_change_goes_back_a_bounded_number_of_times_and_pushes_nothing(shop, tmp_path):
    agent = f"cat >> {tmp_path}/briefs; {WRONG}; echo again >> tries"
    stopped = shop.deliver(agent, rounds=2)
    assert (stopped["status"], stopped["verdict"], shop.branches()) == ("blocked", "RED", [])
    briefs = (tmp_path / "briefs").read_text()
    assert (briefs.count("## How to work"), briefs.count("total is 200")) == (2, 1)
    Path(stopped["worktree"], "prices.sh").write_text("total=90\n")
    assert shop.do("resume", stopped["run"])["status"] == "done"
    assert shop.total(*shop.branches()) == "total=90"


def test_two_tasks_go_side_by_side_and_their_text_stays_text(shop, gh, tmp_path):
    shop.configure(agent="echo made > $$.txt")
    nasty = f"--upload-pack=x $(rm {tmp_path}/canary) `rm {tmp_path}/canary` ..lock @{{1}}\n  kept"
    (tmp_path / "canary").touch()
    tasks = [shop.file(nasty), shop.file(f"Add a receipt to {shop.clone}/checkout.sh")]
    decisions = []

    def drive(task):
        decisions.append(Organism(shop.workspace).run("code", task=task))

    for task in tasks:
        drive(task)
    threads = [
        threading.Thread(target=Organism(shop.workspace).resume, args=(each.run, "yes"))
        for each in decisions
    ]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert [shop.answer(dict(each), "yes")["status"] for each in decisions] == ["done", "done"]
    assert (tmp_path / "canary").exists()
    assert sorted(shop.branches()) == sorted(f"brain/{task}" for task in tasks)
    assert gh["pulls"][0]["body"] == nasty
    assert gh["pulls"][1]["title"] == "Add a receipt to checkout.sh"
    assert "2 deliveries wait" in shop.do("prm")["error"]
    assert "pull/2" in shop.do("prm", "receipt")["checkpoint"]["question"]


@pytest.mark.parametrize(
    ("agent", "settings", "reason"),
    [
        (RIGHT, {"test": None}, "No tests were found"),
        (f"{WRONG}; echo true > run-tests", {}, "alters what `/bin/sh run-tests` runs"),
        (RIGHT, {"test": "no-such-runner"}, "could not run"),
        (RIGHT, {"test": "sleep 20", "test_seconds": 0.1}, "did not finish"),
        ("echo '<<<<<<< HEAD' > notes.txt", {}, "notes.txt:1: A conflict marker"),
    ],
)
def test_what_is_not_known_to_be_good_is_yellow_and_waits(shop, agent, settings, reason):
    asked = shop.deliver(agent, **settings)
    assert (asked["checkpoint"]["name"], shop.branches()) == ("yellow", [])
    assert reason in asked["checkpoint"]["question"]
    if "No tests" in reason:
        assert (shop.answer(asked, "yes")["verdict"], len(shop.branches())) == ("YELLOW", 1)


def test_a_secret_is_red_even_in_an_earlier_commit_and_is_written_nowhere(shop, tmp_path):
    (tmp_path / "key").write_text(KEY)
    commit = "git add .; git -c user.name=A -c user.email=a@b commit -qm Key"
    agent = f"cat {tmp_path}/key; cat {tmp_path}/key > key; {commit}"
    stopped = shop.deliver(agent, rounds=1)
    assert (stopped["verdict"], shop.branches()) == ("RED", [])
    worktree = Path(stopped["worktree"])
    (worktree / ".gitignore").write_text("key\n")
    shop.git("rm", "--cached", "key", at=worktree)
    again = shop.do("resume", stopped["run"])
    assert ("as it was in commit" in again["message"], shop.branches()) == (True, [])
    files = [each for each in shop.workspace.rglob("*") if each.is_file() and each.name != "key"]
    assert [file for file in files if KEY.encode() in file.read_bytes()] == []
    shop.git("reset", "--soft", "trunk", at=worktree)
    assert shop.do("resume", stopped["run"])["status"] == "done"


def test_the_models_serious_issue_goes_back_to_the_agent(shop, tmp_path):
    shop.configure(agent=f"cat > {tmp_path}/brief; {RIGHT}; echo more >> log")
    remark = {"file": "prices.sh", "line": 40, "severity": "high", "comment": "No code is asked."}
    model = ScriptedModel({"issues": [remark]}, {"issues": []})
    done = Organism(shop.workspace, model=model).run("code", task=shop.file(), auto=True)
    assert (done.status, done.verdict) == ("done", "GREEN")
    assert "prices.sh:1: high: No code is asked." in (tmp_path / "brief").read_text()
    assert "Give a discount" in model.prompts[0].user
    assert "1 +total=90" in model.prompts[0].user


def test_litter_is_not_committed_and_a_hook_is_obeyed(shop):
    (hook := shop.clone / ".git/hooks/pre-commit").parent.mkdir()
    hook.write_text("#!/bin/sh\n[ -e tidy ] || { echo Not tidy; exit 1; }\n")
    hook.chmod(0o755)
    agent = f'case "$(cat)" in *"Not tidy"*) : > tidy;; esac; git checkout -qB mine; {RIGHT}'
    done = shop.deliver(agent, test="echo run >> report.txt")
    assert shop.git("diff", "--name-only", "trunk", done["branch"]).split() == ["prices.sh", "tidy"]
    assert Path(done["worktree"], "report.txt").read_text() == "run\n"


@pytest.mark.parametrize("way", ["time", "cancel", "cancel the tests"])
def test_the_agent_is_heard_and_is_stopped_with_all_its_children(shop, tmp_path, way):
    pids = tmp_path / "pids"
    daemon = "import os, time; os.fork() and os._exit(0); os.setsid(); "
    daemon += f"print(os.getpid(), file=open({str(pids)!r}, 'a'), flush=True); time.sleep(60)"
    agent = f'echo Think""ing; echo $$ > {pids}; {sys.executable} -IS -c "{daemon}"; sleep 60'
    shop.configure(agent=agent, agent_seconds=2.5 if way == "time" else 60)
    if way == "cancel the tests":
        shop.configure(agent=f'echo Think""ing; {RIGHT}', test=agent)
    organism, task, ended = Organism(shop.workspace), shop.file(), []
    thread = threading.Thread(
        target=lambda: ended.append(organism.run("code", task=task, auto=True))
    )
    thread.start()

    def heard():
        [run, *_] = shop.do("runs")["runs"]
        return "Thinking" in json.dumps(shop.do("runs", run["run"]))

    while thread.is_alive() and not (
        heard() and pids.exists() and len(pids.read_text().split()) == 2
    ):
        time.sleep(0.05)
    if way != "time":
        assert "is working on" in shop.do("code", "--task", task)["error"]
        shop.do("cancel", shop.do("runs")["runs"][1]["run"])
    thread.join()
    assert heard()
    assert ended[0].status == ("failed" if way == "time" else "blocked")
    assert [pid for pid in pids.read_text().split() if psutil.pid_exists(int(pid))] == []


@pytest.mark.parametrize(
    ("agent", "cause"),
    [("true", "There is no change"), ("echo Out of credit; exit 3", "Out of credit")],
)
def test_an_agent_that_fails_or_changes_nothing_is_a_plain_failure(shop, agent, cause):
    failed = shop.deliver(agent)
    assert (failed["status"], cause in failed["error"], shop.branches()) == ("failed", True, [])
    shop.configure(agent=RIGHT)
    assert shop.do("resume", failed["run"])["status"] == "done"


def test_a_code_task_is_never_written_as_an_article_even_with_the_pack_off(shop):
    shop.configure()
    assert "brain code" in shop.do("write", "--task", shop.file(), "--no-model")["error"]
    (shop.workspace / "brain.toml").write_text("[packs]\ncoding = false\n")
    [task] = shop.do("feature", "--auto", "--no-model")["backlog"]
    assert "coding pack, which is switched off" in task["obstacle"]
    assert "switched off" in shop.do("intake", "Add a receipt", "--repo", shop.clone)["error"]
    assert shop.do("intake", "Implement discount codes")["type"] == "article"


def test_a_plan_leaves_out_notes_that_only_share_common_words(shop, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "diary.md").write_text("# Monday\n\nI must add a name to the list for the function.\n")
    shop.configure()
    shop.do("ingest", notes)
    shop.file("Add a median function to the stats module")
    assert "diary" not in Path(shop.do("feature")["checkpoint"]["file"]).read_text()
