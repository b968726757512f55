"""Find a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import io
import logging
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from organism.errors import BrainError

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"
_BAR = 20
_WORTH_A_BAR = 10**7
_PATIENCE = 15


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path
    pooling: Path
    """May not exist; then the tokens are averaged."""


def in_folder(folder: Path) -> ModelFiles | None:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    if weights and (folder / "tokenizer.json").is_file():
        return ModelFiles(weights, folder / "tokenizer.json", folder / _POOLING)
    return None


def stamp(folder: Path) -> str:
    status = files.weights.stat() if (files := in_folder(folder)) else None
    return f"{status.st_size}-{int(status.st_mtime)}" if status else ""


def cached(model: str) -> ModelFiles | None:
    return in_folder(folder) if (folder := snapshot(model)) else None


def snapshot(model: str) -> Path | None:
    """Reads the hub cache's documented layout: importing its client would slow every search."""
    hub = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE")
    folder = Path(hub or _home() / "hub").expanduser() / f"models--{model.replace('/', '--')}"
    try:
        return folder / "snapshots" / (folder / "refs" / "main").read_text().strip()
    except OSError:
        return None


def assets() -> Path:
    """Where the hub's client lets a library keep what it makes from a model."""
    return Path(os.environ.get("HF_ASSETS_CACHE") or _home() / "assets").expanduser()


def _home() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(os.environ.get("HF_HOME") or f"{caches}/huggingface")


def download(model: str, progress: Callable[[str], None]) -> ModelFiles:
    """An embedding model."""
    fetch = partial(_fetch, model, "embedding", progress)
    tokenizer = fetch("tokenizer.json")
    fetch(_POOLING)
    if tokenizer and any(map(fetch, _WEIGHTS)) and (files := in_folder(tokenizer.parent)):
        return files
    raise BrainError(f"The hub has no ONNX model called {model}.", "Name one with onnx/model.onnx.")


def download_all(
    model: str, names: Sequence[str], kind: str, progress: Callable[[str], None]
) -> None:
    for name in names:
        if not _fetch(model, kind, progress, name):
            mend = f"Correct `model` under [{kind}] in brain.toml."
            raise BrainError(f"The hub has no {name} for a model called {model}.", mend)


def _fetch(model: str, kind: str, progress: Callable[[str], None], name: str) -> Path | None:
    """None if the hub has no such file."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        """Reports through the run's events, so that every door shows it."""

        reported = -1

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            kwargs.pop("name", None)
            super().__init__(*args, **kwargs | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if not self.total or self.total < _WORTH_A_BAR:
                return
            if (filled := _BAR * self.n // self.total) != self.reported:
                self.reported = filled
                size = f"{self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB"
                progress(f"Downloading the {kind} model [{'#' * filled:-<{_BAR}}] {size}")

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        # Ask once first: with no network, the download would keep retrying for half a minute.
        get_hf_file_metadata(hf_hub_url(model, name), timeout=_PATIENCE)
        return Path(hf_hub_download(model, name, tqdm_class=Bar))
    except Exception as error:  # The client raises its own errors, httpx's and OSError.
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            return None
        cause = f"{model} could not be downloaded ({type(error).__name__})."
        mend = "Check the network and the model's name, then run `brain models --fetch`."
        raise BrainError(cause, mend) from error
