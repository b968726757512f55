"""The base of every typed record, and plain words for what is wrong with one."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, ValidationError


class Record(BaseModel):
    """A pydantic model whose validator is built on first use, which keeps start-up short."""

    model_config = ConfigDict(defer_build=True)


def explain(
    error: ValidationError, names: Mapping[str, str] | None = None, within: str = ""
) -> str:
    """One line for all of the error's findings, without the values, which may be secret.

    `names` gives a field the spelling that the user knows it by, and `within` is its table's name.
    """
    findings = []
    for finding in error.errors():
        message = finding["msg"].removeprefix("Value error, ").rstrip(".")
        if finding["type"] == "extra_forbidden":
            message = "not a known name"
        parts = [(names or {}).get(str(part), str(part)) for part in finding["loc"]]
        place = ".".join(filter(None, [within, *parts]))
        findings.append(f"{place}: {message}" if place else message)
    return "; ".join(findings) + "."
