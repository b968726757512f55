"""A Gemini client with a time limit and retries, whose failures are plain errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from organism.errors import BrainError

if TYPE_CHECKING:
    from google.genai import Client


class GeminiError(BrainError):
    def __init__(self, cause: str, mend: str, status: int | None = None) -> None:
        super().__init__(cause, mend)
        self.status = status


def gemini_key() -> str:
    return (os.environ.get("GOOGLE_API_KEY") or os.environ.get("GEMINI_API_KEY") or "").strip()


@contextmanager
def gemini(seconds: float, attempts: int) -> Iterator["Client"]:
    """The SDK has neither a time limit nor retries unless it is given them."""
    if not (key := gemini_key()):
        raise GeminiError("Gemini needs a key.", "Set GEMINI_API_KEY.")
    import httpx2
    from google.genai import Client, errors, types

    retries = types.HttpRetryOptions(attempts=attempts, max_delay=10)
    options = types.HttpOptions(timeout=int(seconds * 1000), retry_options=retries)
    try:
        with Client(api_key=key, vertexai=False, http_options=options) as client:
            yield client
    except errors.APIError as error:
        said = str(error.message or error.status).replace(key, "[key]")[:300].rstrip(".")
        busy = error.code == 429 or error.code >= 500
        mend = "Try again later." if busy else "Check GEMINI_API_KEY and the model's id."
        raise GeminiError(f"Gemini answered {error.code}: {said}.", mend, error.code) from None
    except (httpx2.HTTPError, OSError, ValueError) as error:
        cause = f"Gemini gave no usable answer ({type(error).__name__})."
        raise GeminiError(cause, "Check the network, then try again.") from None
