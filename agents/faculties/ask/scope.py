"""The facts that a question asks by: days, tags, open tasks and links. The cues are English."""

import re
from dataclasses import dataclass
from datetime import date

from organism.text.analysis import terms

from .periods import period

_TAG = re.compile(
    r"(?:\b(?:tagged(?: with| as)?|with (?:the )?tag) [#\"“']?|(?<!\S)#(?=[^\W\d]))"
    r"(\w[\w/-]*)[\"”']?(?: tag\b)?",
    re.IGNORECASE,
)
_TASK, _OPEN = r"(?:to-?dos?|tasks?|action items?)", r"(?:open|outstanding|unfinished|pending)"
_TASKS = re.compile(
    rf"\b(?:(?:my|our) (?:{_OPEN} )?{_TASK}(?: list)?|{_OPEN} {_TASK}|to do list"
    rf"|{_TASK} (?:are |is |do (?:I|we) (?:still )?have )(?:still )?(?:{_OPEN}|left)?"
    r"|(?:left|still (?:have|need)) to do)|^to-?dos?\W*$",
    re.IGNORECASE,
)
_LINKS = re.compile(
    r"(?:^(?:what|(?:which|what|show(?: me)?|list|find)? ?(?:my |the |all )?(?:notes?|pages?)"
    r"(?: that)?) link(?:s|ing)? to|\bbacklinks (?:to|of|for)) (?P<note>.+?)[?.! ]*$",
    re.IGNORECASE,
)
_WANTS_A_LIST = re.compile(
    r"^(?:please )?(?:what(?:'s| is| are| was| were| have| did| do)?|which|show|list|find|give"
    r"|summari[sz]e|any|all|my|notes?|everything|do (?:I|we) have|are there)?\b",
    re.IGNORECASE,
)
_OF_LISTING = """please show list find give summarise summarize note page write wrote written do
    done happen work jot log say everything anything thing still left get got add"""
_SUBJECT = re.compile(r"\b(?:about|on|for|regarding|concerning|mention(?:s|ing)?) ", re.IGNORECASE)


@dataclass(frozen=True)
class Scope:
    rest: str
    """The question without its cues. For a list, just its subject, which may be empty."""
    cues: str
    lists: bool
    """It asks for all that passes, and not for one fact in it."""
    tags: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    links_to: str | None = None
    tasks: bool = False

    @property
    def timed(self) -> bool:
        return bool(self.since or self.until)


def scope(question: str, today: date) -> Scope | None:
    """None if the question names no such fact."""
    rest, cues = " ".join(question.replace("’", "'").split()), []

    def take(start: int, end: int) -> None:
        nonlocal rest
        cues.append(rest[start:end])
        rest = f"{rest[:start].rstrip()} {rest[end:].lstrip()}".strip()

    if linked := _LINKS.search(rest):
        return Scope("", linked["note"], lists=True, links_to=linked["note"].strip("\"“”'"))
    if days := period(rest, today):
        take(*days.span)
    tags = []
    while tag := _TAG.search(rest):
        tags.append(tag[1])
        take(*tag.span())
    # "How do I sort my tasks?" asks about tasks, and not for them.
    if (tasks := _TASKS.search(rest)) and _only_lists(rest[: tasks.start()]):
        take(*tasks.span())
    else:
        tasks = None
    if not cues:
        return None
    opening, *subject = _SUBJECT.split(rest, maxsplit=1)
    lists = _only_lists(opening)
    if tasks and not lists:
        return None
    since, until = (days.since, days.until) if days else (None, None)
    rest = "".join(subject).strip("?.! ") if lists else rest
    return Scope(rest, " ".join(cues), lists, tuple(tags), since, until, tasks=bool(tasks))


def _only_lists(words: str) -> bool:
    if re.match(r"(?i)(?:how|why|when|where|who|can|should|does)\b", words):
        return False
    return set(terms(_WANTS_A_LIST.sub("", words), "en")) <= set(terms(_OF_LISTING, "en"))
