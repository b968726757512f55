import subprocess
import sys
from pathlib import Path

import pytest
from organism.agents.conductors.intake.contract import IntakeRequest
from organism.agents.faculties.vitals.contract import VitalsRequest

from organism import InputError, Organism, ScriptedModel

SHAPE = "class Shape(Record):\n    sides: int"


def test_a_run_is_parked_and_answered_in_the_named_workspace(shop, brain, monkeypatch, tmp_path):
    shop.asker()
    monkeypatch.setenv("BRAIN_WORKSPACE", str(tmp_path / "other"))
    parked = Organism(shop.root).run("asker")
    assert parked.checkpoint.question == "Go on?"
    assert Organism(str(shop.root)).resume(parked.run, "yes").value["origin"] == "python"
    assert Organism(shop.root).run("asker", auto=True).value["origin"] == "auto:safe"
    assert not (tmp_path / "other").exists()


def test_a_typed_request_and_a_composition_run_too(workspace):
    organism = Organism(workspace)
    assert organism.run(IntakeRequest(text="tides")).title == "Tides"
    assert organism.consult(VitalsRequest()) == organism.consult("health")


def test_a_conductor_knows_whether_it_runs_under_auto(shop):
    shop.conductor("knows", "return Out(value=ctx.auto)")
    assert [Organism(shop.root).run("knows", auto=auto).value for auto in (0, 1)] == [False, True]


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda o: o.run("intak", text="x"), "Did you mean `intake`"),
        (lambda o: o.run("intake", txet="x"), "txet"),
        (lambda o: o.run("vitals"), "is a faculty"),
        (lambda o: o.consult("intake", text="x"), "is a conductor"),
        (lambda o: o.consult("vitals", order={"target": "site"}), "only another agent"),
        (lambda o: o.resume(""), "No run was named"),
    ],
)
def test_a_mistake_raises_with_its_mend(workspace, call, told):
    with pytest.raises(InputError, match=told):
        call(Organism(workspace))


def test_a_scripted_reply_is_repaired_like_a_real_one(shop):
    body = "return Out(value=ctx.model.structured(Prompt('Count.', 'A square'), Shape).sides)"
    shop.faculty("counts", body, top=SHAPE)
    model = ScriptedModel({"sides": "many"}, {"sides": 4}, "unused")
    assert Organism(shop.root, model=model).consult("counts").value == 4
    assert model.prompts[0].user == "A square"
    assert "sides" in model.prompts[1].user
    assert [*model.replies] == ["unused"]


def test_a_script_calls_tools_and_fails_the_run_when_it_runs_out(shop):
    body = """
        tool = Tool("double", "Double it", Shape, lambda shape: str(2 * shape.sides))
        ctx.model.tools(Prompt("Use tools.", "A square"), [tool], max_steps=3)
    """
    shop.conductor("doubles", body, top=SHAPE)
    model = ScriptedModel(ScriptedModel.tool_call("double", sides=4))
    failed = Organism(shop.root, model=model).run("doubles")
    assert model.prompts[1].user == "8"
    assert (failed.status, failed.usage.calls) == ("failed", 1)
    assert "no reply for call 2" in failed.error


def test_the_scripted_model_imports_no_sdk(shop):
    shop.faculty("says", "return Out(value=ctx.model.text(Prompt('', 'Hello')))")
    program = f"""if True:
        import sys
        from organism import Organism, ScriptedModel
        print(Organism({str(shop.root)!r}, model=ScriptedModel("Hi")).consult("says").value)
        print("anthropic" in sys.modules)
    """
    out = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parents[2])
    assert out.split() == [b"Hi", b"False"]
