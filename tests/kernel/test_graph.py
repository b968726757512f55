import pytest

RULES = [
    ("conductor", {"hands_off": ["bad"]}, "no-cycle"),
    ("conductor", {"consults": ["retreival"]}, "no-unknown-name"),
    ("conductor", {"organs": ["liver"]}, "no-unknown-name"),
    ("conductor", {"consults": ["ingest"]}, "no-conductor-consulted"),
    ("conductor", {"hands_off": ["vitals"]}, "hand-off-to-conductors"),
    ("conductor", {"organs": ["heart"]}, "only-vitals-reads-heart"),
    ("faculty", {"consults": ["vitals"]}, "faculty-is-a-sink"),
    ("faculty", {"hands_off": ["ingest"]}, "faculty-is-a-sink"),
    ("faculty", {"organs": ["heart"]}, "only-vitals-reads-heart"),
    ("faculty", {"organs": ["hands"]}, "no-faculty-holds-hands"),
]
OTHERS = """
from ...faculties.seer.contract import In as Seer
from ...conductors.doer.contract import In as Doer
"""


@pytest.mark.parametrize(("tier", "entry", "rule"), RULES)
def test_a_broken_rule_fails_check_and_stops_the_agent_before_it_runs(
    brain, shop, tier, entry, rule
):
    getattr(shop, tier)("bad", "print('it ran')", **entry)
    checked = brain("check", "--json")
    assert checked.code == 2
    assert [(p["agent"], p["rule"]) for p in checked.json["problems"]] == [("bad", rule)]
    ran = brain("bad")
    assert ran.code == 2
    assert ran.err.startswith("bad ")
    assert rule in ran.err
    assert "it ran" not in ran.out + ran.err
    assert not (shop.root / ".brain").exists()


def test_a_cycle_stops_whoever_can_reach_it_and_nobody_else(brain, shop):
    shop.conductor("a", hands_off=["b"])
    shop.conductor("b", hands_off=["a"])
    shop.conductor("above", hands_off=["a"])
    shop.conductor("apart")
    assert "a -> b -> a" in brain("above").err
    assert brain("apart").code == 0


@pytest.mark.parametrize(
    ("tier", "body", "rule"),
    [
        ("conductor", "ctx.consult(Seer())", "declared-only"),
        ("conductor", "return HandOff(Doer(), then, request)", "declared-only"),
        ("conductor", "ctx.consult(Doer())", "no-conductor-consulted"),
        ("conductor", "return HandOff(Seer(), then, request)", "hand-off-to-conductors"),
        ("conductor", "ctx.mind", "declared-only"),
        ("conductor", "ctx.hands", "declared-only"),
        ("conductor", "ctx.heart", "only-vitals-reads-heart"),
        ("conductor", "return 3", "typed-contract"),
        ("conductor", "return Next(lambda state, ctx: Out(), request)", "typed-contract"),
        ("faculty", "ctx.consult(Seer())", "faculty-is-a-sink"),
        ("faculty", "ctx.memory", "declared-only"),
        ("faculty", "ctx.heart", "only-vitals-reads-heart"),
        ("faculty", "ctx.hands", "no-faculty-holds-hands"),
        ("faculty", "return 3", "typed-contract"),
    ],
)
def test_a_call_that_the_registry_hides_is_refused_when_made(brain, shop, tier, body, rule):
    shop.faculty("seer")
    shop.conductor("doer")
    getattr(shop, tier)("bad", body, top=OTHERS)
    assert brain("check").code == 0
    ran = brain("bad", "--json")
    assert ran.code == 2
    assert ran.json["error"].startswith("bad")
    assert f"[rule: {rule}]" in ran.json["error"]


def test_a_user_conductor_consults_a_built_in_faculty_before_and_after_ingesting(
    brain, shop, tmp_path
):
    (tmp_path / "tides.md").write_text("# Tides\n\nSpring tides follow the new moon.\n")
    body = f"""
        try:
            ctx.consult(RetrievalRequest(query="spring tides"))
        except InputError:
            pass
        ctx.memory.ingest([Path({str(tmp_path)!r})])
        return Out(value=len(ctx.consult(RetrievalRequest(query="spring tides")).passages))
    """
    top = "from ...faculties.retrieval.contract import RetrievalRequest"
    shop.conductor("mine", body, top=top, consults=["retrieval"], organs=["memory"])
    assert brain("mine", "--json").json["value"] == 1


def test_importing_an_undeclared_contract_says_to_declare_it(brain, shop):
    shop.conductor("mine", top="from ...faculties.vitals.contract import VitalsRequest")
    assert "`consults`" in brain("mine").err
