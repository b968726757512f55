"""A workspace's conductor holds Hands, and still nothing leaves except through the gate."""

from textwrap import dedent

import pytest

from tests.agents.publish.desk import PNG, Desk

TOP = """
import copy
from organism.organs.hands.protocol import Clearance
from organism.order import Cargo
from organism.workspace import Workspace
ARTICLE = Path({article!r})
ORDER = Order(target="shelf", article=ARTICLE)
EDITION = Edition(id="t", slug="s", date="2020-01-01T00:00:00Z")
KEPT = []
"""


@pytest.fixture
def desk(shop, brain, tmp_path):
    return Desk(shop, brain, tmp_path)


@pytest.fixture
def attempt(desk, shop, brain):
    def run(code, consults=("vitals",), then="pass"):
        body = f"{dedent(code).strip()}\nctx.hands.deliver(cleared, EDITION)\nreturn Out()"
        top = TOP.format(article=str(desk.article))
        shop.conductor("rash", body, top=top, then=then, organs=["hands"], consults=consults)
        return brain("rash")

    return run


def test_a_cleared_order_is_delivered(desk, attempt):
    assert attempt("cleared = ctx.gate(ORDER).clearance").code == 0
    assert list(desk.sent()) == ["s"]


@pytest.mark.parametrize(
    "code",
    [
        "cleared = None",
        "cleared = True",
        "cleared = Clearance(Cargo.load(ORDER, Workspace.find()))",
        "cleared = copy.copy(ctx.gate(ORDER).clearance)",
        "cleared = ctx.gate(Order(action='build', target='site')).clearance",
        "ARTICLE.write_text('It is forbidden.'); cleared = ctx.gate(ORDER).clearance",
        "ARTICLE.write_text('It is dubious.'); cleared = ctx.gate(ORDER).clearance",
    ],
)
def test_nothing_leaves_without_the_gates_own_clearance(desk, attempt, code):
    refused = attempt(code)
    assert refused.code == 2
    assert "gate-before-effect" in refused.err
    assert not desk.sent()


def test_the_gate_needs_vitals_declared(desk, attempt):
    assert "declared-only" in attempt("cleared = ctx.gate(ORDER).clearance", consults=[]).err
    assert not desk.sent()


def test_a_clearance_is_good_once(attempt):
    twice = attempt("cleared = ctx.gate(ORDER).clearance; ctx.hands.deliver(cleared, EDITION)")
    assert "gate-before-effect" in twice.err


def test_a_clearance_ends_with_its_stage(desk, attempt):
    code = "KEPT.append(ctx.gate(ORDER).clearance); return Next(then, request)"
    assert "gate-before-effect" in attempt(code, then="ctx.hands.deliver(KEPT[0], EDITION)").err
    assert not desk.sent()


@pytest.mark.parametrize(
    "edit",
    [
        "ARTICLE.write_text('Other words.')",
        "ARTICLE.with_name('a.png').write_bytes(b'GIF89a')",
        "cleared.cargo.order.tags.append('late')",
        "Workspace.find().settings_file.write_text('[targets.shelf]\\nstate = \"live\"')",
    ],
)
def test_an_edit_after_the_verdict_voids_it(desk, attempt, edit):
    desk.article.with_name("a.png").write_bytes(PNG)
    desk.add("![A pool](a.png)")
    assert "void" in attempt(f"cleared = ctx.gate(ORDER).clearance; {edit}").err
    assert not desk.sent()
