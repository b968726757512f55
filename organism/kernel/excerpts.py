"""A request or an opinion as the log holds it: JSON, with whatever is very long cut short."""

from typing import Any

from pydantic import BaseModel

from organism.kernel.contract import PathCodec

LONGEST_TEXT = 2_000
MOST_ITEMS = 50


def excerpt(value: BaseModel, paths: PathCodec | None, **options: Any) -> dict[str, Any]:
    context = {"paths": paths} if paths else None
    try:
        fields = value.model_dump(
            mode="json", by_alias=True, context=context, fallback=repr, warnings=False, **options
        )
    except ValueError:  # Such as bytes that are no text. The conductor can still use them.
        fields = {"repr": repr(value)}
    return {name: _cut(each) for name, each in fields.items()}


def _cut(value: Any) -> Any:
    if isinstance(value, str) and (more := len(value) - LONGEST_TEXT) > 0:
        return f"{value[:LONGEST_TEXT]}… ({more:,} more characters)"
    if isinstance(value, dict):
        return {name: _cut(each) for name, each in value.items()}
    if isinstance(value, list):
        more = len(value) - MOST_ITEMS
        return [*map(_cut, value[:MOST_ITEMS]), *[f"… ({more:,} more)"] * (more > 0)]
    return value
