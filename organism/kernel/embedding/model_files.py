"""Find a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import io
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from organism.errors import BrainError

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"
_BAR = 20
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
    """Reads the hub cache's documented layout: importing its client would slow every search."""
    home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{home}/huggingface"
    hub = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE")
    folder = Path(hub or f"{home}/hub").expanduser() / f"models--{model.replace('/', '--')}"
    try:
        return in_folder(folder / "snapshots" / (folder / "refs" / "main").read_text().strip())
    except OSError:
        return None


def download(model: str, progress: Callable[[str], None]) -> ModelFiles:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        """Reports through the run's events, so that every door shows it."""

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            kwargs.pop("name", None)
            super().__init__(*args, **kwargs | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total > 10**6:
                bar = f"{'#' * round(_BAR * self.n / self.total):-<{_BAR}}"
                size = f"{self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB"
                progress(f"Downloading the embedding model [{bar}] {size}")

    def fetch(name: str) -> Path | None:
        try:
            # Ask once first: with no network, the download would keep retrying for half a minute.
            get_hf_file_metadata(hf_hub_url(model, name), timeout=_PATIENCE)
        except HfHubHTTPError as error:
            if error.response.status_code in (401, 403, 404):
                return None
            raise
        return Path(hf_hub_download(model, name, tqdm_class=Bar))

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    mend = "Check the network and the model's name, then run `brain ingest` again."
    try:
        tokenizer = fetch("tokenizer.json")
        fetch(_POOLING)
        if tokenizer and any(map(fetch, _WEIGHTS)) and (files := in_folder(tokenizer.parent)):
            return files
    except Exception as error:  # The client raises its own errors, httpx's and OSError.
        cause = f"{model} could not be downloaded ({type(error).__name__})."
        raise BrainError(cause, mend) from error
    raise BrainError(f"The hub has no ONNX model called {model}.", "Name one with onnx/model.onnx.")
