"""What a check may name in `applies_to`: a file, the workspace, an action, or `action:target`."""

from collections.abc import Sequence

_ACTIONS = ("deliver", "withdraw", "merge", "build", "effect")


def check_subjects(names: Sequence[str]) -> Sequence[str]:
    """A misspelt name is refused, since its check would silently never run."""
    for name in names:
        if name not in ("file", "workspace") and name.partition(":")[0] not in _ACTIONS:
            known = ", ".join(("file", "workspace", *_ACTIONS))
            raise ValueError(f"`applies_to` has {name!r}. Use {known}, or ACTION:TARGET.")
    return names
