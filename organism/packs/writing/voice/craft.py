"""The craft standard: one prompt file, which the workspace's `prompts/craft.md` replaces."""

import re
from collections.abc import Sequence
from pathlib import Path

from organism.disk.prompt_files import read, uncommented
from organism.packs.writing.voice.profiles import DEFAULTS

_ONLY = re.compile(r"## .*\(((?:article|post|docs)(?:, ?(?:article|post|docs))*)\)\s*", re.I)
_RULES = {
    "headings": "Three parts",
    "deck": "Deck",
    "callouts": "Callouts",
    "figures": "Figures",
}
"""The rule that asks for each part of the layout."""


def load(root: Path, format: str, without: Sequence[str] = ()) -> str:
    """A section headed like `## Figures (article, docs)` is only for the formats that it names."""
    own = root / "prompts" / "craft.md"
    _, text = read(own if own.exists() else DEFAULTS / "prompts" / "craft.md")
    waived = tuple(f"- **{_RULES[name]}.**" for name in without)
    kept, applies = [], True
    for line in uncommented(text).split("\n"):
        if line.startswith("## "):
            only = _ONLY.fullmatch(line)
            applies = not only or format in only[1].lower()
            kept += [line[: only.start(1) - 1].rstrip() if only else line] * applies
        elif applies and not line.startswith(waived):
            kept.append(line)
    return "\n".join(kept).strip()
