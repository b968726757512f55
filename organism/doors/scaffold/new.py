"""Make a working agent from templates: in a workspace, or in a pack."""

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
    registry: Path
    kept: Path | None = None
    """A copy of a registry that had to be saved anew as UTF-8."""
    notices: Sequence[str] = ()


@dataclass(frozen=True)
class _NewAgent:
    """An agent, before any of it is written."""

    tier: Tier
    path: str
    entry: str
    examples: Sequence[str]
    values: dict[str, str]

    @classmethod
    def of(cls, tier: Tier, name: str, summary: str, examples: Sequence[str]) -> "_NewAgent":
        _check_name(name)
        # A folder that Python can import, so that other agents can reach its contract.
        module = name.replace("-", "_") + "_" * keyword.iskeyword(name)
        words = re.split("[-_]", name)
        spoken, path = " ".join(words), f"agents/{FOLDERS[tier]}/{module}"
        summary = " ".join(summary.split()) or f"{spoken.capitalize()}: {_DOES[tier]}"
        fields = {"path": path, "summary": summary, "organs": ["mind"] * (tier == "conductor")}
        entry = f"[agents.{name}]\n" + "".join(f"{k} = {_toml(v)}\n" for k, v in fields.items())
        values = {"name": name, "Name": "".join(map(str.capitalize, words)), "module": module}
        values |= {"summary": summary, "path": path}
        examples = examples or [f"run {spoken}", f"use {spoken} on this"]
        return cls(tier, path, entry, examples, values)

    def write(self, root: Path) -> list[Path]:
        examples = root / self.path / "examples.txt"
        lines = "".join(f"{' '.join(each.split())}\n" for each in self.examples)
        write_atomic(examples, lines.encode(errors="replace"))
        return [*_fill(examples.parent, self.tier, self.values), examples]


def add_pack(folder: Path, name: str, summary: str = "", examples: Sequence[str] = ()) -> Made:
    """A package that pip can install, with one faculty. It replaces no file."""
    plan = _NewAgent.of("faculty", name, summary, examples)
    if _check_free(name, plan.entry) or name in (*Registry.built_in().packs, "workspace"):
        raise InputError(f"`{name}` is taken, by an agent or a pack.", f"Try my-{name}.")
    package = f"organism_pack_{name.replace('-', '_')}"
    for taken in (folder / each for each in ("pyproject.toml", "README.md", package)):
        if taken.exists() or taken.is_symlink():
            raise InputError(f"{taken} exists already.", "Name a new folder with --dir.")
    values = plan.values | {"package": package, "distribution": package.replace("_", "-")}
    files = _fill(folder, "pack", values | {"description": _toml(values["summary"])})
    own = {"__init__.py": "", "registry.toml": plan.entry}
    for file, text in own.items():
        write_atomic(folder / package / file, text)
    files += [*(folder / package / file for file in own), *plan.write(folder / package)]
    return Made(folder, files, folder / package / "registry.toml")


def add_to_pack(
    folder: Path, tier: Tier, name: str, summary: str = "", examples: Sequence[str] = ()
) -> Made:
    """One more agent for a pack, given its project's folder or its package's."""
    plan = _NewAgent.of(tier, name, summary, examples)
    if _check_free(name, plan.entry):
        raise InputError(f"`{name}` is taken, by a built-in agent.", f"Try my-{name}.")
    places = [folder, *folder.glob("*/"), *folder.glob("src/*/")]
    found = [p for p in places if all((p / f).is_file() for f in ("registry.toml", "__init__.py"))]
    if len(found) != 1:
        mend = "Name a pack's package, or leave out --dir to use the workspace."
        raise InputError(f"{folder} holds {'several packs' if found else 'no pack'}.", mend)
    home = Workspace(found[0])
    _check_room(home.registry_file, home.root / plan.path, name, plan.entry)
    return _add(home, plan)


def add_agent(
    workspace: Workspace, tier: Tier, name: str, summary: str = "", examples: Sequence[str] = ()
) -> Made:
    """All or nothing: a refusal leaves the workspace as it was."""
    plan = _NewAgent.of(tier, name, summary, examples)
    entry, folder = plan.entry, workspace.root / plan.path
    notices = _check_free(name, entry)
    try:
        with locks.hold(workspace.locks / "registry.lock", patience=10):
            _check_room(workspace.registry_file, folder, name, entry)
            workspace.create()
            return _add(workspace, plan, notices)
    except locks.Held:
        raise BrainError("Another `brain new` is at work here.", "Try again.") from None


def _add(home: Workspace, plan: _NewAgent, notices: Sequence[str] = ()) -> Made:
    (folder := home.root / plan.path).mkdir(parents=True)
    try:
        files, kept = plan.write(home.root), _append(home, plan.entry)
        return Made(folder, files, home.registry_file, kept, notices)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _check_name(name: str) -> None:
    if len(name) > _LONGEST_NAME or not NAME.fullmatch(name):
        nearest = slugify(re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name), _LONGEST_NAME)
        usable = NAME.fullmatch(nearest) and nearest != slugify("")
        raise InputError(
            f"{name!r} cannot name an agent.",
            f"Use up to {_LONGEST_NAME} lower-case letters, digits and inner hyphens, a letter "
            f"first, such as {nearest if usable else 'word-count'}.",
        )


def _check_free(name: str, entry: str) -> list[str]:
    """The registry itself knows which names are taken. Returns what this one would replace."""
    with TemporaryDirectory() as folder:
        trial = Workspace(Path(folder))
        trial.registry_file.write_text(entry, "utf-8")
        registry = Registry.load(trial)
    if any(each.agent == name for each in registry.problems):
        raise InputError(f"`{name}` is one of brain's own commands.", f"Try my-{name}.")
    return registry.notices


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


def _fill(folder: Path, kind: str, values: dict[str, str]) -> list[Path]:
    templates, files = Path(__file__).with_name(kind), []
    test = f"test_{values['module']}.py"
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
