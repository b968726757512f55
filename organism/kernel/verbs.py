"""Agents and compositions alike, as the verbs that a door or `route` offers."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from organism.disk.files import read_text
from organism.errors import BrainError, InputError
from organism.kernel import arguments, graph, loader
from organism.kernel.arguments import Argument
from organism.kernel.contract import Internal, Request, Thing
from organism.kernel.entries import Agent, Composition, Tier, WorkType
from organism.kernel.registry import Registry, is_off
from organism.record import Record


class Verb(Record):
    name: str
    agent: str
    """The agent that does it. For a composition, another name than its own."""
    tier: Tier
    summary: str
    examples: list[str]
    fixed: list[str] = []
    """A composition's arguments."""
    routed: bool = True
    """Whether plain words may be taken to mean it."""
    uses: dict[str, list[str]] = {}
    """More examples, by the flags that they call for."""


class Verbs:
    """Listing imports no agent. The rest imports one contract, and raises if that is broken."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._examples = cache(_examples)

    def all(self) -> list[Verb]:
        agents, compositions = self._registry.agents, self._registry.compositions
        composed = [name for name, each in compositions.items() if each.verb in agents]
        return [self.get(name) for name in (*agents, *composed)]

    def get(self, name: str) -> Verb:
        composition = self._registry.compositions.get(name)
        agent = self._registry.agent(composition.verb if composition else name)
        return self._verb(agent, composition)

    def off(self) -> list[tuple[Verb, InputError]]:
        """Those of the packs that are switched off, each with the error that says so."""
        off, found = self._registry.off, []
        for name, entry in off.items():
            composition = entry if isinstance(entry, Composition) else None
            agent = (self._registry.agents | off).get(composition.verb) if composition else entry
            if isinstance(agent, Agent):
                found.append((self._verb(agent, composition), is_off(name, entry.pack)))
        return found

    def kinds_of_thing(self) -> dict[str, dict[str, Any]]:
        """Each kind that a pack declares, with its `called` and `by_name`."""
        return {kind: dict(each.options) for kind, each in self._registry.hooks("things").items()}

    def things(self, kind: str, ctx: object) -> list[Thing]:
        """What the workspace holds of a kind. `ctx` is the asking agent's, with `mind`."""
        entry = self._registry.hooks("things").get(kind)
        try:
            return [Thing.model_validate(each) for each in loader.call(entry, ctx)] if entry else []
        except BrainError:
            raise
        except Exception as error:  # A generator's own code runs only here.
            cause = f"The things of the kind {kind} cannot be listed: {error}."
            raise BrainError(cause, "Correct the code that [things] names.") from error

    def work_types(self) -> dict[str, WorkType]:
        """Those of the packs that are on, by name."""
        return dict(self._registry.work)

    def work(self, type: str, headers: Mapping[str, str]) -> WorkType | None:
        """How a task of this type, with these headers, is worked. Raises if it cannot be."""
        known = self._registry.work_off | self._registry.work
        takers = (
            each for each in known.values() if type in each.takes and headers.get(each.source)
        )
        work = next(takers, known.get(type))
        if work and work.name not in self._registry.work:
            raise is_off(f"The work type {work.name}", work.pack)
        if work and work.pack != "workspace":
            self._registry.require_own(work.driver)
            self._registry.require_own(work.closer)
        return work

    def arguments(self, name: str) -> list[Argument]:
        """Those that a caller may give: not the ones that a composition fixes."""
        kind = self.request_type(name)
        fixed = {kind.model_fields[field].alias or field for field in self.fixed(name)}
        return [each for each in arguments.describe(kind) if each.name not in fixed]

    def request(self, name: str, args: Sequence[str]) -> Request[Any]:
        """The request that `brain NAME ARGS` would make."""
        values = self._values(name, args) | self.fixed(name)
        return arguments.build(self.request_type(name), values, name)

    def request_type(self, name: str) -> type[Request[Any]]:
        return loader.request_type(self._registry, self._registry.agent(self.get(name).agent))

    def fixed(self, name: str) -> dict[str, Any]:
        args = self.get(name).fixed
        return self._values(name, args) if args else {}

    def form(self, name: str) -> type[BaseModel]:
        """The fields that a caller may give, as a model for a door's schema."""
        kind, fixed = self.request_type(name), self.fixed(name)
        fields: dict[str, Any] = {
            field: (info.annotation, copy(info))
            for field, info in kind.model_fields.items()
            if field not in fixed and Internal not in info.metadata
        }
        title = f"{name.title().replace('-', '').replace('_', '')}Arguments"
        return create_model(title, __config__=ConfigDict(extra="forbid"), **fields)

    def holders(self, name: str, organ: str) -> set[str]:
        """The agents that hold the organ, among the verb's own and all that it may hand off to."""
        agents, reached = self._registry.agents, [self.get(name).agent]
        for each in reached:
            further = graph.reach(self._registry, agents[each], "hands_off")
            reached += [other for other in further if other in agents and other not in reached]
        return {each for each in reached if organ in agents[each].organs}

    def words(self, name: str, values: Mapping[str, Any]) -> list[str]:
        """The command-line words for these values, which go by the names in `arguments`."""
        plain: list[str] = []
        flags: list[str] = []
        for argument in self.arguments(name):
            value, flag = values.get(argument.name), argument.spelling
            for each in value if isinstance(value, list) else [value]:
                if each is None or each is False:
                    continue
                if not flag.startswith("-"):
                    plain.append(str(each))
                else:
                    flags += [flag] if argument.kind == "switch" else [flag, str(each)]
        # Text that opens with a dash must never be read as a flag.
        dashed = any(word.startswith("-") for word in plain)
        return [*flags, "--", *plain] if dashed else [*plain, *flags]

    def values(self, name: str, args: Sequence[str]) -> dict[str, Any]:
        """The reverse of `words`. Nothing is validated, and no path is looked at."""
        fields = self.request_type(name).model_fields
        return {fields[key].alias or key: each for key, each in self._values(name, args).items()}

    def _verb(self, agent: Agent, composition: Composition | None) -> Verb:
        entry = composition or agent
        beside = agent.folder / (f"examples.{entry.name}.txt" if composition else "examples.txt")
        plain: list[str] = []
        uses: dict[str, list[str]] = {}
        for lines in (entry.examples, self._examples(beside)):
            under = plain
            for line in lines:
                if line.startswith("--"):
                    under = uses.setdefault(line, [])
                else:
                    under.append(line)
        return Verb(
            name=entry.name,
            agent=agent.name,
            tier=agent.tier,
            summary=entry.summary,
            examples=plain,
            fixed=[*composition.args] if composition else [],
            routed=agent.routed or bool(composition),
            uses=uses,
        )

    def _values(self, name: str, args: Sequence[str]) -> dict[str, Any]:
        parameters = [*arguments.parameters(name, self.request_type(name))]
        return arguments.given(arguments.parse(name, parameters, args) or {})


def _examples(file: Path) -> list[str]:
    """Things that a person would say to get a verb, one a line."""
    with suppress(InputError):
        return [line.strip() for line in read_text(file).split("\n") if line.strip()]
    return []
