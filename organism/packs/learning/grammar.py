"""Tell a question from a statement by the order of its words, since many people type no mark."""

import re
from itertools import pairwise

from organism.packs.learning.edits import tokens


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WH = _set("what what's whats why how how's who who's whom whose which where where's when")
VERBS = _set("is are was were am do does did can could will would should has have")
_OPENERS = _set("so ok okay um uh er hmm oh but and also wait sorry please well like hey btw then")
_PREPOSITIONS = _set("in on at to for from by of with during under after since")
_PRONOUNS = _set("i you he she it we they there")
_SUBJECTS = _PRONOUNS | _set("the a an this that these those my your any some all other")
_GUESS = re.compile(r"(?:is|was|could|would|does|do|will|can|are) (?:it|they|that|the answer)\b")
_TELLING = _set(
    "it it's its they they're he she there the a an because cause since by to for if something"
)
_HEDGE = re.compile(
    r"(?i)\bi(?:['’]?[md]| am| would| will|['’]ll)? (?:\w+ ){0,2}"
    r"(?:think\w*|guess\w*|believe|reckon|suppose|suspect|feeling|remember"
    r"|say|sure|with|because)\b|\blet me guess\b"
)
_I, _FOR_ME = _set("i i'm im i've i'll let's lets"), _set("me please pls plz")
_POINTERS = _I | _set("this that that's these here now today my we sorry thanks")
_ASIDES = _set("mean same also too still always ever any")
"""With one of these, "is it …" asks about the subject, and is no guess at the answer."""


def is_a_question(text: str, asked: str = "") -> bool:
    """Not so a guess ("is it the heap"), or a clause ("when it is cold", "how far it goes").

    Where "what" was `asked`, "how much heat escapes" is a clause too.
    """
    clauses = [_opened(clause) for clause in re.split(r"[,.;:!?] ", text)]
    first, *later = [*filter(None, clauses)] or [[""]]
    is_inverted = any(one in VERBS and other in _SUBJECTS for one, other in pairwise(first))
    if first[0] == "how" and "what" in tokens(asked) and not is_inverted:
        return False
    return _asks(first) or any(each[0] in WH - {"which", "who"} and _asks(each) for each in later)


def says_how(text: str, asked: str) -> bool:
    """As "how far it would go" does, where "what" was asked: its subject comes before any verb."""
    said = _opened(text)
    if said[:1] != ["how"] or "what" not in tokens(asked):
        return False
    marks = (word for word in said[2:] if word in _SUBJECTS | VERBS)
    return said[1:2] != ["about"] and VERBS.isdisjoint(said[:2]) and next(marks, "") in _SUBJECTS


def _opened(clause: str) -> list[str]:
    said = tokens(clause)
    while said and said[0] in _OPENERS:
        del said[0]
    return said


def _asks(said: list[str]) -> bool:
    if said[0] in _PREPOSITIONS and WH.intersection(said[1:2]):
        said = said[1:]
    first, rest = said[0], said[1:]
    if first in VERBS:
        if _GUESS.match(" ".join(said)):
            return bool(_ASIDES.intersection(rest)) and "because" not in rest
        # "Is lighter" and "has a crack" only leave out their subject.
        inverted = bool(_SUBJECTS.intersection(rest[:1])) and first not in ("has", "have")
        return len(rest) > 2 and (inverted or first in ("do", "does", "did"))
    if first not in WH:
        # "It is made of what", "based on which rule".
        return (len(said) > 1 and said[-1] in WH - {"why"}) or any(
            before in _PREPOSITIONS and word in ("what", "which") and after not in _SUBJECTS | VERBS
            for before, word, after in zip(said, rest, rest[1:], strict=False)
        )
    if first.endswith("s") or rest[:1] == ["come"]:
        return True
    verb = next((at for at, word in enumerate(rest) if word in VERBS), len(rest))
    subject = next((at for at, word in enumerate(rest) if word in _SUBJECTS), len(rest))
    if first in ("when", "where"):
        # No clause opens "where in": "where in my notes is it".
        return verb == 0 or (rest[0] in _PREPOSITIONS and verb < len(rest) - 1)
    # In a clause the subject comes before any verb: "how long the wire is".
    if first == "who" or "of" in rest[:2]:
        return True
    return not (subject < min(verb, len(rest) - 1, 3) or 1 < verb == len(rest) - 1)


def is_a_statement(text: str, asked: str = "") -> bool:
    """It opens as a reason does, or with a subject that is neither the speaker nor the hearer.

    Or it opens with the "when" or "where" that was `asked`.
    """
    echoed = {"when", "where"}.intersection(tokens(asked)[:1])
    return bool((_TELLING | echoed).intersection(_opened(text)[:1]))


def points_at_the_lesson(text: str) -> bool:
    return is_personal(text) or not _POINTERS.isdisjoint(tokens(_HEDGE.sub(" ", text)))


def is_personal(text: str) -> bool:
    """It asks something for the speaker, or tells of them in more than a hedge."""
    text = _HEDGE.sub(" ", text)
    return bool(_FOR_ME.intersection(tokens(text)) or _I.intersection(_opened(text)[:1]))
