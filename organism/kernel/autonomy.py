"""Which autonomy level a run has, and which policy a checkpoint has."""

from organism import _released
from organism.kernel.contract import Checkpoint
from organism.kernel.registry import Registry
from organism.organs.mind.protocol import LEVELS, Level, Task


def level(registry: Registry, task: Task | None, *, auto: bool) -> Level:
    """The lower of the task's header and its type's cap. Levels bind only under `--auto`."""
    if not auto or task is None or task.autonomy is None:
        return "human-required"
    work = registry.work.get(task.type)
    if work and work.source and not task.headers.get(work.source):
        work = None  # Someone's own task, whose type only happens to have that name.
    cap: Level = work.autonomy if work else "supervised"
    return max(task.autonomy, cap, key=LEVELS.index)


def with_policy(registry: Registry, checkpoint: Checkpoint) -> Checkpoint:
    """The checkpoint, with what its policy says. One whose pack has gone is left to a person."""
    name = checkpoint.policy or _released.POLICIES.get(checkpoint.name, "ask")
    policy = registry.policies.get(name) or registry.policies["person"]
    said = {"policy": policy.name, "editable": policy.editable, "person_only": policy.person_only}
    return checkpoint.model_copy(update=said)
