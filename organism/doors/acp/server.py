"""Serve conversations to an editor. A session is a thread, and has the thread's id."""

import asyncio
import os
import re
import secrets
import stat
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any, cast
from urllib.parse import unquote, urlsplit

import acp
from acp import RequestError, schema
from acp.core import DEFAULT_STDIO_BUFFER_LIMIT_BYTES

from organism.doors import stdio
from organism.doors.acp import turns
from organism.doors.acp.progress import Activity
from organism.doors.worker import Worker
from organism.errors import BrainError, InputError
from organism.kernel.brain import Brain
from organism.organs.mind.protocol import Turn

_OWN_ID = re.compile("acp-[0-9a-f]{10}")
_INVALID_PARAMS, _INTERNAL_ERROR, _NOT_FOUND = -32602, -32603, -32002


@dataclass
class _Session:
    worker: Worker
    turn: asyncio.Task[str | None] | None = None
    seen: turns.Seen = field(default_factory=turns.Seen)
    keyless: bool = False
    """Whether the last reply offered to go on without a model."""


class EditorAgent:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._sessions: dict[str, _Session] = {}

    def on_connect(self, conn: acp.Client) -> None:
        self._client = conn

    async def initialize(self, protocol_version: int, **_: Any) -> schema.InitializeResponse:
        name = "organism-brain"
        return schema.InitializeResponse(
            protocol_version=acp.PROTOCOL_VERSION,
            agent_capabilities=schema.AgentCapabilities(load_session=True),
            agent_info=schema.Implementation(name=name, version=version(name)),
        )

    async def new_session(self, cwd: str, **_: Any) -> schema.NewSessionResponse:
        thread = f"acp-{secrets.token_hex(5)}"
        self._sessions[thread] = _Session(self._worker)
        return schema.NewSessionResponse(session_id=thread)

    async def load_session(self, cwd: str, session_id: str, **_: Any) -> schema.LoadSessionResponse:
        def history(brain: Brain) -> list[Turn] | None:
            thread = brain.history.thread(session_id)
            return brain.history.turns(thread.id, thread.turns) if thread else None

        try:
            past = await self._worker.do(history)
        except BrainError as error:
            raise RequestError(_INTERNAL_ERROR, str(error)) from error
        # A session in which nothing was said has no thread yet.
        if past is None and not _OWN_ID.fullmatch(session_id):
            cause = f"No thread {session_id!r} in {self._worker.workspace.root}."
            raise RequestError(_NOT_FOUND, f"{cause} Start a new session.")
        self._sessions.setdefault(session_id, _Session(self._worker)).seen.turn = len(past or [])
        for turn in past or []:
            if turn.said:
                said = schema.UserMessageChunk(content=schema.TextContentBlock(text=turn.said))
                await self._client.session_update(session_id=session_id, update=said)
            await self._say(session_id, turn.reply)
        return schema.LoadSessionResponse()

    async def prompt(self, session_id: str, prompt: list[Any], **_: Any) -> schema.PromptResponse:
        if not (session := self._sessions.get(session_id)):
            raise RequestError(_NOT_FOUND, f"No session {session_id!r}. Load it, or start one.")
        if session.turn:
            raise RequestError(_INVALID_PARAMS, "A turn is going on. Wait for it, or cancel it.")
        said = _words(prompt)
        if session.keyless and said.strip("`.").casefold() == turns.NO_MODEL:
            session.worker, said = replace(session.worker, model="none"), "hello"
        progress = Activity(self._client, session_id)
        work = session.worker.do(
            lambda brain: turns.take(brain, session_id, said, session.seen), progress
        )
        turn = session.turn = asyncio.create_task(work)
        try:
            await asyncio.wait([turn])
        finally:
            session.turn = None
            turn.cancel()  # If the editor has left.
        error = None if turn.cancelled() else turn.exception()
        await progress.end("failed" if turn.cancelled() or error else "completed")
        if turn.cancelled():
            return schema.PromptResponse(stop_reason="cancelled")
        reply = turns.plain(str(error)) if error else turn.result()
        session.keyless = reply is None
        await self._say(session_id, turns.KEYLESS if reply is None else reply)
        return schema.PromptResponse(stop_reason="end_turn")

    async def cancel(self, session_id: str, **_: Any) -> None:
        if (session := self._sessions.get(session_id)) and session.turn:
            session.turn.cancel()

    async def _say(self, session_id: str, text: str) -> None:
        update = schema.AgentMessageChunk(content=schema.TextContentBlock(text=text))
        await self._client.session_update(session_id=session_id, update=update)


def _words(blocks: list[Any]) -> str:
    """A mentioned file or folder stands as its path, as a person would type it."""
    parts = []
    for block in blocks:
        if isinstance(block, schema.TextContentBlock):
            parts.append(block.text)
        elif isinstance(block, schema.ResourceContentBlock):
            link = urlsplit(block.uri)
            parts.append(unquote(link.path) if link.scheme == "file" else block.uri)
        else:
            raise RequestError(_INVALID_PARAMS, "Only text and links are taken. Type it out.")
    return " ".join(part.strip() for part in parts).strip()


def serve(worker: Worker) -> None:
    modes = [os.fstat(descriptor).st_mode for descriptor in (0, 1)]
    if not all(stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) for mode in modes):
        cause = "`brain acp` talks to an editor, through pipes."
        raise InputError(cause, "Name it in the editor's settings. Here, use `brain` alone.")
    incoming, outgoing = stdio.claim()

    async def run() -> None:
        loop = asyncio.get_running_loop()
        reader = asyncio.StreamReader(DEFAULT_STDIO_BUFFER_LIMIT_BYTES)
        await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), incoming)
        transport, protocol = await loop.connect_write_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), outgoing
        )
        writer = asyncio.StreamWriter(transport, protocol, None, loop)
        # The SDK's Agent lists every method. It answers "not found" for those left out.
        await acp.run_agent(cast(acp.Agent, EditorAgent(worker)), writer, reader)

    asyncio.run(run())
