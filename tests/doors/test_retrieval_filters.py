"""Every door takes retrieval's filters, and reads a whole note."""

import asyncio
import json

import pytest
from mcp import Client

from organism import Organism
from organism.doors.mcp.server import build
from organism.doors.worker import Worker
from organism.workspace import Workspace
from tests.doors.http.serving import serving

NOTES = {
    "2025-03-01.md": "- sowed leeks #garden\n",
    "2025-03-08.md": "- see [[Rust]]\n",
    "2025-03-15.md": "- [ ] order netting\n",
    "Rust.md": "---\ndate: 2024-01-01\n---\nOrange spots on leeks.\n",
}
FILTERS = [
    ({"tag": ["garden"]}, "2025-03-01.md"),
    ({"since": "2025-03-02", "until": "2025-03-08"}, "2025-03-08.md"),
    ({"links_to": "rust"}, "2025-03-08.md"),
    ({"tasks": True}, "2025-03-15.md"),
    ({"query": "leeks", "until": "2024-12-31"}, "Rust.md"),
]


@pytest.fixture(params=["command", "python", "http", "mcp"])
def retrieval(request, brain, workspace, tmp_path):
    (tmp_path / "notes").mkdir()
    for name, text in NOTES.items():
        (tmp_path / "notes" / name).write_text(text)
    brain("ingest", tmp_path / "notes")

    def command(query="", **fields):
        flags = [
            f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
            for name, values in fields.items()
            for value in (values if isinstance(values, list) else [values])
        ]
        return brain("retrieval", query, *flags, "--json").json

    def python(**fields):
        return json.loads(Organism(workspace).consult("retrieval", **fields).model_dump_json())

    async def tool(fields):
        async with Client(build(Worker(Workspace(workspace), "mcp", "none"))) as client:
            return (await client.call_tool("retrieval", fields)).structured_content

    if request.param == "http":
        with serving(workspace) as served:
            yield lambda **fields: served.client.post("/faculties/retrieval", json=fields).json()
    elif request.param == "mcp":
        yield lambda **fields: asyncio.run(tool(fields))
    else:
        yield command if request.param == "command" else python


def test_filters_and_reading(retrieval):
    for fields, source in FILTERS:
        assert [passage["source"] for passage in retrieval(**fields)["passages"]] == [source]
    [tagged] = retrieval(tag=["garden"])["passages"]
    assert (tagged["tags"], tagged["date"]) == (["garden"], "2025-03-01")
    read = retrieval(read="rust")
    assert read["text"] == "Orange spots on leeks."
    assert read["note"]["backlinks"] == ["2025-03-08.md"]
