"""Add an agent's folder to a workspace, and its entry to the workspace's registry."""

import json
import keyword
import re
import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from organism.disk import locks
from organism.disk.files import read_text, write_atomic, write_keeping
from organism.disk.toml import read_toml
from organism.errors import BrainError, InputError
from organism.kernel.entries import FOLDERS, NAME, Tier
from organism.kernel.registry import Registry
from organism.text.slug import slugify
from organism.workspace import Workspace

_LONGEST_NAME = 32
_DOES = {"faculty": "give an opinion on a text", "conductor": "act on a text, after a yes"}


@dataclass(frozen=True)
class Made:
    folder: Path
    files: list[Path]
    kept: Path | None
    """A copy of a registry that had to be saved anew as UTF-8."""


def add_agent(
    workspace: Workspace, tier: Tier, name: str, summary: str = "", examples: Sequence[str] = ()
) -> Made:
    """All or nothing: a refusal leaves the workspace as it was."""
    _check_name(name)
    # A folder that Python can import, so that other agents can reach its contract.
    module = name.replace("-", "_") + "_" * keyword.iskeyword(name)
    words = re.split("[-_]", name)
    spoken, path = " ".join(words), f"agents/{FOLDERS[tier]}/{module}"
    summary = " ".join(summary.split()) or f"{spoken.capitalize()}: {_DOES[tier]}"
    fields = {
        "path": path,
        "summary": summary,
        "organs": ["mind"] if tier == "conductor" else [],
        "examples": [*examples] or [f"run {spoken}", f"use {spoken} on this"],
    }
    entry = f"[agents.{name}]\n" + "".join(f"{k} = {_toml(v)}\n" for k, v in fields.items())
    _check_free(name, entry)
    values = {"name": name, "Name": "".join(map(str.capitalize, words)), "summary": summary}
    folder = workspace.root / path
    try:
        with locks.hold(workspace.locks / "registry.lock", patience=10):
            _check_room(workspace.registry_file, folder, name, entry)
            workspace.create()
            folder.mkdir(parents=True)
            try:
                files = _fill(folder, tier, values | {"path": path}, f"test_{module}.py")
                return Made(folder, files, _append(workspace, entry))
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
    except locks.Held:
        raise BrainError("Another `brain new` is at work here.", "Try again.") from None


def _check_name(name: str) -> None:
    if len(name) > _LONGEST_NAME or not NAME.fullmatch(name):
        nearest = slugify(re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name), _LONGEST_NAME)
        usable = NAME.fullmatch(nearest) and nearest != slugify("")
        raise InputError(
            f"{name!r} cannot name an agent.",
            f"Use up to {_LONGEST_NAME} lower-case letters, digits and inner hyphens, a letter "
            f"first, such as {nearest if usable else 'word-count'}.",
        )


def _check_free(name: str, entry: str) -> None:
    """The registry itself knows which names are the product's, so let it read the entry."""
    with TemporaryDirectory() as folder:
        trial = Workspace(Path(folder))
        trial.registry_file.write_text(entry, "utf-8")
        if Registry.load(trial).problems:
            raise InputError(f"`{name}` is one of brain's own commands.", f"Try my-{name}.")


def _check_room(registry: Path, folder: Path, name: str, entry: str) -> None:
    tables = read_toml(registry) if registry.exists() else {}
    for kind in ("agents", "compositions"):
        if isinstance(entries := tables.get(kind), dict) and name in entries:
            raise InputError(f"{registry} has [{kind}.{name}] already.", "Choose another name.")
    if folder.exists() or folder.is_symlink():
        raise InputError(f"{folder} exists already.", "Choose another name, or move that away.")
    try:
        after = tomllib.loads(f"{read_text(registry) if registry.exists() else ''}\n{entry}")
    except tomllib.TOMLDecodeError:
        after = {}
    if not isinstance(after.get("agents"), dict):
        mend = "Write each of its agents as a table of its own, [agents.NAME]."
        raise InputError(f"No entry can be added to {registry} as it is written.", mend)


def _fill(folder: Path, tier: Tier, values: dict[str, str], test: str) -> list[Path]:
    templates, files = Path(__file__).with_name(tier), []
    for template in sorted(templates.rglob("*.template")):
        relative = template.relative_to(templates).with_suffix("")
        files.append(folder / (test if relative.name == "test.py" else relative))
        write_atomic(files[-1], Template(template.read_text("utf-8")).substitute(values))
    return files


def _append(workspace: Workspace, entry: str) -> Path | None:
    """Leave every byte that is there, and follow its line ends."""
    file = workspace.registry_file.resolve()
    before = file.read_bytes() if file.exists() else b""
    if b"\0" in before or before.decode(errors="replace").encode() != before:
        earlier = workspace.state.parent / "earlier"
        return write_keeping(file, f"{read_text(file).rstrip()}\n\n{entry}", earlier)
    gap = "" if not before else "\n" if before.endswith(b"\n") else "\n\n"
    added = (gap + entry).replace("\n", "\r\n" if b"\r\n" in before else "\n")
    write_atomic(file, before + added.encode())
    return None


def _toml(value: object) -> str:
    """JSON's strings and lists are TOML's too, but for DEL and what UTF-8 cannot hold."""
    text = json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
    return text.encode(errors="replace").decode()
