"""Tell a line break that the writer meant from one that only wraps a paragraph.

Markdown joins every line of a paragraph. Note-taking apps show each break, so people write one
fragment to a line. In doubt the lines are joined: a wrong split could cut a condition off a claim.
"""

import re
from collections import Counter
from collections.abc import Iterator

_NARROWEST, _WIDEST = 50, 130
"""The columns that people and editors wrap at."""
_DOUBLE_WIDTH = re.compile("[\u2e80-\ua4cf\uac00-\ud7a3\uff01-\uff60]+")
_PAIRED = re.compile(r"""[`\[\]()>]|\$\$|\*\*|<(?=\w{1,20}\s[\w-]{1,20}=["'])""")
_STOPPED = re.compile(r"""[.!?:…。！？：][\W_]*+(?:\[\^[^\]]+\])?$""")
_LABELLED = re.compile(
    r"(?:\*\*[^*\n]{1,60}(?::\*\*|\*\*(?::| [-–—]))|[^\s:`\[][^:`\[.,]{0,30}(?::| =| →)) "
)
_ATTRIBUTION = re.compile(r"\s*(?:[–—―]|--) ?[^.!?]{1,60}(?:\. [^.!?]{1,40}){0,3}")
_UNFINISHED = re.compile(
    r"(?:[,;(，、–—]|(?<!\S)(?:an?|the|and|or|but|nor|of|to|in|on|at|by|for|from|with|as|is|are"
    r"|was|were|be|not|that|which|than|if|when|because|called|like))$"
)
_GOES_ON = re.compile(
    r"(?:and|or|but|nor|so|yet|which|that|who|whose|where|when|while|if|unless|until|except"
    r"|because|although|though|provided|only|than|of|to|with|without|from)\b"
)


def is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text[-12:]))


def fragments(source: str) -> Iterator[tuple[int, str]]:
    """A paragraph's source, cut where a break was meant, with the line that each part starts at."""
    lines = source.split("\n")
    width, start, counted = max(map(_columns, lines)), 0, 0
    marks = Counter[str]()
    prose = bool(_STOPPED.search(lines[-1][-60:]))
    # "— Ada" under a saying is whose it is. Where more lines open with a dash, they are a list.
    signed = _ATTRIBUTION.fullmatch(lines[-1]) and not any(map(_ATTRIBUTION.match, lines[:-1]))
    for index in range(1, len(lines) - bool(signed)):
        if _is_meant(lines[index - 1], lines[index].strip(), width, prose):
            marks.update(_PAIRED.findall("\n".join(lines[counted:index])))
            counted = index
            if _are_closed(marks):
                yield start, "\n".join(lines[start:index]).strip().removesuffix("\\")
                start = index
                marks.clear()
    yield start, "\n".join(lines[start:]).strip()


def _are_closed(marks: Counter[str]) -> bool:
    """A break inside code, a formula, emphasis, brackets or a tag ends nothing."""
    paired = not any(marks[mark] % 2 for mark in ("`", "$$", "**"))
    return paired and all(marks[opens] <= marks[closes] for opens, closes in ("[]", "()", "<>"))


def _is_meant(line: str, following: str, width: int, prose: bool) -> bool:
    above = line.strip()
    if is_unfinished(above) or (_GOES_ON.match(following) and not _STOPPED.search(above[-60:])):
        return False
    if width > _WIDEST and not (prose and following[:1].islower()):
        return True
    word = following.partition(" ")[0]
    full = _columns(above) >= _NARROWEST and _columns(f"{above} {word}") >= 0.85 * width
    if _LABELLED.match(following) and (_LABELLED.match(above) or not full):
        return not (prose and following[:1].islower() and above[:1].isupper())
    if full:
        return not prose and following.lstrip("*_=")[:1].isupper()
    return not prose or following.lstrip("*_=")[:1].isupper() or above.endswith("?")


def _columns(line: str) -> int:
    return len(line) if line.isascii() else len(line) + sum(map(len, _DOUBLE_WIDTH.findall(line)))
