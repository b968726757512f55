import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from jsonschema import validate
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

from organism.doors.mcp.server import build
from organism.doors.worker import Worker
from organism.workspace import Workspace
from tests.conftest import EXAMPLES

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def connect(shop):
    """The SDK's client, in this process. `answers` are what the person does with each form."""

    @asynccontextmanager
    async def open_(answers=None, model="none", mode="auto"):
        async def person(context, form):
            open_.forms.append(form.message)
            if (answer := answers.pop(0)) is None:
                return ElicitResult(action="cancel")
            return ElicitResult(action="accept", content={"answer": answer})

        server = build(Worker(Workspace(shop.root), "mcp", model))
        callback = None if answers is None else person
        async with Client(server, mode=mode, elicitation_callback=callback) as client:
            yield client

    open_.forms = []
    return open_


async def data(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.structured_content


async def error(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_the_sdk_drives_a_journey_in_a_subprocess_whose_agents_print(shop, tmp_path):
    shop.conductor("noisy", "print('noise', end='')\nos.system('printf din; cat')\nreturn Out()")
    command = f'exec "{sys.executable}" -m organism mcp --no-model | tee "{tmp_path}/wire"'
    server = StdioServerParameters(command="sh", args=["-c", command], env=dict(os.environ))
    progress = []

    async def watch(done, total, message):
        progress.append(done)

    async with Client(server) as client:
        await data(client, "noisy")
        await client.call_tool("ingest", {"paths": [str(EXAMPLES)]}, progress_callback=watch)
        said = ("hello", "tides", "1", "write", "none", "folder", str(tmp_path))
        turns = [await data(client, "run_agent", prompt=words) for words in said]
        other = await data(client, "run_agent", prompt="hello", threadId="other")
        assert turns[-1]["asks"]["name"] == "deliver"
        assert not list(tmp_path.glob("*.md"))
        await data(client, "run_agent", prompt="yes")
    steps = ["topic", "subtopic", "action", "instructions", "deliver", "folder", "confirm"]
    assert [turn["step"] for turn in turns] == steps
    assert (other["thread"], other["step"]) == ("other", "topic")
    assert list(tmp_path.glob("*.md"))
    assert progress
    assert progress == sorted(set(progress))
    assert all(line.startswith('{"jsonrpc"') for line in (tmp_path / "wire").open())


async def test_tools_follow_the_registry_and_skip_a_broken_agent(shop, connect, capsys):
    async with connect() as client:
        shop.faculty("shout", "return Out(value=request.word.upper())", fields="word: str")
        shop.faculty("broken", fields="word: no_such_name()")
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert await data(client, "shout", word="hi") == {"value": "HI"}
        assert "broken" in await error(client, "broken")
    assert "broken" not in tools
    assert "Left out broken" in capsys.readouterr().err
    assert tools["shout"].annotations.read_only_hint
    assert not tools["write"].annotations.read_only_hint
    assert {"auto", "until"} <= tools["write"].input_schema["properties"].keys()
    assert "until" not in tools["research"].input_schema["properties"]
    assert "to_default" not in tools["publish"].input_schema["properties"]


async def test_every_tool_has_true_hints_and_a_schema_that_its_results_fit(connect):
    async with connect(model="host") as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        calls = [
            ("ingest", {"paths": [str(EXAMPLES / "tides")]}),
            ("retrieval", {"query": "neap tides"}),
            ("retrieval", {"query": 7}),
            ("ask", {"question": "What causes a neap tide?"}),
            ("route", {"text": "write an article about spring tides"}),
            ("vitals", {}),
            ("run_agent", {"prompt": "hello"}),
        ]
        for name, arguments in calls:
            result, schema = await client.call_tool(name, arguments), tools[name].output_schema
            validate(result.structured_content, schema)
            assert (
                name in ("route", "run_agent")
                or result.structured_content.keys() <= schema["properties"].keys()
            )
    assert all(len(tool.output_schema["properties"]) > 1 for tool in tools.values())
    hints = {name: tool.annotations for name, tool in tools.items()}
    reading = {name for name, each in hints.items() if each.read_only_hint}
    assert reading & {"retrieval", "vitals", "health", "resume", "intake"} == {"retrieval"}
    assert (hints["retrieval"].open_world_hint, hints["route"].open_world_hint) == (False, True)
    assert (hints["retrieval"].destructive_hint, hints["publish"].destructive_hint) == (False, True)


async def test_errors_arrive_with_their_mend(connect):
    async with connect(model="claude") as client:
        assert "ANTHROPIC_API_KEY" in await error(client, "run_agent", prompt="hello")
        assert "The arguments are: " in await error(client, "publish", to_default=True)
        assert "retrieval" in await error(client, "retreival")
        assert "brain runs" in await error(client, "resume", run="zzz")


async def test_a_checkpoint_comes_back_as_a_question(shop, connect):
    shop.asker()
    async with connect([]) as client:
        parked = await data(client, "asker")
        assert parked["checkpoint"]["text"].startswith("First words.")
        assert parked["run"] in parked["message"]
        done = await data(client, "resume", run=parked["run"], answer="yes")
        assert done["value"]["origin"] == "mcp"
        assert (await data(client, "asker", auto=True))["status"] == "done"


@pytest.mark.parametrize("checkpoint", ["yellow", "overwrite", "merge"])
async def test_the_assistant_cannot_answer_for_the_person(shop, connect, checkpoint):
    shop.asker(checkpoint=checkpoint)
    async with connect() as client:
        run = (await data(client, "asker", auto=True))["run"]
        assert "Only a person" in await error(client, "resume", run=run, answer="yes")
        assert (await data(client, "resume", run=run))["status"] == "parked"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_person_is_asked_by_a_form(shop, connect, mode):
    shop.asker(checkpoint="yellow")
    async with connect([None, "perhaps", "yes"], mode=mode) as client:
        run = (await data(client, "asker"))["run"]
        assert (await data(client, "resume", run=run))["status"] == "parked"
        done = await data(client, "resume", run=run)
    assert (done["status"], done["value"]["origin"]) == ("done", "mcp:elicitation")
    assert len(connect.forms) == 3


async def test_the_journeys_yellow_is_the_persons_to_answer(shop, connect, tmp_path):
    async with connect([None, "yes"]) as client:
        await data(client, "ingest", paths=[str(EXAMPLES / "tides")], public=True)
        for words in ("write about spring tides", "none"):
            turn = await data(client, "run_agent", prompt=words)
        article = Path(turn["article"])
        uncited = "\nOtters vote on 14 ballots a year.\n\n## "
        article.write_text(article.read_text().replace("\n## ", uncited, 1))
        for words in ("folder", str(tmp_path)):
            turn = await data(client, "run_agent", prompt=words)
        assert turn["asks"]["name"] == "yellow"
        assert "Only a person" in await error(client, "run_agent", prompt="yes")
        assert not list(tmp_path.glob("*.md"))
        await data(client, "run_agent", prompt="")
    assert list(tmp_path.glob("*.md"))


async def test_the_assistant_is_the_model_without_touching_a_file(shop, connect):
    shop.conductor("poet", "return Out(value=ctx.model.text(Prompt(system='', user='Name a sea')))")
    async with connect([], model="host") as client:
        parked = await data(client, "poet")
        run, asked = parked["run"], parked["checkpoint"]
        assert "Name a sea" in asked["text"]
        assert "`reply`" in await error(client, "resume", run=run, answer="Baltic")
        assert "elsewhere" in await error(client, "resume", run=run, reply="Red", checkpoint="old")
        done = await data(client, "resume", run=run, reply="Baltic", checkpoint=asked["id"])
        assert done["value"] == "Baltic"
        assert "not waiting" in await error(client, "resume", run=run, reply="North")


async def test_a_persons_turn_does_not_replay_the_assistants_words(shop, connect, brain):
    brain("ingest", EXAMPLES / "tides", "--no-model")
    async with connect(model="host") as client:
        parked = await data(client, "run_agent", prompt="teach me spring tides", threadId="t")
    assert parked["checkpoint"]["name"] == "compose"
    assert brain("journey", "--thread", "t", "--no-model", "--json").json["step"] == "topic"


async def test_cancelling_a_call_cancels_its_run(shop, connect, brain):
    body = "import time\nfor _ in range(3000):\n    ctx.status('busy'); time.sleep(0.01)"
    shop.conductor("busy", body)
    started = asyncio.Event()

    async def watch(*_):
        started.set()

    async with connect(mode="legacy") as client:
        call = asyncio.create_task(client.call_tool("busy", progress_callback=watch))
        await started.wait()
        call.cancel()
        while (status := brain("runs", "--json").json["runs"][0]["status"]) == "running":
            await asyncio.sleep(0.02)
    assert status == "blocked"
