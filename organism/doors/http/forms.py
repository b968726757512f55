"""A verb's fields as a remote caller may give them, and the request that they make."""

from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pydantic import BaseModel, Field, create_model

from organism.doors.http import file_ids, wire
from organism.errors import InputError
from organism.kernel.brain import Brain
from organism.kernel.contract import Local, Request
from organism.kernel.verbs import Verb


def form(brain: Brain, verb: Verb) -> type[BaseModel]:
    local = brain.verbs.form(verb.name)
    fields: dict[str, Any] = {
        name: (info.annotation, copy(info)) for name, info in local.model_fields.items()
    }
    for name, instead in path_fields(brain, verb).items():
        if instead:
            words = brain.verbs.request_type(verb.name).model_fields[instead].description
            fields[name] = str | None, Field(None, max_length=500, description=words)
        else:
            del fields[name]
    if verb.tier == "conductor":
        fields["auto"] = bool, Field(False, description="Go as far as the task's autonomy allows")
    return create_model(local.__name__, __config__=local.model_config, **fields)


def path_fields(brain: Brain, verb: Verb) -> dict[str, str | None]:
    """Each field that is marked `Local`, with the one that stands in for it elsewhere."""
    fields = brain.verbs.form(verb.name).model_fields
    marks = ((name, mark) for name, info in fields.items() for mark in info.metadata)
    return {name: mark.instead for name, mark in marks if isinstance(mark, Local)}


def request(
    brain: Brain, verb: Verb, fields: dict[str, Any], *, local: bool = False
) -> tuple[Request[Any], bool]:
    """The request, and whether it is to run under `auto`. `local` is a browser on this machine."""
    marked, paths = path_fields(brain, verb), {}
    for name, instead in marked.items():
        if (local or not instead) and (given := fields.pop(name, None)):
            if not local:
                cause = f"{name}: a request from another machine cannot name a path on this one."
                raise InputError(cause, "Leave it out, or use a browser or a terminal there.")
            paths[name] = [*map(_typed, given)] if isinstance(given, list) else _typed(given)
    codec = file_ids.FileIds(brain.workspace, brain.views.mind)
    filled = wire.read(form(brain, verb), fields, {"paths": codec})
    # A field that is typed `Path`, and not `UserPath`, has passed the codec by.
    if set(_paths(filled.model_dump(exclude_unset=True))) - codec.given:
        cause = f"{verb.name} takes a plain path, which a request from another machine cannot give."
        raise InputError(cause, "Give that field the type UserPath.")
    values = {marked.get(name) or name: getattr(filled, name) for name in filled.model_fields_set}
    auto = values.pop("auto", False)
    return brain.request(verb.name, **values, **paths), auto


def _typed(given: object) -> str:
    """A path as a file manager copies it. A browser has no folder that it could be relative to."""
    path = str(given).strip().strip("\"'")
    path = unquote(path.removeprefix("file://")) if path.startswith("file://") else path
    if "\0" in path or not (path.startswith("~") or Path(path).is_absolute()):
        raise InputError(f"“{path}” is not a whole path.", "Start it with / or ~, as in ~/notes.")
    return path


def _paths(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict | list | tuple | set | frozenset):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _paths(each)
