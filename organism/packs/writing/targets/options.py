"""A target's table in brain.toml, validated."""

from typing import Any, Self

from pydantic import ConfigDict, ValidationError

from organism.errors import InputError
from organism.record import Record, explain


class Options(Record):
    model_config = ConfigDict(extra="forbid", frozen=True)
    kind: str | None = None
    """The kind of target, when the table has a name of its own."""

    @classmethod
    def of(cls, name: str, table: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            cause = f"[targets.{name}] in brain.toml: {explain(error)}"
            raise InputError(cause, "docs/targets.md lists its settings.") from error
