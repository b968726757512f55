"""The MCP servers that the person has opened to research, as one tool for the model."""

import json
from hashlib import sha256
from typing import Any

from organism import BrainError, ConductorContext, Page, Record

SCHEME = "mcp:"
_MOST_READ, _MOST_DESCRIBED = 300_000, 500


class Consult(Record):
    tool: str
    arguments: dict[str, Any] = {}


def servers(ctx: ConductorContext) -> list[str]:
    """Only a model can choose a tool and its arguments."""
    opened = [name for name, each in ctx.settings.mcp_servers.items() if each.research]
    return opened if opened and ctx.model.calls_tools else []


class McpSources:
    """One tool serves for all, since the model's API refuses many a stranger's schema."""

    def __init__(self, ctx: ConductorContext) -> None:
        self._ctx = ctx
        self.tools: dict[str, str] = {}
        self.failures: dict[str, str] = {}
        for server in servers(ctx):
            try:
                for tool in ctx.senses.tools(server):
                    about = " ".join(tool.description.split())[:_MOST_DESCRIBED]
                    self.tools[f"{server}.{tool.name}"] = f"{about} {json.dumps(tool.arguments)}"
            except BrainError as error:
                self.failures[f"the MCP server {server}"] = " ".join(str(error).split())

    def description(self) -> str:
        lines = (f"- {name}: {about}" for name, about in self.tools.items())
        opening = "Read from the person's other sources. Each tool, and its arguments' schema:"
        return "\n".join([opening, *lines])

    def read(self, call: Consult) -> Page:
        if call.tool not in self.tools:
            raise BrainError(f"There is no such tool. The tools are: {', '.join(self.tools)}.")
        server, _, tool = call.tool.partition(".")
        text = self._ctx.senses.call(server, tool, call.arguments)[:_MOST_READ]
        # Not the arguments, which may hold words of the notes, and would stand in a footnote.
        mark = sha256(text.encode(errors="replace")).hexdigest()[:6]
        return Page(address=f"{SCHEME}{server}/{tool}#{mark}", title=f"{server}: {tool}", text=text)
