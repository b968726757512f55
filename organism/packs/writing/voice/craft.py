"""The craft standard: one prompt file, which the workspace's `prompts/craft.md` replaces."""

import re
from pathlib import Path

from organism.disk.prompt_files import read, uncommented
from organism.packs.writing.voice.profiles import DEFAULTS

_ONLY = re.compile(r"## .*\(((?:article|post|docs)(?:, ?(?:article|post|docs))*)\)\s*", re.I)


def load(root: Path, format: str) -> str:
    """A section headed like `## Figures (article, docs)` is only for the formats that it names."""
    own = root / "prompts" / "craft.md"
    _, text = read(own if own.exists() else DEFAULTS / "prompts" / "craft.md")
    kept, applies = [], True
    for line in uncommented(text).split("\n"):
        if line.startswith("## "):
            only = _ONLY.fullmatch(line)
            applies = not only or format in only[1].lower()
            kept += [line[: only.start(1) - 1].rstrip() if only else line] * applies
        elif applies:
            kept.append(line)
    return "\n".join(kept).strip()
