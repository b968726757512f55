"""Paths in a request that is kept in a file, and may be used in another workspace or clone."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from organism.disk.files import full_path
from organism.errors import InputError
from organism.kernel.contract import PathCodec, Request
from organism.record import explain
from organism.workspace import Workspace


@dataclass(frozen=True)
class PortablePaths:
    """A task's or an article's goes by its place in the workspace; any other, from `folder`."""

    folder: Path
    written_in: Workspace
    used_in: PathCodec

    def refer(self, path: Path) -> str:
        return self.used_in.refer(path) if self._own(path) else os.path.relpath(path, self.folder)

    def locate(self, reference: str) -> Path:
        if reference.startswith(("task:", "workspace:")):
            return self.used_in.locate(reference)
        path = full_path(reference, self.folder)
        if self._own(path):
            return self.used_in.locate(f"workspace:{path.relative_to(self.written_in.root)}")
        return path

    def read(self, kind: type[Request[Any]], fields: dict[str, Any]) -> Request[Any]:
        try:
            return kind.model_validate(fields, context={"paths": self})
        except ValidationError as error:
            raise InputError(f"Its request does not fit: {explain(error)}") from error

    def _own(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.written_in.own_folders))
