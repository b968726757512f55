"""Senses as an agent holds them: only its own servers, and in a run nothing is asked for twice."""

import json
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any

from pydantic import TypeAdapter

from organism.errors import BrainError
from organism.kernel.model.exchange import KeptCalls
from organism.kernel.model.usage import Usage
from organism.organs.senses.protocol import Hit, Page, Senses, ServerTool, Unread

_HITS = TypeAdapter(list[Hit])
_TOOLS = TypeAdapter(list[ServerTool])


class _Unkept:
    """Outside a run."""

    def get(self, key: str) -> str | None:
        return None

    def put(self, key: str, reply: str, usage: Usage) -> None:
        pass


class KeptSenses:
    """A failure is not kept, so a resume tries that source again."""

    def __init__(
        self,
        senses: Senses,
        calls: KeptCalls | None,
        permit: Callable[[str], None] = lambda server: None,
    ) -> None:
        self._permit = permit
        self._senses = senses
        self._calls = calls or _Unkept()

    def search(self, query: str) -> list[Hit]:
        if kept := self._calls.get(_key("search", query)):
            return _HITS.validate_json(kept)
        hits = self._senses.search(query)
        self._calls.put(_key("search", query), _HITS.dump_json(hits).decode(), Usage())
        return hits

    def fetch(self, addresses: Sequence[str]) -> list[Page | Unread]:
        known: dict[str, Page | Unread] = {
            address: Page.model_validate_json(kept)
            for address in addresses
            if (kept := self._calls.get(_key("fetch", address)))
        }
        for result in self._senses.fetch([a for a in dict.fromkeys(addresses) if a not in known]):
            known[result.address] = result
            if isinstance(result, Page):
                self._calls.put(_key("fetch", result.address), result.model_dump_json(), Usage())
        return [known[address] for address in addresses]

    def read(self, reader: str, argument: str = "", *, fresh: bool = False) -> str:
        kept = self._calls.get(_key(f"reader {reader}", argument))
        if kept is None or fresh:
            self.keep(reader, argument, kept := self._senses.read(reader, argument))
        return kept

    def keep(self, reader: str, argument: str, text: str) -> None:
        self._calls.put(_key(f"reader {reader}", argument), text, Usage())

    def tools(self, server: str) -> list[ServerTool]:
        self._permit(server)
        if kept := self._calls.get(_key("tools", server)):
            return _TOOLS.validate_json(kept)
        tools = self._senses.tools(server)
        self._calls.put(_key("tools", server), _TOOLS.dump_json(tools).decode(), Usage())
        return tools

    def call(
        self,
        server: str,
        tool: str,
        arguments: dict[str, Any] | None = None,
        *,
        fresh: bool = False,
    ) -> str:
        self._permit(server)
        key = _key("call", _spelled(server, tool, arguments))
        if (kept := self._calls.get(key)) is None or fresh:
            self._calls.put(key, kept := self._senses.call(server, tool, arguments), Usage())
        return kept


class RecordedSenses:
    """Reaches nothing outside. Each read takes the next recorded value, and the last one stays."""

    def __init__(self, reads: dict[str, list[str]]) -> None:
        self._reads = reads

    def search(self, query: str) -> list[Hit]:
        return _HITS.validate_json(self._next("search", query))

    def fetch(self, addresses: Sequence[str]) -> list[Page | Unread]:
        return [
            Page.model_validate_json(self._next("fetch", address))
            if _key("fetch", address) in self._reads
            else Unread(address=address, reason="It is not in the recording.")
            for address in addresses
        ]

    def read(self, reader: str, argument: str = "", *, fresh: bool = False) -> str:
        return self._next(f"reader {reader}", argument)

    def tools(self, server: str) -> list[ServerTool]:
        return _TOOLS.validate_json(self._next("tools", server))

    def call(
        self,
        server: str,
        tool: str,
        arguments: dict[str, Any] | None = None,
        *,
        fresh: bool = False,
    ) -> str:
        return self._next("call", _spelled(server, tool, arguments))

    def _next(self, kind: str, text: str) -> str:
        if not (values := self._reads.get(_key(kind, text))):
            raise BrainError(f"The recording has no {kind} for {text!r}.", "Record it again.")
        return values.pop(0) if len(values) > 1 else values[0]


def _spelled(server: str, tool: str, arguments: dict[str, Any] | None) -> str:
    return json.dumps([server, tool, arguments or {}], sort_keys=True, default=str)


def _key(kind: str, text: str) -> str:
    return sha256(f"{kind}\0{text}".encode(errors="replace")).hexdigest()
