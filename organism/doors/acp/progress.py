"""A turn's events, as an editor shows them: one line of activity, and drafts as thoughts."""

import secrets
from typing import Literal

from acp import Client
from acp.schema import AgentThoughtChunk, TextContentBlock, ToolCallProgress, ToolCallStart

from organism.doors.cli.progress import describe
from organism.organs.mind.events import Event


class Activity:
    def __init__(self, client: Client, session: str) -> None:
        self._client, self._session = client, session
        self._activity: str | None = None

    async def __call__(self, event: Event) -> None:
        update: AgentThoughtChunk | ToolCallStart | ToolCallProgress
        if event.type == "chunk":
            update = AgentThoughtChunk(content=TextContentBlock(text=event.data["text"]))
        elif event.type not in ("status", "tool_call", "review") or not (title := describe(event)):
            return
        elif self._activity:
            update = ToolCallProgress(tool_call_id=self._activity, title=title)
        else:
            self._activity = secrets.token_hex(5)
            update = ToolCallStart(tool_call_id=self._activity, title=title, status="in_progress")
        await self._client.session_update(session_id=self._session, update=update)

    async def end(self, status: Literal["completed", "failed"]) -> None:
        if self._activity:
            update = ToolCallProgress(tool_call_id=self._activity, status=status)
            await self._client.session_update(session_id=self._session, update=update)
