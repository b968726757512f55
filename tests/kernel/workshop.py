"""Write agents into a workspace, as a user does."""

import json
from textwrap import dedent, indent

import pytest

_CONTRACT = """\
from typing import *
from pydantic import Field
from organism import *

class Out({base}):
    value: Any = None

class In(Request[Out]):
{fields}
"""
_IMPORTS = "import os, sys\nfrom pathlib import Path\nfrom organism import *\n"


class Workshop:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def register(self, text):
        with (self.root / "registry.toml").open("a") as file:
            file.write(text + "\n")

    def faculty(self, name, body="return Out()", **entry):
        return self._add("faculty", "faculties", "Opinion", name, body, **entry)

    def conductor(self, name, body="return Out()", **entry):
        return self._add("conductor", "conductors", "Decision", name, body, **entry)

    def asker(self, name="asker", checkpoint="draft", headers=None, options=("yes", "no")):
        """A conductor that asks one question, and is blocked by a "no"."""
        headers = {"Type": "article", "Autonomy": "safe"} if headers is None else headers
        body = f"""
            ctx.work_on(ctx.mind.file_task("job", "A job", {headers!r}).id)
            file = ctx.mind.write("job", "draft.md", "First words.\\x1b]0;title\\x07")
            asked = Checkpoint(
                name={checkpoint!r}, question="Go on?", file=file, options={list(options)!r}
            )
            return Ask(asked, then, request)
        """
        then = """
            status = "blocked" if ctx.answer.text == "no" else "done"
            value = {**dict(ctx.answer), "draft": ctx.mind.read("job", "draft.md")}
            return Out(status=status, value=value)
        """
        self.conductor(name, body, then=then, organs=["mind"])

    def _add(self, tier, plural, base, name, body, fields="pass", then="pass", top="", **entry):
        path = f"agents/{plural}/{name}"
        folder = self.root / path
        folder.mkdir(parents=True)
        (folder / "AGENTS.md").write_text(f"Tier: {tier}\n")
        (folder / "contract.py").write_text(_CONTRACT.format(base=base, fields=_block(fields)))
        (folder / "agent.py").write_text(
            f"{_IMPORTS}from .contract import In, Out\n{top}\n"
            f"def run(request: In, ctx):\n{_block(body)}\n"
            f"def then(request: In, ctx):\n{_block(then)}\n"
        )
        entry = {"path": path, "summary": f"About {name}", **entry}
        lines = [f"{key} = {json.dumps(value)}" for key, value in entry.items()]
        self.register("\n".join([f"[agents.{name}]", *lines]))
        return folder

    def snapshot(self):
        paths = (p for p in self.root.rglob("*") if not p.name.endswith(("-wal", "-shm")))
        return {path: path.is_file() and path.read_bytes() for path in paths}


def _block(code):
    return indent(dedent(code).strip(), "    ")


@pytest.fixture
def shop(workspace):
    return Workshop(workspace)
