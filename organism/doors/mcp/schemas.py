"""The JSON Schema of what a tool returns."""

from typing import Any

from pydantic import PydanticUserError

from organism.kernel.contract import Result
from organism.kernel.hosted import Consulted

_TEXT = {"type": ["string", "null"]}


def output_schema(kind: type[Result], *, may_park: bool = False) -> dict[str, Any]:
    """No field is required: clients check a failure against it too, and that has only `error`."""
    schema = _of(kind)
    fields, definitions = schema.get("properties", {}), schema.get("$defs", {})
    if may_park:  # A faculty that waits for the host's reply returns its run.
        run = _of(Consulted)
        definitions = run["$defs"] | definitions
        for name, field in run["properties"].items():
            fields[name] = {"anyOf": [fields[name], field]} if name in fields else field
    fields["error"] = {"anyOf": [fields["error"], _TEXT]} if "error" in fields else _TEXT
    if checkpoint := definitions.get("Checkpoint"):
        checkpoint["properties"]["text"] = _TEXT
    return {"type": "object", "properties": fields} | (
        {"$defs": definitions} if definitions else {}
    )


def _of(kind: type[Result]) -> dict[str, Any]:
    try:
        schema = kind.model_json_schema(mode="serialization")
    except PydanticUserError:  # A user's own type may have no schema, and its tool still works.
        return {}
    if "$ref" in schema:  # A recursive result.
        schema |= schema["$defs"][schema["$ref"].rpartition("/")[2]]
    return schema
