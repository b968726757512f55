"""All that a program can rely on, as facts about each name, command, route and tool.

    python -m tests.compatibility.surface

records additions in `surface.json`, and refuses to record a break.
"""

import inspect
import io
import json
import os
import re
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from fastapi.testclient import TestClient
from pydantic import BaseModel

import organism
from organism.doors.cli.main import COMMANDS, main
from organism.doors.http import app
from organism.doors.http.service import Service
from organism.doors.mcp import tools
from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.compatibility.workspaces import RELEASES, restore

FILE = Path(__file__).with_name("surface.json")
NEEDS = "!"
"""Marks what a caller must give. Unlike any other fact, it may go, and may not be added."""


def breaks(before, now):
    found = [f"{owner} is gone" for owner in before if owner not in now]
    for owner in sorted(before.keys() & now.keys()):
        old, new = set(before[owner]), set(now[owner])
        found += [f"{owner} lost {fact}" for fact in sorted(old - new) if fact[0] != NEEDS]
        found += [f"{owner} now needs {fact[1:]}" for fact in sorted(new - old) if fact[0] == NEEDS]
    return found


def observe(home, parked):
    """`home` holds a kept workspace, which is the one in use."""
    workspace = Workspace(home / "workspace")
    with Brain(workspace) as brain:
        found = [*_python(), *_commands(brain, home, parked), *_routes(workspace, parked)]
        for tool in tools.offered(brain):
            found.append((f"mcp {tool.name}", _fields(tool.input_schema, given=True)))
    return {owner: sorted({*facts}) for owner, facts in sorted(found, key=lambda pair: pair[0])}


def _python():
    for name in organism.__all__:
        value = getattr(organism, name)
        if not inspect.isclass(value):
            yield f"python {name}", _parameters(value) if inspect.isfunction(value) else []
            continue
        own = [kind for kind in value.__mro__ if kind.__module__.startswith("organism")]
        members = {key for kind in own for key in (*vars(kind), *inspect.get_annotations(kind))}
        facts = [key for key in members if not key.startswith(("_", "model_"))]
        if issubclass(value, BaseModel):
            facts += [NEEDS + key for key, f in value.model_fields.items() if f.is_required()]
        yield f"python {name}", facts
        # The kernel makes the contexts, and a protocol is never made.
        made = not (name.endswith("Context") or getattr(value, "_is_protocol", False))
        for key in members:
            if not key.startswith("_") or (key == "__init__" and made):
                member = inspect.getattr_static(value, key, None)
                if inspect.isfunction(member := getattr(member, "__func__", member)):
                    yield f"python {name}.{key}", _parameters(member)


def _parameters(function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield "*" if each.kind is each.VAR_POSITIONAL else "**"
            continue
        if each.kind is not each.POSITIONAL_ONLY:
            yield each.name
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{each.name}@{place}"
        if each.default is each.empty:
            yield NEEDS + each.name


def _commands(brain, home, parked):
    verbs = [verb.name for verb in brain.verbs.all()]
    for word in [*verbs, *COMMANDS]:
        text = _printed(word, "--help")
        terms = re.findall(
            r"(?m)^  (\S.*?)(?:  |$)", text[text.index("\n\n", text.index("\n  ")) :]
        )
        flags = re.findall(r"(?<![\w-])--?[a-z][\w-]*|(?<=\|)\w+|\w+(?=\|)", " ".join(terms))
        places = [term.split()[0] for term in terms if not term.startswith("-")]
        yield f"brain {word}", [*flags, *(f"{name}@{at}" for at, name in enumerate(places))]
    for verb in verbs:
        request = brain.verbs.request_type(verb)
        yield f"request {verb}", _fields(brain.verbs.form(verb).model_json_schema(), given=True)
        yield f"json {verb}", _fields(request.result_type.model_json_schema(mode="serialization"))
    uses = {
        "runs": ["runs"],
        "runs RUN": ["runs", parked["write"]],
        "check": ["check"],
        "graph": ["graph"],
        "init": ["init", home / "new"],
        "new": ["new", "faculty", "count", "--workspace", home / "new"],
        "install": ["install", "--dir", home / "new"],
        "backup": ["backup", home / "backup.tar"],
        "board": ["board", "--out", home / "board"],
        "failure": ["runs", "nothing"],
    }
    for name, args in uses.items():
        yield f"json {name}", _keys(json.loads(_printed(*args, "--json")))


def _routes(workspace, parked):
    served = app.build(Service(workspace, "none"), "key", "127.0.0.1")
    client = TestClient(served, "http://127.0.0.1", headers={"X-API-Key": "key"})
    document = client.get("/openapi.json").raise_for_status().json()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            facts = [f"{each['in']}:{each['name']}" for each in operation.get("parameters", [])]
            facts += [f"status:{status}" for status in operation["responses"]]
            for body in operation.get("requestBody", {}).get("content", {}).values():
                facts += _fields(body["schema"], document, given=True)
            yield f"http {method.upper()} {path}", facts
    for path in ("/", "/health", "/verbs", "/runs", "/runs/{write}", "/tasks"):
        reply = client.get(path.format(**parked)).raise_for_status()
        yield f"json GET {path}", _keys(reply.json())


def _printed(*args):
    with redirect_stdout(io.StringIO()) as out:
        main([*map(str, args)])
    return out.getvalue()


def _keys(value, at=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, at)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield at + key
            yield from _keys(item, f"{at}{key}.")


def _fields(schema, document=None, at="", *, given=False):
    """Each field of a JSON Schema by its dotted name, with its types and its allowed values."""
    document = document or schema
    if "$ref" in schema:
        target = document
        for key in schema["$ref"].split("/")[1:]:
            target = target[key]
        schema = target
    if at and schema.get("type", "null") != "null":
        yield f"{at[:-1]}:{schema['type']}"
    yield from (f"{at[:-1]}={choice}" for choice in schema.get("enum", []))
    yield from (NEEDS + name for name in schema.get("required", []) if given and not at)
    for inner in filter(None, [*schema.get("anyOf", []), schema.get("items")]):
        yield from _fields(inner, document, at, given=given)
    for name, inner in schema.get("properties", {}).items():
        yield from [*_fields(inner, document, f"{at}{name}.", given=given)] or [at + name]


def recorded():
    return {owner: facts.split() for owner, facts in json.loads(FILE.read_text()).items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        os.environ.update(BRAIN_WORKSPACE=str(home / "workspace"), BRAIN_EMBEDDER="none")
        now = observe(home, restore(RELEASES / "0.1.0", home))
    if FILE.exists() and (broken := breaks(recorded(), now)):
        sys.exit("\n".join(["Not recorded, since programs would break:", *broken]))
    FILE.write_text(json.dumps({k: " ".join(v) for k, v in now.items()}, indent=1) + "\n")
