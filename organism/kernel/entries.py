"""What a `registry.toml` may declare: each kind of entry, its keys, and the type it becomes."""

import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

from organism.applies_to import check_subjects

Tier = Literal["conductor", "faculty"]
FOLDERS: dict[Tier, str] = {"conductor": "conductors", "faculty": "faculties"}
NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")

DEFAULT_NAMES = {
    "readers": "read",
    "checks": "check",
    "effects": "act",
    "targets": "target",
    "actions": "",
    "stores": "",
    "settings": "",
    "views": "view",
    "probes": "probe",
    "things": "things",
}
"""The kinds that name code as `path = "file.py:name"`, each with the name that may be left out."""

KINDS: dict[str, dict[str, Any]] = {
    "agents": {"path": str, "summary": str, "role": "", "host": False}
    | dict.fromkeys(("routed", "replaceable"), True)
    | dict.fromkeys(("consults", "hands_off", "organs", "servers", "examples"), ()),
    "compositions": {"verb": str, "summary": str, "args": (), "examples": ()},
    "work": {"autonomy": "supervised", "files": (), "takes": (), "plans": False}
    | dict.fromkeys(("driver", "steps", "closer", "receipt", "source"), ""),
    "policies": {"safe": "park", "supervised": "park", "editable": False, "person_only": False},
    **{kind: {"path": str} for kind in DEFAULT_NAMES},
    "checks": {"path": str, "applies_to": ()},
    "things": {"path": str, "called": (), "by_name": False},
    "views": {"path": str, "on": "home", "verbs": ()},
    "probes": {"path": str, "service": "claude", "calls": 1},
}
"""Each kind's keys, with their defaults. `str` marks text that must be given."""

_CHOICES = {
    "on": ("home", "welcome", "tasks", "row", "task", "run", "outcome", "conversation", "page"),
    "service": ("claude", "gemini"),
    "role": ("conversation", "router", "gate"),
    "autonomy": ("safe", "supervised", "human-required"),
    "safe": ("proceed", "park"),
    "supervised": ("proceed", "park"),
}
_FORMS = {
    int: "a number",
    tuple: 'a list of text, such as ["one", "two"]',
    bool: "true or false",
    str: "text",
}


class Agent(NamedTuple):
    name: str
    pack: str
    tier: Tier
    folder: Path
    package: str
    """The import name of its folder."""
    summary: str
    role: str
    consults: tuple[str, ...]
    hands_off: tuple[str, ...]
    organs: tuple[str, ...]
    examples: tuple[str, ...]
    host: bool = False
    """A faculty that is asked on its own may have the host as its model."""
    routed: bool = True
    servers: tuple[str, ...] = ()
    """The MCP servers whose read-only tools it may call."""
    replaceable: bool = True
    """False: a workspace's verb of this name is a mere namesake, and gets none of its calls."""


class Composition(NamedTuple):
    """A verb that is another verb with some arguments fixed."""

    name: str
    pack: str
    verb: str
    summary: str
    args: tuple[str, ...]
    examples: tuple[str, ...]


class WorkType(NamedTuple):
    """A value of a task's `Type:` header."""

    name: str
    pack: str
    autonomy: Literal["safe", "supervised", "human-required"]
    """The furthest that such a task may go under `--auto`."""
    files: tuple[str, ...]
    """Its stage files, which a person may edit."""
    driver: str = ""
    """The conductor that does the work, given `task`."""
    steps: str = ""
    """What the driver does, for a plan to say."""
    plans: bool = False
    """The driver begins with a plan of its own, and asks."""
    closer: str = ""
    """The conductor that merges it and closes it out, given `task` and `close`."""
    receipt: str = ""
    """The file that an active task has once it waits for its closer."""
    source: str = ""
    """The header that names what it is made from. Without one, that is the notes."""
    takes: tuple[str, ...] = ()
    """Other types whose tasks are worked as this one, if they have that header."""


class Extension(NamedTuple):
    """A function or a class that a pack adds to an organ or a door."""

    name: str
    pack: str
    kind: str
    root: Path
    """Its pack's folder."""
    file: Path
    module: str
    attribute: str
    options: dict[str, Any]


def fields(kind: str, entry: object) -> dict[str, Any]:
    """The entry's keys over their defaults. Raises ValueError, with the mend."""
    defaults = KINDS[kind]
    if not isinstance(entry, dict):
        raise ValueError(f"write it as a table, [{kind}.NAME].")
    found = dict(defaults)
    for key, value in entry.items():
        if key not in defaults:
            hint = did_you_mean(key, [*defaults]) or f"Use {', '.join(defaults)}."
            raise ValueError(f"`{key}` is not a known key. {hint}")
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = tuple(value)
        wanted = str if defaults[key] is str else type(defaults[key])
        if not isinstance(value, wanted):
            raise ValueError(f"`{key}` must be {_FORMS[wanted]}.")
        if key in _CHOICES and value not in _CHOICES[key]:
            raise ValueError(f"`{key}` must be one of: {', '.join(_CHOICES[key])}.")
        found[key] = value
    if missing := [key for key, value in found.items() if value is str]:
        raise ValueError(f'it needs `{missing[0]} = "..."`.')
    check_subjects(found.get("applies_to", ()))
    return found


def did_you_mean(word: str, known: list[str]) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(word.lower(), known, n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else ""
