"""What each failure of the Messages API means, and how a user mends it."""

import re
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import TYPE_CHECKING

from organism.errors import BrainError, InputError, ModelError

if TYPE_CHECKING:
    from anthropic import APIStatusError

LATER = "Wait a little, then try again."
ADDRESS = "Check the network and ANTHROPIC_BASE_URL, then try again."
SMALLER = "Set `context_tokens` under [model] in brain.toml to the model's real window."
_SHORTEST_KEY = 8
_NO_TOOLS = re.compile(r"not support tools", re.IGNORECASE)
# These come as a plain 400, so only their words tell them from a faulty request.
_SPEND_LIMIT = re.compile(r"(usage|spend(ing)?) limit", re.IGNORECASE)
_NO_CREDIT = re.compile(r"credit balance", re.IGNORECASE)
_TOO_LONG = re.compile(r"too long|context|max_tokens", re.IGNORECASE)
_CLAUDE_CODE_NAME = re.compile(r"opus|opusplan|sonnet|haiku|fable|best|default|.*\[1m\]", re.I)

# An error inside a stream comes with status 200, so only its type tells what it is.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "conflict_error": 409,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


class NoTools(ModelError):
    """A local server refuses tools for a model whose chat template has none."""


class NoEffort(ModelError):
    """An older model refuses to be told how hard to think."""


@dataclass
class Passing(Exception):
    """A failure that another try may get past."""

    cause: str
    mend: str
    wait: float | None = None
    busy: bool = False
    """The server has too much to do, which passes more slowly than a slip does."""


def diagnose(error: "APIStatusError", model: str, key: str) -> BrainError | Passing:
    status = error.status_code
    if status == 200:
        status = _STATUS_OF_TYPE.get(str(error.type), 500)
    words = quotable(str(error.api_message or f"status {status}"), key)
    if status == 401:
        return InputError(
            "The model's server rejected ANTHROPIC_API_KEY.",
            "Set it to a valid key and try again, or start afresh with --no-model.",
        )
    if "spend_limit" in (error.error_code or "") or (status == 400 and _SPEND_LIMIT.search(words)):
        return InputError(
            f"The account has reached a spend limit ({words}).",
            "Raise the limit in the Claude Console, or go on when its period ends.",
        )
    if status == 402 or (status == 400 and _NO_CREDIT.search(words)):
        cause = f"The account cannot pay for this call ({words})."
        return InputError(cause, "Add credit to it, then try again.")
    if status == 403:
        cause = f"ANTHROPIC_API_KEY may not use {model} ({words})."
        return InputError(cause, "Use another key, or set ANTHROPIC_MODEL to another model.")
    if status in (400, 404) and _CLAUDE_CODE_NAME.fullmatch(model):
        return InputError(
            f"ANTHROPIC_MODEL is {model}, an alias that only Claude Code knows ({words}).",
            "Unset it for brain, or give a full id, as in ANTHROPIC_MODEL=claude-opus-5-5.",
        )
    if status == 404:
        cause = f"The server does not know the model {model} ({words})."
        return InputError(cause, "Check ANTHROPIC_MODEL, and ANTHROPIC_BASE_URL (without /v1).")
    if status == 413:
        return ModelError(f"The prompt is too large for the server ({words}).", SMALLER)
    wait = _seconds(error.response.headers.get("retry-after", ""))
    if status == 429:
        return Passing(f"The model's rate limit was reached ({words}).", LATER, wait, busy=True)
    if status in (503, 529):
        return Passing(f"The model's server is overloaded ({words}).", LATER, wait, busy=True)
    if status in (408, 409) or status >= 500:
        return Passing(f"The model's server failed ({words}).", LATER, wait)
    if _NO_TOOLS.search(words):
        mend = "Choose a model whose chat template has tools."
        return NoTools(f"The model {model} cannot call tools.", mend)
    cause = f"The model's server refused the request ({words})."
    if _TOO_LONG.search(words):
        return ModelError(
            cause,
            "Set `context_tokens` and `max_tokens` under [model] in brain.toml within the "
            "model's limits.",
        )
    kind = NoEffort if "effort" in words.lower() else ModelError
    return kind(cause, "Mend what it names, or set ANTHROPIC_MODEL to another model.")


def without_key(text: str, key: str) -> str:
    """A short key is a local server's placeholder, which may well be a part of other words."""
    if len(key) >= _SHORTEST_KEY:
        return text.replace(key, "[key]")
    return re.sub(rf"(?<![\w.]){re.escape(key)}(?!\w)", "[key]", text) if key else text


def quotable(words: str, key: str) -> str:
    """One printable line without the key, which a proxy may echo."""
    words = "".join(char if char.isprintable() else " " for char in without_key(words, key))
    return " ".join(words.split())[:500].rstrip(".")


def _seconds(retry_after: str) -> float | None:
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        date = parsedate_tz(retry_after)
        return max(0.0, mktime_tz(date) - time.time()) if date else None
