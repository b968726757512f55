"""What a conductor wants done outside the workspace. Heart examines it, and Hands carry it out."""

import json
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator
from pydantic_core import to_jsonable_python

from organism.disk.attached import Attached, attached
from organism.disk.files import read_text
from organism.record import Record
from organism.workspace import Workspace

P = TypeVar("P", bound=BaseModel)


class Order(Record):
    action: Literal["deliver", "withdraw", "merge", "build", "effect"] = "deliver"
    target: str
    """A target's name; for a build, `site` or a declared command; or an effect's name."""
    article: Path | None = None
    description: str = ""
    tags: list[str] = []
    folder: Path | None = None
    """For the `folder` target."""
    issue: int | None = None
    """The issue that a merge closes."""
    text: str = ""
    """What an effect is given."""
    payload: Annotated[Any, BeforeValidator(lambda value: to_jsonable_python(value))] = None
    """A record for an effect, which a clearance binds as it does `text`."""

    @property
    def _server(self) -> str:
        """For the effect `SERVER.TOOL`, which calls an MCP server's tool with `payload`."""
        return self.target.partition(".")[0] if "." in self.target else ""

    def read(self, kind: type[P]) -> P:
        """The payload, as the record that it was."""
        return kind.model_validate_json(json.dumps(self.payload))


@dataclass(frozen=True)
class Cargo:
    """An order with all that it would send, read at one moment."""

    order: Order
    text: str
    """The article's Markdown, or the effect's text."""
    pictures: dict[str, bytes]
    """The article's local images, by the address that it gives them."""
    digest: str
    attached: Attached = field(default_factory=Attached)

    @classmethod
    def load(cls, order: Order, workspace: Workspace) -> "Cargo":
        text = read_text(order.article) if order.article else order.text
        found = attached(text, order.article, workspace) if order.article else Attached()
        pictures = found.pictures
        settings = workspace.settings
        command = settings.commands.get(order.target) if order.action == "build" else None
        bound = [
            # Fields that are unset leave the hash as it is, so that a parked yes still holds.
            order.model_dump(mode="json", exclude={"payload"} if order.payload is None else None),
            text,
            {address: sha256(content).hexdigest() for address, content in pictures.items()},
            command.model_dump(exclude={"applies_to"})
            if command
            else settings.targets.get(order.target),
            *([found.notes] if found.notes else []),
        ]
        if server := order.action == "effect" and settings.mcp_servers.get(order._server):
            bound.append(server.model_dump())
        digest = sha256(json.dumps(bound, sort_keys=True, default=str).encode()).hexdigest()
        return cls(order, text, pictures, digest, found)
