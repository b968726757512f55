"""The directory and the digest as static pages that are fit to publish.

The digest is built from a closed vocabulary: agents' names, statuses, counts and times. A task's
title or id, a request, a question, an error and a reason of vitals can each quote a note, so
none of them reaches a template.
"""

import os
import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from organism.doors.http.scrubbing import Scrubbers
from organism.errors import InputError
from organism.kernel.brain import Brain
from organism.text.credentials import redact, secret_variables

from . import catalogue
from .digest import Digest, Item
from .maintenance import examine
from .owned_files import write_owned
from .rendering import render

_ASSETS = ("board.css", "home.css", "directory.css", "icon.svg")
# An agent or a check can make up a name as it runs, so only the built-in ones' are shown.
_CHECKS = ("settings", "index", "runs", "tasks", "commands")
_ABSOLUTE = re.compile(r"(?:file://|(?<![\w./:~>*-]))(?:/[\w.@+-]+){2,}/?|\b[A-Za-z]:\\[^\s`]+")


def export(brain: Brain, folder: Path) -> list[Path]:
    """Write the pages, and return their files."""
    scrub, notes = Scrubbers(brain)().text, [each.path for each in brain.views.memory.folders()]
    if any(folder.is_relative_to(each) for each in notes):
        cause = f"{folder} is among your notes, which are never written to."
        raise InputError(cause, "Name a folder outside them.")
    secrets = secret_variables(os.environ)

    def hide(text: str) -> str:
        for each in notes:  # Even the folder's name is private.
            text = text.replace(str(each), "notes")
        return _ABSOLUTE.sub("PATH", scrub(redact(text, secrets)))

    def page(template: str, root: str, values: dict[str, Any]) -> bytes:
        html = render(template, exported=True, root=root, hide=hide, **values)
        return html.encode(errors="replace")

    files = {
        "index.html": page("summary.html", "", _summary(brain)),
        "agents.html": page("agents.html", "", catalogue.directory(brain, public=True)),
    }
    for name, agent in brain.registry.agents.items():
        values = catalogue.entry(brain, agent, hide, public=True)
        files[f"agents/{name}.html"] = page("agent.html", "../", values)
    for name in _ASSETS:
        files[f"static/{name}"] = (Path(__file__).with_name("static") / name).read_bytes()
    return write_owned(folder, files)


def _summary(brain: Brain) -> dict[str, Any]:
    digest, health = Digest.of(brain), examine(brain)
    checks = Counter(
        (each.check if each.check in _CHECKS else "other", each.level) for each in health.reasons
    )
    return {
        "made": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "has_runs": brain.workspace.state.exists(),
        "waiting": [_row(brain, item) for item in digest.waiting],
        "failed": [_row(brain, item) for item in digest.failed],
        "tasks": {state: len(tasks) for state, tasks in digest.tasks.items()},
        "verdict": health.verdict,
        "checks": checks,
    }


def _row(brain: Brain, item: Item) -> dict[str, str]:
    agent = brain.registry.agents.get(item.inner.agent)
    built_in = agent and brain.registry.packs[agent.pack].origin == "built-in"
    return {
        "run": item.run.id,
        "agent": item.inner.agent,
        "status": item.run.status,
        "checkpoint": item.inner.checkpoint or "" if built_in else "",
        "when": item.run.updated[:16].replace("T", " ") + " UTC",
    }
