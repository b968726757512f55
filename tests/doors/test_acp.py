import asyncio
import os
import sys

import acp
import pytest
from acp.schema import ResourceContentBlock, TextContentBlock

from organism.doors.acp.server import EditorAgent
from organism.doors.worker import Worker
from organism.workspace import Workspace
from tests.conftest import EXAMPLES
from tests.servers.anthropic import Reply

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


class Editor:
    def __init__(self):
        self.updates = []

    async def session_update(self, session_id, update, **_):
        self.updates.append(update)

    def texts(self, kind):
        return [each.content.text for each in self.updates if each.session_update == kind]

    async def say(self, agent, session, words):
        block = TextContentBlock(text=words) if isinstance(words, str) else words
        response = await agent.prompt(session_id=session, prompt=[block])
        assert response.stop_reason == "end_turn"
        return self.texts("agent_message_chunk")[-1]


def in_process(workspace, editor, model=None):
    agent = EditorAgent(Worker(Workspace(workspace), "acp", model))
    agent.on_connect(editor)
    return agent


async def test_the_sdk_drives_a_journey_in_a_subprocess_that_has_no_key(workspace, tmp_path):
    editor = Editor()
    command = (sys.executable, "-m", "organism", "acp")
    async with acp.spawn_agent_process(editor, *command, env=dict(os.environ)) as (agent, process):
        assert (await agent.initialize(protocol_version=1)).agent_capabilities.load_session
        session = (await agent.new_session(cwd=str(tmp_path))).session_id
        assert "ANTHROPIC_API_KEY" in await editor.say(agent, session, "hello")
        assert "no notes yet" in await editor.say(agent, session, "no model")
        notes = ResourceContentBlock(name="notes", uri=EXAMPLES.as_uri())
        assert "tides" in (await editor.say(agent, session, notes)).lower()
        said = ["tides", "1", "write", "none", "folder", str(tmp_path)]
        for words in said:
            await editor.say(agent, session, words)
        replies = editor.texts("agent_message_chunk")[1:]
        assert "tool_call" in [each.session_update for each in editor.updates]

        editor.updates.clear()
        await agent.load_session(cwd=str(tmp_path), session_id=session)
        assert editor.texts("agent_message_chunk") == replies
        assert editor.texts("user_message_chunk")[2:] == said
        with pytest.raises(acp.RequestError, match="No thread"):
            await agent.load_session(cwd=str(tmp_path), session_id="unknown")
    assert process.returncode == 0
    assert list(tmp_path.glob("*.md")), "the person named the folder, so is not asked again"


async def at_instructions(brain, workspace, editor):
    brain("ingest", EXAMPLES / "tides", "--no-model")
    brain("journey", "--thread", "t", "--say", "write about spring tides", "--no-model")
    agent = in_process(workspace, editor)
    await agent.load_session(cwd="/", session_id="t")
    return agent


async def test_cancel_answers_at_once_and_stops_the_stream(brain, workspace, claude):
    editor = Editor()
    agent = await at_instructions(brain, workspace, editor)
    claude.queue(Reply("Many words. " * 50, hang=True))
    turn = asyncio.create_task(agent.prompt("t", [TextContentBlock(text="none")]))
    assert await asyncio.to_thread(claude.hanging.wait, 30)
    await agent.cancel("t")
    assert (await turn).stop_reason == "cancelled"
    claude.release()
    assert "Which" in await editor.say(agent, "t", "topics")
    [write] = [run for run in brain("runs", "--json").json["runs"] if run["agent"] == "write"]
    assert write["status"] == "blocked"
    assert len(claude.requests) == 1


async def test_the_token_budget_is_a_question_in_the_conversation(brain, workspace, claude):
    editor = Editor()
    agent = await at_instructions(brain, workspace, editor)
    (workspace / "brain.toml").write_text("[model]\nrun_tokens = 1000\n")
    assert "(yes, no)" in await editor.say(agent, "t", "none")
    assert "Stopped at the token budget" in await editor.say(agent, "t", "no")
    assert not claude.requests


async def test_bad_input_and_bad_settings_leave_the_session_alive(brain, workspace):
    editor = Editor()
    agent = in_process(workspace, editor, "none")
    session = (await agent.new_session(cwd="/")).session_id
    assert "10000" in await editor.say(agent, session, "x" * 10_001)
    brain("init")
    (workspace / "brain.toml").write_text("[model")
    assert "brain.toml" in await editor.say(agent, session, "hello")
    (workspace / "brain.toml").write_text("")
    assert "no notes yet" in await editor.say(agent, session, "hello")


async def test_a_reply_to_a_turn_that_a_terminal_has_left_behind_is_not_used(brain, workspace):
    editor = Editor()
    brain("ingest", EXAMPLES, "--no-model")
    agent = in_process(workspace, editor, "none")
    session = (await agent.new_session(cwd="/")).session_id
    await editor.say(agent, session, "hello")
    brain("journey", "--thread", session, "--say", "tides", "--no-model")
    reply = await editor.say(agent, session, "1")
    assert "was not used" in reply
    assert "Which part of **tides**" in reply
    assert "What shall we do" in await editor.say(agent, session, "1")
