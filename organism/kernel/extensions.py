"""A workspace's own readers, checks, effects and targets, as functions for the organs to call."""

from collections.abc import Callable
from functools import partial
from typing import Any

from organism.errors import BrainError, RuleError
from organism.kernel import loader
from organism.kernel.registry import Extension, Registry

FUNCTIONS = {"readers": "read", "checks": "check", "effects": "act", "targets": "target"}


def of(registry: Registry, kind: str) -> dict[str, Callable[..., Any]]:
    """By name. Each is imported when it is first called."""
    return {each.name: partial(_call, each) for each in registry.extensions if each.kind == kind}


def function(extension: Extension) -> Callable[..., Any]:
    name = FUNCTIONS[extension.kind]
    found: Callable[..., Any] | None = getattr(loader.extension(extension), name, None)
    if not callable(found):
        cause = f"{extension.file} has no `{name}` function."
        raise RuleError(extension.name, "agent-layout", cause, "Add it, or correct `path`.")
    return found


def _call(extension: Extension, *arguments: Any) -> Any:
    try:
        return function(extension)(*arguments)
    except BrainError:
        raise
    except Exception as error:
        cause = f"{extension.file} failed: {type(error).__name__}: {error}."
        raise BrainError(cause, "Correct its code.") from error
