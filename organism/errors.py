"""The errors that a user can meet. Each names its cause and, where there is one, its mend."""


class BrainError(Exception):
    """Something failed. Doors show `str(error)` and exit with `exit_code`."""

    exit_code = 1

    def __init__(self, cause: str, mend: str = "") -> None:
        super().__init__(f"{cause} {mend}".strip())
        self.cause = cause
        self.mend = mend


class InputError(BrainError):
    """Bad usage, input or settings: the user can mend it."""

    exit_code = 2


class RuleError(InputError):
    """An agent broke one of the organism's rules."""

    def __init__(self, agent: str, rule: str, cause: str, mend: str = "") -> None:
        super().__init__(f"{cause} [rule: {rule}]", mend)
        self.agent = agent
        self.rule = rule


class StaleError(InputError):
    """A reply names a turn of its thread that is not the last."""


class ModelError(BrainError):
    """The model gave no usable reply."""


class StoreError(BrainError):
    """A SQLite store is damaged, or cannot be opened or written."""
