"""One run's stored side: its record, its events and its kept model calls."""

import json
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from organism.kernel import autonomy, loader
from organism.kernel.contract import Checkpoint, Decision, PathCodec
from organism.kernel.hosted import Consulted
from organism.kernel.interrupt import Cancelled
from organism.kernel.model.usage import Usage
from organism.kernel.policies import Action
from organism.kernel.services import Services
from organism.organs.mind.protocol import Level
from organism.organs.mind.runs import Run

M = TypeVar("M", bound=BaseModel)
# The other events record what has already happened, which a cancellation must not hide.
_STOPPING_POINTS = ("status", "chunk", "tool_call", "consult", "review")
_PLACE = ("stage", "state", "checkpoint", "answer", "child", "go_on")


class Journal:
    def __init__(self, brain: Services, run: Run) -> None:
        self.run = run
        self._brain = brain
        self._mind = brain.organs.mind
        self.paths: PathCodec = self._mind
        self._store = self._mind.store

    def update(self, **changes: Any) -> None:
        run = replace(self.run, **changes)
        self._store.save(run)
        self.run = run

    def emit(self, kind: str, data: dict[str, Any]) -> None:
        if kind in _STOPPING_POINTS:
            self.stop_if_cancelled()
        event = self._store.log.append(self.run.id, self.run.stage, kind, data)
        self._brain.listener(event)

    def stop_if_cancelled(self) -> None:
        if self._store.cancelled(self.run.id):
            raise Cancelled

    def await_turn(self) -> None:
        """Among consults that go side by side, wait for the earlier ones to end."""

    def artifact(self, path: Path, destination: str | None) -> None:
        content = path.read_bytes()
        facts = {"name": path.name, "size": len(content), "sha256": sha256(content).hexdigest()}
        self.emit("artifact", {**facts, "file": self._mind.refer(path), "destination": destination})

    def get(self, key: str) -> str | None:
        self.stop_if_cancelled()  # Every model call and fetch is looked up before it is made.
        return self._store.kept_call(self.run.id, key)

    def put(self, key: str, reply: str, usage: Usage) -> None:
        self._store.keep_call(self.run.id, key, reply, usage.model_dump())

    def keep_place(self) -> None:
        """Keep how the stage that is now ending began."""
        place = {name: getattr(self.run, name) for name in _PLACE}
        self.put(f"place/{self.run.steps + 1}", json.dumps(place), Usage())

    def step_back(self) -> None:
        """If the last stage kept its place, have it run again, as if it had been cut short."""
        if place := self._store.kept_call(self.run.id, f"place/{self.run.steps}"):
            self.update(**json.loads(place))

    def usage(self) -> Usage:
        """What this run and its children have spent."""
        return Usage(**self._store.usage(self.run.id))

    def account(self) -> tuple[int, int]:
        """The tokens spent and granted. A run and all that it hands off to share one budget."""
        root = self._store.root(self.run)
        return Usage(**self._store.usage(root)).tokens, self._store.granted(root)

    def grant(self) -> None:
        tokens = self._brain.workspace.settings.model.run_tokens
        self._store.grant(self._store.root(self.run), tokens)

    @property
    def compose_folder(self) -> Path:
        """Where the host finds its prompt and writes its reply."""
        return self._brain.workspace.compose / self.run.id

    def level(self) -> Level:
        task = self._mind.task(self.run.task) if self.run.task else None
        return autonomy.level(self._brain.registry, task, auto=self.run.auto)

    def with_policy(self, checkpoint: Checkpoint) -> Checkpoint:
        return autonomy.with_policy(self._brain.registry, checkpoint)

    def action(self, checkpoint: Checkpoint) -> Action:
        return self._brain.registry.policies[checkpoint.policy].action(self.level())

    def dump(self, value: BaseModel) -> str:
        return value.model_dump_json(by_alias=True, context={"paths": self._mind})

    def load(self, kind: type[M], stored: str) -> M:
        return kind.model_validate_json(stored, context={"paths": self._mind})

    def checkpoint(self) -> Checkpoint | None:
        """The question that awaits an answer. A blocked run asks its last one again."""
        if self.run.pause:
            return self.with_policy(self.load(Checkpoint, self.run.pause))
        if self.run.checkpoint and (not self.run.answer or self.run.status == "blocked"):
            return self.with_policy(self.load(Checkpoint, self.run.checkpoint))
        return None

    def decision(self) -> Decision:
        """The decision as stored, which for an unfinished run is what it has reported so far."""
        registry = self._brain.registry
        agent = registry.agent_of_run(self.run.agent)
        alone = agent.tier == "faculty"
        kind = Consulted if alone else loader.request_type(registry, agent).result_type
        decision = self.load(kind, self.run.decision or "{}")
        assert isinstance(decision, Decision)
        return decision

    def child(self) -> "Journal | None":
        return Journal(self._brain, self._store.get(self.run.child)) if self.run.child else None

    def awaited(self) -> "Journal | None":
        """The child that a reply to this run is meant for."""
        child = self.child()
        return child if child and self._store.awaits(self.run, child.run) else None

    def open_question(self) -> Checkpoint | None:
        """The question that a reply to this run answers, however far down it was asked."""
        child = self.awaited()
        return child.open_question() if child else self.checkpoint()
