import subprocess
from pathlib import Path

import pytest

SHAPE = "from pydantic import BaseModel\nclass Grade(BaseModel):\n    mark: int\n    why: str = ''"
SAY = "ctx.model.text(Prompt('Be brief.', 'Say it.', label='draft'))"


@pytest.fixture(autouse=True)
def _host(monkeypatch):
    monkeypatch.setenv("BRAIN_MODEL", "host")


def reply(brain, parked, content, *flags):
    assert parked["checkpoint"]["name"] == "compose"
    data = content if isinstance(content, bytes) else content.encode()
    Path(parked["checkpoint"]["file"]).write_bytes(data)
    return brain("resume", "--json", *flags).json


def test_each_call_parks_with_its_whole_prompt_and_is_replayed(brain, shop, monkeypatch):
    body = f"""
        first = {SAY}
        prompt = Prompt("Be fair.", first, examples=[("Easy one", "Full marks")])
        return Out(value=[first, ctx.model.structured(prompt, Grade).mark])
    """
    shop.conductor("job", body, top=SHAPE)
    ran = brain("job", "--auto")
    monkeypatch.delenv("BRAIN_MODEL")
    parked = brain("resume", "--json").json
    checkpoint = parked["checkpoint"]
    assert (ran.code, checkpoint["waits"]) == (3, False)
    assert checkpoint["file"] in ran.out
    assert checkpoint["prompt"] in ran.out
    assert "--answer" not in ran.out
    assert "not been written" in checkpoint["question"]
    assert "parked at compose" in brain("runs").out
    parked = reply(brain, parked, "One.\n")
    page = Path(parked["checkpoint"]["prompt"]).read_text()
    for part in ("Be fair.", "Easy one", "Full marks", "One.", '"mark"'):
        assert part in page
    done = reply(brain, parked, '{"mark": 4}')
    assert (done["value"], done["usage"]["calls"]) == (["One.", 4], 2)
    assert not list((shop.root / ".brain/compose").iterdir())


def test_its_files_stay_out_of_git(brain, shop):
    shop.conductor("job", SAY)
    file = brain("job", "--json").json["checkpoint"]["prompt"]
    (shop.root / ".gitignore").unlink()
    subprocess.run(["git", "init", "-q"], cwd=shop.root, check=True)
    assert subprocess.run(["git", "check-ignore", "-q", file], cwd=shop.root).returncode == 0


def test_a_bad_reply_parks_again_as_often_as_it_takes(brain, shop):
    call = "ctx.model.structured(Prompt('', 'Grade.'), Grade)"
    shop.conductor("job", f"return Out(value={call}.mark)", top=SHAPE)
    parked = brain("job", "--json").json
    bad = {"": "empty", "Fine": "no JSON", '{"mark": ': "broken", '{"mark": "x"}': "mark"}
    for text, problem in bad.items():
        parked = reply(brain, parked, text)
        assert problem in parked["checkpoint"]["question"]
        assert Path(parked["checkpoint"]["file"]).read_text() == text
    assert brain("resume", "--answer", "yes").code == 2
    assert reply(brain, parked, '```json\n{"mark": 2}\n```')["value"] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_reply_may_be_fenced_and_in_any_common_encoding(brain, shop, encoding):
    shop.conductor("job", f"return Out(value={SAY})")
    saved = "```markdown\r\nA café.\r\n```\r\n".encode(encoding)
    assert reply(brain, brain("job", "--json").json, saved)["value"] == "A café."


def test_code_at_both_ends_of_a_reply_keeps_its_fences(brain, shop):
    shop.conductor("job", f"return Out(value={SAY})")
    text = "```\na\n```\nThen:\n```\nb\n```"
    assert reply(brain, brain("job", "--json").json, text)["value"] == text


def test_a_reply_to_an_earlier_prompt_is_not_taken(brain, shop, monkeypatch):
    shop.conductor("job", "return Out(value=ctx.model.text(Prompt('', os.environ['TOPIC'])))")
    monkeypatch.setenv("TOPIC", "Cats")
    first = brain("job", "--json").json
    monkeypatch.setenv("TOPIC", "Dogs")
    second = reply(brain, first, "Miaow.")
    assert "has changed" in second["checkpoint"]["question"]
    assert reply(brain, second, "Woof.")["value"] == "Woof."


def test_a_reply_neither_loses_an_answer_nor_gives_one(brain, shop):
    then = f"""
        if ctx.answer.text == "yes":
            return Out()
        ctx.report(Out(value=[{SAY}, ctx.answer.text]))
        return Ask(Checkpoint(name="draft", question="Good?"), then, request)
    """
    ask = "return Ask(Checkpoint(name='turn', question='Well?', options=[]), then, request)"
    shop.conductor("job", ask, then=then)
    brain("job")
    parked = reply(brain, brain("resume", "--answer", "Mine", "--json").json, "yes")
    assert (parked["checkpoint"]["name"], parked["value"]) == ("draft", ["yes", "Mine"])


def test_parking_passes_through_a_faculty_that_catches_everything(brain, shop):
    body = f"""
        try:
            return Out(value={SAY} if ctx.model.available else "rules")
        except Exception:
            return Out(value="swallowed")
    """
    shop.faculty("judge", body)
    top = "from ...faculties.judge import contract as judge"
    body = "return Out(value=ctx.consult(judge.In()).value)"
    shop.conductor("job", body, top=top, consults=["judge"])
    assert brain("judge", "--json").json["value"] == "rules"
    assert reply(brain, brain("job", "--json").json, "Sound.")["value"] == "Sound."


@pytest.mark.parametrize("go_on", [False, True])
def test_a_child_composes_and_then_its_parent(brain, shop, go_on):
    shop.conductor("child", f"return Out(value={SAY})")
    shop.conductor(
        "job",
        f"return HandOff(child.In(), then, request, go_on={go_on})",
        then=f"return Out(value=[ctx.handed_back(child.Out).value, {SAY}])",
        top="from ..child import contract as child",
        hands_off=["child"],
    )
    parked = reply(brain, brain("job", "--json").json, "Child.")
    assert reply(brain, parked, "Parent.")["value"] == ["Child.", "Parent."]


def test_the_host_calls_no_tools(brain, shop):
    body = "assert not ctx.model.calls_tools\nctx.model.tools(Prompt('', 'Go.'), [], max_steps=1)"
    shop.conductor("job", body)
    ran = brain("job")
    assert ran.code == 2
    assert "calls_tools" in ran.err


def test_a_missing_key_names_both_keyless_ways(brain, shop, monkeypatch):
    monkeypatch.delenv("BRAIN_MODEL")
    shop.conductor("job", SAY)
    told = brain("job").err
    assert all(way in told for way in ("ANTHROPIC_API_KEY", "--no-model", "BRAIN_MODEL=host"))
