"""What every part of the kernel works with: a workspace, its registry, and its organs."""

import os
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from organism.errors import InputError
from organism.kernel import loader
from organism.kernel.contract import Checkpoint, Door, Request
from organism.kernel.entries import Agent
from organism.kernel.model.usage import Usage
from organism.kernel.organs import Organs
from organism.kernel.registry import Registry
from organism.record import explain
from organism.workspace import PackTables, Workspace

if TYPE_CHECKING:
    from organism.kernel.model.exchange import Backend
    from organism.kernel.verbs import Verbs
    from organism.organs.mind.events import Event
    from organism.organs.mind.history import History
    from organism.organs.senses.protocol import Senses

S = TypeVar("S", bound=BaseModel)
Listener = Callable[["Event"], None]
Mode = Literal["claude", "host", "none"]


class Services:
    def __init__(
        self,
        workspace: Workspace,
        *,
        registry: Registry | None = None,
        model: str | None = None,
        listener: Listener = lambda event: None,
        door: Door = "command",
        backend: "Backend | None" = None,
    ) -> None:
        self.registry = registry or Registry.load(workspace)
        self.workspace = workspace.reread(_tables(self.registry))
        self.listener = listener
        self.recorded_reads: dict[str, list[str]] | None = None
        """In a replay, what stands for the outside."""
        self.paid: list[Usage] = []
        """The cost of each model call that was made through this, in a run or not."""
        self.attended = False
        """Set by a door at which a person waits, and is asked without the run ending."""
        self._door = door
        self._backend = backend
        self.organs = Organs(self.workspace, self.registry, readonly=False)
        self.views = Organs(self.workspace, self.registry, readonly=True)
        self._mode = _chosen_mode(model)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.views.close()
        self.organs.close()

    @cached_property
    def verbs(self) -> "Verbs":
        from organism.kernel.verbs import Verbs

        return Verbs(self.registry)

    @property
    def mode(self) -> str:
        return self._mode or "claude"

    @property
    def history(self) -> "History":
        from organism.organs.mind.history import StoredHistory

        return StoredHistory(self.views.mind.store, self.views.mind.thread_store)

    @property
    def senses(self) -> "Senses":
        if self.recorded_reads is None:
            return self.views.senses
        from organism.kernel.senses_cache import RecordedSenses

        return RecordedSenses(self.recorded_reads)

    def question(self, run: str) -> Checkpoint | None:
        """The question that an answer to this run goes to, also if a child of it asks."""
        from organism.kernel.journal import Journal

        return Journal(self, self.history.run(run)).open_question()

    def request(self, verb: str, /, **fields: Any) -> Request[Any]:
        """A verb's request, for a caller that knows the verb only by name."""
        try:
            return self.verbs.request_type(verb).model_validate(fields | self.verbs.fixed(verb))
        except ValidationError as error:
            raise InputError(f"{verb}: {explain(error)}", f"See `brain {verb} --help`.") from error

    def own_settings(self, agent: str, kind: type[S]) -> S:
        from organism.settings import read_table

        given = self.workspace.settings.agents.get(agent, {})
        return read_table(kind, given, f"agents.{agent}", self.workspace.settings_file)

    def _agent_for(self, request: Request[Any], tier: str) -> Agent:
        agent = loader.owner(self.registry, request)
        if agent.tier != tier:
            mend = "Consult a faculty; start a conductor."
            raise InputError(f"{agent.name} is a {agent.tier}, not a {tier}.", mend)
        return agent

    def validate(self, conductor: str) -> None:
        """Refuse bad settings, or a broken rule within the conductor's reach, before it acts."""
        from organism.kernel import graph_cache

        agent = self.registry.agent_of_run(conductor)
        graph_cache.require(self.workspace, self.registry, conductor)
        loader.entrypoint(self.registry, agent)
        _ = self.workspace.settings


def _tables(registry: Registry) -> PackTables:
    on = registry.hooks("settings")
    off = {each.name: each for each in registry.dormant if each.kind == "settings"}
    kinds = {name: partial(loader.load, each) for name, each in (off | on).items()}
    whole = not any(kind in ("packs", "settings") for kind, _ in registry.unread)
    return PackTables(kinds, frozenset(on), whole)


def _chosen_mode(given: str | None) -> str | None:
    mode = (given or os.environ.get("BRAIN_MODEL", "")).strip().lower()
    if mode and mode not in get_args(Mode):
        raise InputError(
            f"{'`model`' if given else 'BRAIN_MODEL'} is {mode!r}.",
            f"Use one of: {', '.join(get_args(Mode))}. ANTHROPIC_MODEL names the Claude model.",
        )
    return mode or None
