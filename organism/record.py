"""The base of every typed record, and plain words for what is wrong with one."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Record(BaseModel):
    """A pydantic model whose validator is built on first use, which keeps start-up short."""

    model_config = ConfigDict(defer_build=True)


def explain(error: ValidationError) -> str:
    """One line for all of the error's findings, without the values, which may be secret."""
    findings = []
    for finding in error.errors():
        message = finding["msg"].removeprefix("Value error, ").rstrip(".")
        if finding["type"] == "extra_forbidden":
            message = "not a known name"
        place = ".".join(str(part) for part in finding["loc"])
        findings.append(f"{place}: {message}" if place else message)
    return "; ".join(findings) + "."
