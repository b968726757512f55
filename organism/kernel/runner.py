"""Drive one run from stage to stage, saving after each, until it ends or parks."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from inspect import signature
from typing import Any, get_type_hints

from organism.errors import BrainError, InputError, RuleError
from organism.kernel import (
    answers,
    cancelling,
    freshness,
    graph,
    hosted,
    interrupt,
    loader,
    pacing,
    pauses,
    spans,
    waiting,
)
from organism.kernel.answers import Reply
from organism.kernel.consulting import Consulter
from organism.kernel.context import ConductorContext
from organism.kernel.contract import Answer, Checkpoint, Decision
from organism.kernel.entailment.local import fetching
from organism.kernel.failure import as_brain_error
from organism.kernel.journal import Journal
from organism.kernel.model.pause import Pause
from organism.kernel.steps import Ask, HandOff, Move, Next, Relay, Step, Wait


class Runner:
    def __init__(
        self, brain: Consulter, run: str, is_spare: Callable[[], bool] = lambda: False
    ) -> None:
        """A run that `is_spare` when it would park is cancelled, in the same transaction."""
        self._brain, self._is_spare = brain, is_spare
        self._store = brain.organs.mind.store
        self._journal = Journal(brain, self._store.get(run))
        self._agent = brain.registry.agent(self._journal.run.agent)

    def advance(self, reply: Reply | None = None, *, revive: bool = False) -> Decision:
        """Only with `revive` does a cancelled run go on."""
        with (
            spans.of_agent(self._agent.name, self._agent.tier) as span,
            interrupt.watching(self._journal.stop_if_cancelled),
            freshness.kept_fresh(self._brain, self._status),
        ):
            span.set({"organism.run": self._journal.run.id})
            decision = self._advance(reply, revive)
            span.set({"organism.status": decision.status})
            if decision._cause:
                span.fail(decision._cause)
            return decision

    def _status(self, message: str) -> None:
        self._journal.emit("status", {"message": message})

    def _advance(self, reply: Reply | None, revive: bool) -> Decision:
        journal = self._journal
        # Several who ask for the same waiting work each hold it for a moment.
        with self._store.hold(journal.run.id, 5 if journal.run.steps and not reply else 0.25):
            # One transaction: a refused reply changes nothing, and no cancellation slips between.
            with self._store.together():
                if revive and self._store.cancelled(journal.run.id):
                    cancelling.refuse_late(journal.run.id, reply or Reply())
                    cancelling.withdraw(self._store, journal.run.id)
                journal.run = self._store.get(journal.run.id)  # as the last holder left it
                # After a pause the stage runs again as it was, so its hand-off is not tried again.
                was_blocked = journal.run.status == "blocked" and not journal.run.pause
                if stop := self._admit(reply):
                    return stop
            try:
                return self._drive(reply, was_blocked)
            except interrupt.Cancelled:
                return self._end(self._cancelled())
            except (Exception, SystemExit) as error:
                return self._fail(error)

    def _admit(self, reply: Reply | None) -> Decision | None:
        """Take the reply and reopen the run, or say why it does not go on."""
        journal = self._journal
        if journal.run.status == "done":
            answers.match(None, reply or Reply())  # A late answer must not seem to count.
            return journal.decision()
        if self._store.cancelled(journal.run.id):
            ended = journal.run.status == "blocked"
            return journal.decision() if ended else self._end(self._cancelled())
        if reply and journal.run.pause:
            if self._declines(reply):
                return self._end(self._so_far(status="blocked", message=pauses.DECLINED))
        elif reply and journal.run.child:
            # The reply is the child's. A bad one must be refused before anything changes.
            answers.match(journal.open_question(), reply)
        elif reply:
            self._take(reply)
        elif (asked := journal.checkpoint()) and asked.policy == "yellow":
            journal.step_back()  # Its reasons may have been mended meanwhile.
        self._reopen(reply)
        return None

    def _drive(self, reply: Reply | None, was_blocked: bool) -> Decision:
        journal = self._journal
        while True:
            pacing.await_room()
            journal.stop_if_cancelled()
            if stop := self._settle_checkpoint() or self._settle_child(reply, was_blocked):
                return self._end(stop)
            reply, was_blocked = None, False
            journal.emit("status", {"message": ""})
            try:
                stage = journal.run.stage
                with spans.TraceSpan(f"stage {stage}", {"organism.stage": stage}):
                    step = self._run_stage()
            except Pause as pause:
                with self._store.together():
                    checkpoint = pauses.begin(journal, pause)
                    return self._end(self._so_far(status="parked", checkpoint=checkpoint))
            if isinstance(step, Decision):
                return self._end(step)
            self._save(step)

    def _reopen(self, reply: Reply | None) -> None:
        run = self._journal.run
        self._journal.update(
            status="running",
            pause=None,
            auto=run.auto or bool(reply and reply.auto),
            model=(reply and reply.model) or run.model,
        )

    def _declines(self, reply: Reply) -> bool:
        """Take a reply to a pause, and say whether it is a no."""
        checkpoint = self._journal.checkpoint()
        text = answers.match(checkpoint, reply)
        if checkpoint is None or text is None:
            return False
        answer = Answer(text=text, origin=reply.origin)
        with self._store.together():
            pauses.settle_budget(self._journal, checkpoint, answer)
        return not answer.yes

    def _take(self, reply: Reply) -> None:
        """Store the person's answer, if the reply is one."""
        journal = self._journal
        checkpoint = journal.checkpoint()
        text = answers.match(checkpoint, reply)
        if journal.run.status == "blocked":
            journal.update(answer=None)
        shown = journal.run.status == "parked" and not self._store.unshown(journal.run.id)
        if checkpoint and checkpoint.policy == waiting.POLICY:
            return  # Only the reader answers it.
        if checkpoint and text is None and shown and checkpoint.editable:
            text = next(iter(checkpoint.options), None)
        if checkpoint and text is not None:
            self._answer(checkpoint, Answer(text=text, origin=reply.origin))
        elif checkpoint and checkpoint.policy == "yellow":
            journal.step_back()  # Its reasons may have been mended meanwhile.

    def _settle_checkpoint(self) -> Decision | None:
        """Answer an open question as its policy allows, or stop at it."""
        journal = self._journal
        if not (checkpoint := journal.checkpoint()):
            return None
        if checkpoint.policy == waiting.POLICY and (
            reader := waiting.changed(journal, self._brain.senses, checkpoint.question)
        ):
            self._answer(checkpoint, Answer(text="changed", origin=f"reader:{reader}"))
            return None
        action = journal.action(checkpoint)
        if action == "stop":
            return self._so_far(status="blocked", message=checkpoint.question)
        if action == "proceed" and checkpoint.options:
            origin = f"auto:{journal.level()}"
            self._answer(checkpoint, Answer(text=checkpoint.options[0], origin=origin))
            return None
        checkpoint.waits = action == "wait"
        self._store.set_unshown(journal.run.id, False)  # It is now for this door to show.
        journal.emit("checkpoint", {"name": checkpoint.name, "question": checkpoint.question})
        return self._so_far(status="parked", checkpoint=checkpoint)

    def _answer(self, checkpoint: Checkpoint, answer: Answer) -> None:
        with self._store.together():
            self._journal.update(answer=answer.model_dump_json(), status="running")
            asked = {"name": checkpoint.name, "question": checkpoint.question}
            self._journal.emit("checkpoint", {**asked, "answer": answer.text, "by": answer.origin})

    def _settle_child(self, reply: Reply | None, was_blocked: bool) -> Decision | None:
        """Bring a hand-off to its end, or stop where the child stopped."""
        child = self._journal.child()
        if not child or child.run.status == "done":
            return None
        # A child that blocked its parent is tried again, or neither could ever go on.
        if child.run.status == "blocked" and not was_blocked:
            return None
        if child.run.status != "running" and not self._journal.awaited():
            return None
        decision = Runner(self._brain, child.run.id).advance(reply)
        if decision.status == "blocked" and self._store.paused(child.run.id):
            return self._so_far(status="blocked", message=decision.message)
        if decision.status in ("done", "blocked") or not self._journal.awaited():
            return None
        so_far = self._journal.decision().with_child(decision)
        self._journal.update(decision=self._journal.dump(so_far))
        if decision._cause:
            raise decision._cause
        return self._so_far(status="parked", checkpoint=decision.checkpoint)

    def _run_stage(self) -> Step:
        run, registry = self._journal.run, self._brain.registry
        if self._agent.tier == "faculty":
            return hosted.only_stage(self._brain, self._journal)
        stage = getattr(loader.entrypoint(registry, self._agent), run.stage, None)
        if stage is None:
            cause = f"Run {run.id} stopped at {run.agent}'s stage `{run.stage}`, which is gone."
            raise InputError(cause, "Give the new stage that name too, or start a new run.")
        if run.stage == "run":
            kind = loader.request_type(registry, self._agent)
        else:
            kind = get_type_hints(stage)[next(iter(signature(stage).parameters))]
        context = ConductorContext(self._brain, self._agent, self._journal)
        with fetching(context.status):
            step: object = loader.called(stage, self._journal.load(kind, run.state), context)
        wanted = loader.request_type(registry, self._agent).result_type
        if isinstance(step, Decision) and isinstance(step, wanted) and step.status != "parked":
            return step
        if isinstance(step, Next | Ask | HandOff | Relay | Wait):
            return step
        cause = f"{run.agent}'s stage `{run.stage}` returned {type(step).__name__}."
        mend = f"Return Next, Ask, HandOff or a {wanted.__name__} that is not parked."
        raise RuleError(run.agent, "typed-contract", cause, mend)

    def _save(self, step: Move) -> None:
        journal = self._journal
        changes: dict[str, Any] = dict.fromkeys(("checkpoint", "answer", "child"))
        changes |= {"stage": self._name(step), "state": journal.dump(step.state), "go_on": False}
        changes["steps"] = journal.run.steps + 1
        if isinstance(step, Ask | Wait):
            asked = self._declared(step.checkpoint) if isinstance(step, Ask) else self._wait(step)
            asked.id = f"{journal.run.id}.{changes['steps']}"
            changes["checkpoint"] = journal.dump(asked)
            if asked.policy == "yellow":
                journal.keep_place()
        with self._store.together():
            if isinstance(step, HandOff):
                changes |= {"child": self._start_child(step), "go_on": step.go_on}
            if isinstance(step, Relay):
                changes |= {"child": self._relay(step), "go_on": True}
            journal.update(**changes)

    def _wait(self, step: Wait[Any]) -> Checkpoint:
        if error := graph.organ_violation(self._agent, "senses"):
            raise error
        return waiting.begin(self._journal, self._brain.senses, step)

    def _declared(self, checkpoint: Checkpoint) -> Checkpoint:
        """The checkpoint with its policy, which must be one that an agent may declare."""
        agent, name, policy = self._agent.name, checkpoint.name, checkpoint.policy
        if name in pauses.NAMES:
            cause = f"{agent} asked at `{name}`, which is the kernel's."
            raise RuleError(agent, "typed-contract", cause, "Rename the checkpoint.")
        own = (*pauses.NAMES, waiting.POLICY)
        known = [each for each in self._brain.registry.policies if each not in own]
        if policy and policy not in known:
            cause = f"{agent}'s checkpoint `{name}` cannot have the policy `{policy}`."
            raise RuleError(agent, "typed-contract", cause, f"Use one of: {', '.join(known)}.")
        asked = self._journal.with_policy(checkpoint)
        if not policy and asked.policy != "ask":
            warning = (
                f"Warning: {agent}'s checkpoint `{name}` declares no policy, so its name gives it "
                f'`{asked.policy}`. Say which you mean: Checkpoint(..., policy="ask").'
            )
            self._journal.emit("status", {"message": warning})
        return asked

    def _name(self, step: Move) -> str:
        """The next stage's name, once it is certain that a resume could find and call it."""
        name = getattr(step.then, "__name__", "")
        module = loader.entrypoint(self._brain.registry, self._agent)
        if getattr(module, name, None) is step.then:
            first = next(iter(signature(step.then).parameters), "")
            if name == "run" or get_type_hints(step.then).get(first) is type(step.state):
                return name
        cause = f"{self._agent.name} named a next stage, `{name}`, that a resume could not call."
        mend = f"Define it in agent.py as `(state: {type(step.state).__name__}, ctx)`."
        raise RuleError(self._agent.name, "typed-contract", cause, mend)

    def _start_child(self, step: HandOff[Any]) -> str:
        run = self._journal.run
        callee = loader.owner(self._brain.registry, step.request, run.agent)
        if error := graph.edge_violation(self._agent, "hands_off", callee):
            raise error
        if callee.name not in self._agent.hands_off:
            self._brain.validate(callee.name)  # A wildcard's reach is checked only as it is used.
        registry = self._brain.registry
        kind = loader.request_type(registry, callee)
        request = self._journal.dump(loader.recast(registry, callee.name, step.request, kind))
        auto = run.auto or step.auto
        line = {"parent": run.id, "door": run.door, "by_person": run.by_person and step.chosen}
        return self._store.create(callee.name, request, auto, run.model, **line).id

    def _relay(self, step: Relay[Any]) -> str:
        run, other = self._journal.run, Runner(self._brain, step.run)
        if error := graph.edge_violation(self._agent, "hands_off", other._agent):
            raise error
        with self._store.hold(step.run):
            other._take(Reply(step.text, run.agent, step.checkpoint, by_person=run.by_person))
            other._journal.update(parent=run.id, model=run.model)
        return step.run

    def _so_far(self, **changes: Any) -> Decision:
        clean = {"message": "", "checkpoint": None, "error": None}
        return self._journal.decision().model_copy(update=clean | changes)

    def _cancelled(self) -> Decision:
        return self._so_far(status="blocked", message=cancelling.message(self._journal.run.id))

    def _end(self, decision: Decision) -> Decision:
        journal = self._journal
        if decision.status == "failed" and not decision._cause:
            decision.error = decision.error or decision.message
            decision._cause = BrainError(decision.error)
        with self._store.together():
            if decision.status == "parked" and self._is_spare():
                self._store.set_cancelled(journal.run.id, True)
            if decision.status == "done":
                self._store.set_cancelled(journal.run.id, False)  # It came too late.
            elif self._store.cancelled(journal.run.id):
                decision = self._cancelled()
                cancelling.settle(self._store, journal.run.id)
            decision.run, decision.usage = journal.run.id, journal.usage()
            journal.update(status=decision.status, decision=journal.dump(decision))
            if decision.status == "failed":
                journal.emit("error", {"message": decision.error})
            elif decision.status != "parked":
                journal.emit("done", {"status": decision.status, "message": decision.message})
        if decision.status == "done":
            shutil.rmtree(journal.compose_folder, ignore_errors=True)
        return decision

    def _fail(self, error: BaseException) -> Decision:
        cause = as_brain_error(error, self._agent)
        decision = self._so_far(status="failed", error=str(cause), run=self._journal.run.id)
        decision._cause = cause
        # On a full disk even the failure cannot be stored. The run still resumes.
        with suppress(BrainError):
            return self._end(decision)
        return decision
