"""The embedder that a workspace's settings name. Choosing one loads nothing."""

import os
from importlib.util import find_spec
from typing import TYPE_CHECKING

from organism.errors import InputError
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.organs.memory.protocol import Embedder


def embedder(workspace: Workspace) -> "Embedder | None":
    settings = workspace.settings.embedding
    override = os.environ.get("BRAIN_EMBEDDER", "").strip().lower()
    if override not in ("", "none"):
        mend = "It can only be `none`. Choose a provider under [embedding] in brain.toml."
        raise InputError(f"BRAIN_EMBEDDER is {override!r}.", mend)
    if override or settings.provider == "none":
        return None
    if settings.provider == "gemini":
        from organism.kernel.embedding.gemini import GeminiEmbedder

        return GeminiEmbedder(settings)
    if not (find_spec("onnxruntime") and find_spec("tokenizers")):
        return None  # The install had no wheel for this machine, and said so.
    from organism.kernel.embedding.local import LocalEmbedder

    return LocalEmbedder(settings, workspace.root)
