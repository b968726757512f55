"""A Gemini client with a time limit, whose failures are plain errors."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from organism.errors import BrainError

if TYPE_CHECKING:
    from google.genai import Client
    from google.genai.errors import APIError

_BRIEF_WAIT = 2.0


class GeminiError(BrainError):
    def __init__(
        self, cause: str, mend: str, status: int | None = None, wait: float | None = None
    ) -> None:
        super().__init__(cause, mend)
        self.status = status
        self.wait = wait
        """Seconds after which another try may succeed. None if waiting will not help."""


def gemini_key() -> str:
    return (os.environ.get("GOOGLE_API_KEY") or os.environ.get("GEMINI_API_KEY") or "").strip()


@contextmanager
def gemini(seconds: float) -> Iterator["Client"]:
    """The SDK has no time limit unless it is given one. It tries each call once."""
    if not (key := gemini_key()):
        raise GeminiError("Gemini needs a key.", "Set GEMINI_API_KEY.")
    import httpx2
    from google.genai import Client, errors, types

    options = types.HttpOptions(timeout=int(seconds * 1000))
    try:
        with Client(api_key=key, vertexai=False, http_options=options) as client:
            yield client
    except errors.APIError as error:
        raise _diagnose(error, key) from None
    except (httpx2.HTTPError, OSError, ValueError) as error:
        cause = f"Gemini gave no usable answer ({type(error).__name__})."
        raise GeminiError(cause, "Check the network, then try again.", wait=_BRIEF_WAIT) from None


def _diagnose(error: "APIError", key: str) -> GeminiError:
    said = " ".join(str(error.message or error.status).replace(key, "[key]").split())
    cause = f"Gemini answered {error.code}: {said[:300].rstrip('.')}."
    if error.code >= 500:
        return GeminiError(cause, "Try again later.", error.code, _BRIEF_WAIT)
    if error.code != 429:
        return GeminiError(cause, "Check GEMINI_API_KEY and the model's id.", error.code)
    details = json.dumps(error.details, default=str)
    # A daily quota comes with a short delay too, after which it is still spent.
    if "PerDay" in details:
        mend = "The quota for the day is spent. Try tomorrow."
        if "FreeTier" in details:
            mend = (
                "Turn on billing for the key's project: the free tier draws no pictures, and has "
                "a small quota for the day."
            )
        return GeminiError(cause, mend, error.code)
    told = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', details)
    return GeminiError(cause, "Try again later.", error.code, float(told[1]) + 1 if told else 30)
