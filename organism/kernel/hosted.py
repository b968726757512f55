"""A faculty on its own with the host as its model. Only a run can park, so it gets one."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict, Field

from organism.kernel import loader
from organism.kernel.contract import Decision, Request, Result
from organism.kernel.model.usage import Usage

if TYPE_CHECKING:
    from organism.kernel.brain import Brain
    from organism.kernel.consulting import Consulter
    from organism.kernel.journal import Journal


class Consulted(Decision):
    """Such a run's decision. Once it is done, it has the opinion's fields too."""

    model_config = ConfigDict(extra="allow", populate_by_name=True)
    is_favourable: bool = Field(default=True, alias="favourable")
    is_cautious: bool = Field(default=False, alias="cautious")

    def favourable(self) -> bool:
        return self.status == "done" and self.is_favourable

    def cautious(self) -> bool:
        return self.is_cautious


class _Asked(BaseException):
    """Not an `Exception`, so that no faculty takes it for a failure of the model."""


class Trial:
    """Stands in for a run's kept calls, to learn whether the faculty asks the model anything."""

    folder = Path()

    def get(self, key: str) -> str | None:
        raise _Asked

    def put(self, key: str, reply: str, usage: Usage) -> None:
        raise _Asked


def consult(brain: "Brain", request: Request[Any], *, by_person: bool = True) -> Result:
    """The opinion, or a run that is parked for the host's reply. Nothing else is stored."""
    hosted = brain.mode == "host" and loader.owner(brain.registry, request).host
    brain.trial = Trial() if hosted else None
    try:
        with suppress(_Asked):
            opinion: Result = brain.consult(request)
            return opinion
    finally:
        brain.trial = None
    return brain.advance(brain.accept(request, by_person=by_person, tier="faculty"))


def only_stage(brain: "Consulter", journal: "Journal") -> Consulted:
    kind = loader.request_type(brain.registry, brain.registry.agent(journal.run.agent))
    opinion = brain.consult(journal.load(kind, journal.run.state), journal)
    facts = {"favourable": opinion.favourable(), "cautious": opinion.cautious()}
    fields = opinion.model_dump(mode="json", by_alias=True)
    return Consulted.model_validate(fields | facts | {"message": opinion.show()})
