"""Keep the bytes of each announced file, so that a later edit or a restart changes no download."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from organism.disk.files import write_atomic
from organism.doors.http.scrubbing import Scrubbers
from organism.kernel.contract import PathCodec
from organism.organs.mind.events import Event


@dataclass(frozen=True)
class KeptFile:
    event: Event
    content: bytes

    @property
    def is_text(self) -> bool:
        return _text(self.content) is not None

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def facts(self) -> dict[str, Any]:
        data = self.event.data
        hint = {"destination": data["destination"]} if data["destination"] else {}
        known = {"name": data["name"], "size": len(self.content), "sha256": self.sha256}
        return known | {"createdAt": self.event.at} | hint


class Artifacts:
    def __init__(self, folder: Path, scrubbers: Scrubbers, paths: PathCodec) -> None:
        self._folder = folder
        self._scrubbers = scrubbers
        self._paths = paths

    def of(self, event: Event) -> KeptFile | None:
        """None if another door announced the file, and it had changed before this one saw it."""
        kept = self._folder / event.data["sha256"]
        try:
            if kept.exists():
                return KeptFile(event, kept.read_bytes())
            content = self._paths.locate(event.data["file"]).read_bytes()
            if hashlib.sha256(content).hexdigest() != kept.name:
                return None
            if (text := _text(content)) is not None:
                content = self._scrubbers().text(text).encode()
            write_atomic(kept, content)
        except OSError:
            return None
        return KeptFile(event, content)

    def latest(self, events: Iterable[Event]) -> list[KeptFile]:
        """The last of each name."""
        last = {event.data["name"]: event for event in events}
        return [found for event in last.values() if (found := self.of(event))]

    def find(self, events: list[Event], name: str, sha256: str | None) -> KeptFile | None:
        named = (self.of(event) for event in reversed(events) if event.data["name"] == name)
        return next((each for each in named if each and sha256 in (None, each.sha256)), None)


def _text(content: bytes) -> str | None:
    try:
        return None if b"\0" in content else content.decode()
    except UnicodeDecodeError:
        return None
