"""Find the packs, without importing any: built in, installed, and the workspace itself."""

import os
import sys
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple
from zlib import crc32

from organism.disk.toml import read_toml
from organism.errors import InputError
from organism.workspace import Workspace

GROUP = "organism.packs"
WORKSPACE_PACKAGE = "organism_workspace_"
Origin = Literal["built-in", "installed", "workspace"]


class Pack(NamedTuple):
    name: str
    origin: Origin
    folder: Path
    package: str
    """The import name of its folder."""
    on: bool = True


def locate(package: str) -> Path:
    """An importable package's folder. Raises ValueError if there is none."""
    top, *inner = package.split(".")
    with suppress(ImportError, ValueError):
        spec = find_spec(top)  # Of a dotted name, this would import the parents.
        for place in (spec and spec.submodule_search_locations) or ():
            if (folder := Path(place, *inner)).is_dir():
                return folder
    raise ValueError(f"there is no package {package!r}. Install it again, or uninstall it.")


def of_workspace(workspace: Workspace) -> Pack:
    package = f"{WORKSPACE_PACKAGE}{crc32(bytes(workspace.root)):08x}"
    return Pack("workspace", "workspace", workspace.root, package)


def switched_off(workspace: Workspace) -> set[str]:
    """By `[packs]` in brain.toml. Whatever is wrong with that file, the settings report."""
    with suppress(InputError):
        if isinstance(table := read_toml(workspace.settings_file).get("packs"), dict):
            return {name for name, on in table.items() if on is False}
    return set()


def installed() -> list[tuple[str, str]]:
    """The name and package of each entry point in the group, by name."""
    found: set[tuple[str, str]] = set()
    for folder in sys.path:
        with suppress(OSError):
            found.update(_entry_points(folder, Path(folder).stat().st_mtime_ns))
    return sorted(found)


@lru_cache(64)
def _entry_points(folder: str, changed: int) -> list[tuple[str, str]]:
    # `importlib.metadata` would add more than a third to the time of `brain --help`.
    found = []
    for name in os.listdir(folder or "."):  # noqa: PTH208
        if not name.endswith((".dist-info", ".egg-info")):
            continue
        with suppress(OSError), open(os.path.join(folder, name, "entry_points.txt"), "rb") as file:  # noqa: PTH118, PTH123
            section = file.read().partition(f"[{GROUP}]".encode())[2].partition(b"\n[")[0]
            lines = (line.partition("=") for line in section.decode(errors="replace").split("\n"))
            found += [(a.strip(), b.strip()) for a, _, b in lines if b and a[:1] not in "#;"]
    return found
