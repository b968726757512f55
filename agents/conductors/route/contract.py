from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    ConfigDict,
    Field,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    model_serializer,
    model_validator,
)

from organism import Decision, Positional, Request


class RouteDecision(Decision):
    """The verb's own fields follow these, at the top level."""

    model_config = ConfigDict(extra="allow")

    verb: str | None = None
    args: list[str] = []
    unfavourable: bool = False
    caution: bool = False
    path_fields: list[str] = []
    """Which of the verb's fields are paths, so that a store or a door can trade them."""

    def favourable(self) -> bool:
        return super().favourable() and not self.unfavourable

    def cautious(self) -> bool:
        return self.caution

    def with_child(self, child: Any) -> Self:
        fields = child.model_dump(mode="json", by_alias=True)
        theirs = {
            name: each for name, each in fields.items() if name not in type(self).model_fields
        }
        paths = [name for name, value in child if isinstance(value, Path) and name in theirs]
        return self.model_copy(update=theirs | {"caution": child.cautious(), "path_fields": paths})

    @model_serializer(mode="wrap")
    def _refer(self, dump: SerializerFunctionWrapHandler, info: SerializationInfo):  # type: ignore[no-untyped-def]
        fields = dump(self)
        for name in self.path_fields if info.context else []:
            if name in fields:
                fields[name] = (info.context or {})["paths"].refer(Path(fields[name]))
        return fields

    @model_validator(mode="after")
    def _locate(self, info: ValidationInfo) -> Self:
        if info.context:
            for name in self.path_fields:
                setattr(self, name, str(info.context["paths"].locate(getattr(self, name))))
        return self


class RouteRequest(Request[RouteDecision]):
    text: Annotated[str, Positional] = Field(
        max_length=2000, pattern=r"\S", description="What you want, in plain words"
    )
    dry_run: bool = Field(default=False, description="Say what would run, and run nothing")
