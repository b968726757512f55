"""Find the entailment model, fetch it for a run that needs it, and ask it only what is new."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from organism import _released
from organism.disk.files import write_atomic
from organism.entailment import Odds
from organism.errors import BrainError, InputError
from organism.kernel import guard
from organism.kernel.embedding import model_files
from organism.kernel.entailment.readings import Readings, Texts
from organism.workspace import Workspace

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    from organism.kernel.entailment.network import EntailmentNetwork

Progress = Callable[[str], None]

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_RUNTIME = ("onnxruntime", "onnx", "tokenizers", "safetensors")
_EDITION = 1
"""Raise it when the graph changes, so that each machine converts the model again."""
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)
_loading = threading.Lock()


def chosen(workspace: Workspace) -> "LocalEntailment | None":
    """The model that the settings name. Choosing it loads nothing."""
    override = os.environ.get("BRAIN_ENTAILMENT", "").strip().lower()
    if override not in ("", "none"):
        mend = "It can only be `none`. Choose a model under [entailment] in brain.toml."
        raise InputError(f"BRAIN_ENTAILMENT is {override!r}.", mend)
    name = _released.entailment_model(workspace.settings)
    return None if override or name == "none" else LocalEntailment(name, workspace.root)


@contextmanager
def fetching(progress: Progress) -> Iterator[None]:
    """Within it, a model that is missing is fetched when it is first needed."""
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


class LocalEntailment:
    def __init__(self, name: str, root: Path) -> None:
        self.name = name
        folder = root / os.path.expanduser(name)  # noqa: PTH111 - never raises
        self._own = folder if name.startswith((".", "/", "~")) or folder.is_dir() else None
        self._failure: BrainError | None = None

    @property
    def files(self) -> list[Path]:
        """All of them, or none if the model is not on this machine."""
        folder = self._own or model_files.snapshot(self.name)
        found = [folder / name for name in _FILES] if folder else []
        return found if all(file.is_file() for file in found) else []

    def odds(self, pairs: Sequence[tuple[str, str]]) -> list[Odds]:
        return [Odds(*memoryview(reading).cast("f")) for reading in self._read(pairs)]

    def features(self, sentences: Sequence[str]) -> "NDArray[float32]":
        import numpy

        readings = self._read([(sentence,) for sentence in sentences])
        return numpy.array([numpy.frombuffer(reading, numpy.float32) for reading in readings])

    def fetch(self, progress: Progress) -> None:
        """Download what is missing, and convert it."""
        _check_runtime()
        if not self.files and not self._own:
            model_files.download_all(self.name, _FILES, "entailment", progress)
        with _loading, self._using():
            self._converted(progress)

    def _read(self, inputs: Sequence[Texts]) -> list[bytes]:
        if not inputs:
            return []
        with guard.suspended():
            self._fetch_for_a_run()
            with self._using():
                readings = Readings(self._home() / "readings.db")
                known = readings.get(inputs)
                if new := [texts for texts in dict.fromkeys(inputs) if texts not in known]:
                    with _loading:
                        graph = self._converted(_progress.get() or (lambda _: None))
                        network = _loaded(self.files[0].parent, graph)
                    rows = zip(new, network.read(new), strict=True)
                    read = {texts: row.tobytes() for texts, row in rows}
                    readings.put(read)
                    known |= read
        return [known[texts] for texts in inputs]

    def _fetch_for_a_run(self) -> None:
        if self.files or not (progress := _progress.get()):
            return
        if self._failure:  # Without a network, each sentence would wait for it again.
            raise self._failure
        try:
            self.fetch(progress)
        except BrainError as error:
            self._failure = error
            raise

    @contextmanager
    def _using(self) -> Iterator[None]:
        _check_runtime()
        if not self.files and self._own:
            cause = f"{self._own} does not have all of {', '.join(_FILES)}."
            raise BrainError(cause, "Correct `model` under [entailment] in brain.toml.")
        if not self.files:
            cause = "The entailment model is not on this machine."
            raise BrainError(cause, "Fetch it with `brain models --fetch`.")
        try:
            yield
        except Exception as error:  # Its libraries raise plain Exception.
            cause = f"The entailment model {self.name} cannot be used: {str(error)[:200]}."
            mend = f"Name a DeBERTa-v3 NLI model, or delete {self._home()} if it is damaged."
            raise BrainError(cause, mend) from error

    def _home(self) -> Path:
        """For what is made from these weights, in the folder that the hub keeps for that."""
        weights = self.files[-1].resolve()
        edition = [_EDITION, str(weights), weights.stat().st_size, int(weights.stat().st_mtime)]
        stamp = sha256(json.dumps(edition).encode()).hexdigest()[:16]
        return model_files.assets() / "organism-brain" / "entailment" / stamp

    def _converted(self, progress: Progress) -> Path:
        if not (graph := self._home() / "model.onnx").is_file():
            from organism.kernel.entailment.deberta import convert

            progress("Preparing the entailment model for this machine, which is done once.")
            config, _, weights = self.files
            write_atomic(graph, convert(json.loads(config.read_bytes()), weights))
        return graph


def _check_runtime() -> None:
    if missing := [name for name in _RUNTIME if not find_spec(name)]:
        cause = f"The entailment model needs {missing[0]}, which has no build for this machine."
        raise BrainError(cause, 'Set `model = "none"` under [entailment] in brain.toml.')


@lru_cache(maxsize=1)
def _loaded(folder: Path, graph: Path) -> "EntailmentNetwork":
    from organism.kernel.entailment.network import EntailmentNetwork

    return EntailmentNetwork(folder, graph)
