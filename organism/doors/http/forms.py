"""A verb's fields as a remote caller may give them, and the request that they make."""

from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, create_model

from organism.doors.http import ids, wire
from organism.errors import InputError
from organism.kernel.brain import Brain
from organism.kernel.contract import Request
from organism.kernel.verbs import Verb

_NAME_NOTES = {"ingest": ("paths", "forget"), "write": ("notes",), "retrieval": ("within",)}
_HINT = "A folder on your own machine. It comes back as the artifact's `destination`"


def form(brain: Brain, verb: Verb) -> type[BaseModel]:
    local = brain.verbs.form(verb.name)
    fields: dict[str, Any] = {
        name: (info.annotation, copy(info))
        for name, info in local.model_fields.items()
        if name not in _NAME_NOTES.get(verb.agent, ())
    }
    if verb.agent == "publish" and "folder" in fields:
        fields["folder"] = str | None, Field(None, max_length=500, description=_HINT)
    if verb.tier == "conductor":
        fields["auto"] = bool, Field(False, description="Go as far as the task's autonomy allows")
    return create_model(local.__name__, __config__=local.model_config, **fields)


def request(brain: Brain, verb: Verb, fields: dict[str, Any]) -> tuple[Request[Any], bool]:
    """The request, and whether it is to run under `auto`."""
    for name in _NAME_NOTES.get(verb.agent, ()):
        if fields.pop(name, None):
            cause = f"{name}: a request from another machine cannot name notes by their path."
            raise InputError(cause, "Leave it out. `brain ingest FOLDER` on the server adds notes.")
    codec = ids.Ids(brain.workspace, brain.views.mind)
    filled = wire.read(form(brain, verb), fields, {"paths": codec})
    # A field that is typed `Path`, and not `UserPath`, has passed the codec by.
    if set(_paths(filled.model_dump(exclude_unset=True))) - codec.given:
        cause = f"{verb.name} takes a plain path, which a request from another machine cannot give."
        raise InputError(cause, "Give that field the type UserPath.")
    values = {name: getattr(filled, name) for name in filled.model_fields_set}
    auto = values.pop("auto", False)
    if verb.agent == "publish" and (hint := values.pop("folder", None)):
        values |= {"hint": hint, "to": values.get("to") or "folder"}
    return brain.request(verb.name, **values), auto


def _paths(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict | list | tuple | set | frozenset):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _paths(each)
