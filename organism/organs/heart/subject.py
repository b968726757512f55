"""What Heart's checks look at."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from organism.order import Order
from organism.organs.heart.leaks import Leaks
from organism.organs.heart.protocol import Reason
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.entailment import Entailment
    from organism.organs.memory.protocol import MemoryView
    from organism.organs.mind.protocol import MindView


@dataclass(frozen=True, eq=False)
class Subject:
    """A file, an order, both, or with neither the workspace. Checks only read it."""

    _workspace: Workspace
    mind: Callable[[], "MindView"]
    memory: Callable[[], "MemoryView"]
    order: Order | None = None
    file: Path | None = None
    text: str = ""
    """The file's text, or what an effect is given."""
    _entailment: Callable[[], "Entailment | None"] = lambda: None

    @property
    def entailment(self) -> "Entailment | None":
        """The local entailment model, unless it is turned off."""
        return self._entailment()

    @property
    def settings(self) -> Any:
        return self._workspace.settings

    def is_among(self, names: Sequence[str]) -> bool:
        """Whether a check that `applies_to` these bears on it. One that names none always does."""
        # A file that is checked alone is checked as it would be for a delivery.
        action = self.order.action if self.order else "deliver" if self.file else "workspace"
        own = {action, f"{action}:{self.order.target}" if self.order else "", self.file and "file"}
        return not names or not own.isdisjoint(names)

    def leaks(self, texts: Mapping[str, str], remove: str) -> Iterator[Reason]:
        """Credentials and private paths in further texts that would leave, each by its name."""
        found = Leaks(self._workspace, self.memory, remove)
        yield from found.secrets(texts)
        yield from found.paths(texts)


Check = Callable[[Subject], Iterable[Reason]]
