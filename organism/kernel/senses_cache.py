"""Senses within a run: what was fetched or searched once is not asked for again."""

from collections.abc import Sequence
from hashlib import sha256

from pydantic import TypeAdapter

from organism.kernel.model.exchange import KeptCalls
from organism.kernel.model.usage import Usage
from organism.organs.senses.protocol import Hit, Page, Senses, Unread

_HITS = TypeAdapter(list[Hit])


class KeptSenses:
    """A failure is not kept, so a resume tries that source again."""

    def __init__(self, senses: Senses, calls: KeptCalls) -> None:
        self._senses = senses
        self._calls = calls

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
        key = _key(f"reader {reader}", argument)
        if (kept := self._calls.get(key)) is not None and not fresh:
            return kept
        if (text := self._senses.read(reader, argument)) != kept:
            self._calls.put(key, text, Usage())
        return text


def _key(kind: str, text: str) -> str:
    return sha256(f"{kind}\0{text}".encode(errors="replace")).hexdigest()
