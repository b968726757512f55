"""All that a program can rely on, as facts about each name, command, route and tool.

    python -m tests.compatibility.surface

records additions in `surface.json`, and refuses to record a break.
"""

import io
import json
import os
import re
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace

from fastapi.testclient import TestClient

import organism
from organism.doors.cli.main import COMMANDS, main
from organism.doors.http import app
from organism.doors.http.service import Service
from organism.doors.mcp import tools
from organism.kernel.brain import Brain
from organism.workspace import Workspace
from tests.compatibility import names
from tests.compatibility.names import NEEDS
from tests.compatibility.workspaces import RELEASES, restore

FILE = Path(__file__).with_name("surface.json")
PROBE = Path(__file__).with_name("probe")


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
        found = [*python_names(home, recorded()).items()]
        found += [*_commands(brain, home, parked), *_routes(workspace, parked)]
        for tool in tools.offered(brain):
            found.append((f"mcp {tool.name}", _fields(tool.input_schema, given=True)))
    return {owner: sorted({*facts}) for owner, facts in sorted(found, key=lambda pair: pair[0])}


def python_names(home, before):
    """Looked at from inside a run, where an agent's context is alive."""
    found, contexts = {}, []

    def look(ctx):
        contexts.append(ctx)
        if len(contexts) == 2:
            found.update(names.observe(contexts[1], contexts[0], before))

    sys.modules["surface_probe"] = SimpleNamespace(look=look)
    decision = organism.Organism(home / "probe", model="none", agents_from=PROBE).run("look")
    assert decision.status == "done", decision.error
    return found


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
