"""The pack uses what any pack could, and the board shows its work."""

import pytest
from fastapi.testclient import TestClient

from organism.doors.http import app
from organism.doors.http.service import Service
from organism.workspace import Workspace
from tests.kernel.workshop import Workshop

WORK = """
[work.recipe]
driver = "cook"
closer = "cook"
source = "oven"
receipt = "tasted"
"""
COOK = """
    folder = ctx.mind.move(request.task, "complete" if request.close else "active").folder
    (folder / "tasted").touch()
    return Out(message="Served" if request.close else "Cooked")
"""


def test_a_workspaces_work_type_is_driven_and_closed_by_its_own_conductor(brain, workspace):
    own = Workshop(workspace)
    own.register(WORK)
    own.conductor("cook", COOK, fields="task: str; close: bool = False", organs=["mind"])
    # A name that the coding pack has taken since, in the other tier.
    own.conductor("review")
    (task := workspace / "mind/draft/bread").mkdir(parents=True)
    (task / "task.md").write_text("# Bread\n\nType: recipe\nOven: gas\n")
    checked = brain("check")
    assert (checked.code, "applies_to" in checked.out) == (0, False)
    assert "From:  its oven" in brain("feature").out
    assert "Cooked" in brain("resume", "--answer", "yes").out
    assert "Served" in brain("prm").out
    assert (workspace / "mind/complete/bread").is_dir()


@pytest.mark.parametrize("name", ["code", "review"])
@pytest.mark.parametrize("kind", ["faculty", "conductor", "composition"])
def test_an_own_verb_of_the_same_name_works_and_gets_no_code_task(shop, brain, name, kind):
    task, own = shop.file(), Workshop(shop.workspace)
    mine = "return Out(value='mine')"
    if kind == "composition":
        own.faculty("other", mine)
        own.register(f'[compositions.{name}]\nverb = "other"\nsummary = "Mine"')
    elif kind == "faculty":
        own.faculty(name, mine)
    else:
        own.conductor(name, mine, hands_off=["feature"])  # No cycle, though feature drives code.
    assert brain(name, "--json").json["value"] == "mine"
    checked, rename = brain("check"), f"rename your own `{name}`"
    assert (checked.code, rename in checked.out) == (0, True)
    assert rename in brain("feature", "--auto").out
    assert rename in brain("prm", task).err
    assert name == "code" or rename in brain("code", "--task", task).err
    assert (shop.states(), shop.worktrees()) == (["draft"], [])


def test_the_board_shows_the_plan_the_diff_the_tests_and_the_review(shop):
    shop.deliver("echo '<script>' > page.html", "--type", "docs")
    served = app.build(Service(Workspace(shop.workspace), "none"), "key", "127.0.0.1")
    client = TestClient(served, "http://127.0.0.1", headers={"X-API-Key": "key"})
    page = client.get(f"/board/tasks/{shop.task}").text
    for part in ("Done when", "+&lt;script&gt;", "total is 100", "only rules", "Merge it"):
        assert part in page
    assert "No draft yet" not in page
