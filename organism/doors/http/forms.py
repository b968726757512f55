"""A verb's fields as a remote caller may give them, and the request that they make."""

from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Any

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
    for name, instead in _local(local).items():
        if instead:
            words = brain.verbs.request_type(verb.name).model_fields[instead].description
            fields[name] = str | None, Field(None, max_length=500, description=words)
        else:
            del fields[name]
    if verb.tier == "conductor":
        fields["auto"] = bool, Field(False, description="Go as far as the task's autonomy allows")
    return create_model(local.__name__, __config__=local.model_config, **fields)


def request(brain: Brain, verb: Verb, fields: dict[str, Any]) -> tuple[Request[Any], bool]:
    """The request, and whether it is to run under `auto`."""
    local = _local(brain.verbs.form(verb.name))
    for name, instead in local.items():
        if not instead and fields.pop(name, None):
            cause = f"{name}: a request from another machine cannot name a path on this one."
            raise InputError(cause, f"Leave it out, or use `brain {verb.name}` on the server.")
    codec = file_ids.FileIds(brain.workspace, brain.views.mind)
    filled = wire.read(form(brain, verb), fields, {"paths": codec})
    # A field that is typed `Path`, and not `UserPath`, has passed the codec by.
    if set(_paths(filled.model_dump(exclude_unset=True))) - codec.given:
        cause = f"{verb.name} takes a plain path, which a request from another machine cannot give."
        raise InputError(cause, "Give that field the type UserPath.")
    values = {local.get(name) or name: getattr(filled, name) for name in filled.model_fields_set}
    auto = values.pop("auto", False)
    return brain.request(verb.name, **values), auto


def _local(form: type[BaseModel]) -> dict[str, str | None]:
    """Each field that is marked `Local`, with the one that stands in for it."""
    marks = ((name, mark) for name, info in form.model_fields.items() for mark in info.metadata)
    return {name: mark.instead for name, mark in marks if isinstance(mark, Local)}


def _paths(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict | list | tuple | set | frozenset):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _paths(each)
