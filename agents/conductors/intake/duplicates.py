"""Which tasks hold an idea already, and which come close."""

from collections.abc import Sequence

from organism import ConductorContext, Task
from organism.text.analysis import language, terms

from .parsing import Idea

_SHARED_TERMS = 0.5
_COSINE = 0.65
_LISTED = 3


def duplicate(idea: Idea, tasks: Sequence[Task]) -> Task | None:
    """Strict, since a duplicate is not filed: the same type and topic, and nothing new said."""
    tongue = language(idea.topic)
    topic, rest = _terms(idea.topic, tongue), set(terms(idea.rest, tongue))
    for task in tasks:
        same = (task.type or "article") == idea.type and _terms(_topic(task), tongue) == topic
        if same and rest <= {*terms(task.headers.get("instructions", ""), tongue)}:
            return task
    return None


def similar(idea: Idea, tasks: Sequence[Task], ctx: ConductorContext) -> list[Task]:
    """The nearest first: by shared terms and, where there is an embedder, by meaning."""
    tongue, topics = language(idea.topic), [_topic(task) for task in tasks]
    own = _terms(idea.topic, tongue)
    cosines = ctx.similarities(idea.topic, topics) or [0.0] * len(tasks)
    near = []
    for task, topic, cosine in zip(tasks, topics, cosines, strict=True):
        theirs = _terms(topic, tongue)
        shared = len(own & theirs) / len(own | theirs)
        if shared >= _SHARED_TERMS or cosine >= _COSINE:
            near.append((shared + cosine, task))
    return [task for _, task in sorted(near, key=lambda pair: -pair[0])[:_LISTED]]


def _topic(task: Task) -> str:
    return task.headers.get("topic") or task.title


def _terms(topic: str, tongue: str) -> set[str]:
    """A topic of nothing but common words stands for itself."""
    return set(terms(topic, tongue)) or {topic.casefold()}
