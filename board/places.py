"""Keep this machine's paths out of text that is shown elsewhere."""

import re
from contextlib import suppress
from pathlib import Path

import organism
from organism.errors import BrainError
from organism.kernel.brain import Brain


class Places:
    def __init__(self, brain: Brain) -> None:
        self.notes: list[Path] = []
        with suppress(BrainError):  # Vitals reports a damaged index.
            self.notes = [folder.path for folder in brain.views.memory.folders()]
        names = {
            Path.home(): "~",
            **{Path(folder): "organism" for folder in organism.__path__},
            **{folder: folder.name for folder in self.notes},
            brain.workspace.root: "workspace",
        }
        self._names = {str(path): name for path, name in names.items() if path != path.parent}
        longest_first = sorted(self._names, key=len, reverse=True)
        self._known = re.compile(rf"(?<![\w.])({'|'.join(map(re.escape, longest_first))})(?![\w-])")

    def hide(self, text: str) -> str:
        return self._known.sub(lambda found: self._names[found[1]], text)
