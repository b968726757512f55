"""Logseq shows `[:p "Hello " [:em "you"]]` as HTML. Only its strings are the person's words."""

import re

OPENS = re.compile(r'\[:[a-z][\w.#-]*+(?=\s*+(?:[{"]|\[:))|\[:[hb]r(?=\])')

_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf"\s*+(?:\[:([a-z]\w*+)[\w.#-]*+|({_STRING})|[{{\]])")
_ATTRIBUTES = re.compile(rf'(?:{_STRING}|[^{{}}"]++|\{{(?:{_STRING}|[^{{}}"]++)*+\}})*+\}}')
_LONGEST = 5000
_MEANINGFUL = ("s", "del", "strike", "sup", "sub", "code")
_INLINE = (*_MEANINGFUL, "span", "a", "b", "i", "u", "em", "strong", "mark", "small", "kbd")


def read(text: str, start: int) -> tuple[str, int] | None:
    """What the element at `start` shows, and where it ends. None if it is some other vector."""
    shown, at = "", start
    around: list[tuple[str, str]] = []
    while token := _TOKEN.match(text, at, start + _LONGEST):
        at = token.end()
        if token[1]:
            around.append((token[1], shown))
            shown = ""
        elif token[2]:
            shown += re.sub(r"\\(.)", r"\1", token[2][1:-1].replace("\\n", " "))
        elif token[0].endswith("{"):
            if not (attributes := _ATTRIBUTES.match(text, at, start + _LONGEST)):
                return None
            at = attributes.end()
            if "line-through" in attributes[0]:
                around[-1] = "del", around[-1][1]
        else:
            tag, before = around.pop()
            shown = before + _element(tag, shown)
            if not around:
                return " ".join(shown.split()), at
    return None


def _element(tag: str, inside: str) -> str:
    if tag in _MEANINGFUL and inside:
        return f"<{tag}>{inside}</{tag}>"
    return inside if tag in _INLINE else f" {inside} "
