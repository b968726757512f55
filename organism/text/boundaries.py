"""Where sentences end in rendered text."""

import re
from collections.abc import Iterator

CODE = "\ue000"
"""Stands for each character of a code span, whose stops end nothing."""

_STOP = re.compile(r"""([.!?…。！？｡।॥؟۔։።]++)(?:["'”’»)\]」』）]|“(?= |$)| »)*+""")
_NEEDS_NO_SPACE = frozenset("。！？｡।॥")
_WORD_BEFORE = re.compile(r"[\w.]+\Z")
_NEXT_WORD = re.compile(r"""[ \xa0]+["'“‘«„(\[¿¡]* ?(\w+|\S)(\.?)""")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NEVER_LAST = _set(
    "mr mrs dr prof sr sra srta dra mme mlle hr rev capt lt sgt mt e.g i.e cf vs viz approx "
    "z.b d.h bzw vgl ggf p.ej ej incl esp resp ud uds"
)
_BEFORE_NUMBERS = _set(
    "no nos nr fig figs eq eqs vol vols p pp ch chap sec sect art ref tab ver v c ca est pág págs "
    "núm cap abb jan feb mar apr jun jul aug sep sept oct nov dec"
)
_SOMETIMES_LAST = _set("etc al inc ltd co corp jr st dept univ gen gov sen usw ee uu")
_OPENERS = _set(
    "A An The This That These Those It Its I We You He She They There In On At For If When But "
    "And So Then However Each Every Some Most As To What How Why Our Your After Before "
    "El La Los Las Un Una En Es Se Le Les Il Der Die Das"
)


def ends(text: str) -> Iterator[int]:
    """The offset after each sentence but the last."""
    for stop in _STOP.finditer(text):
        if stop.end() < len(text) and _is_end(text, stop):
            yield stop.end()


def _is_end(text: str, stop: re.Match[str]) -> bool:
    if stop[1][-1] in _NEEDS_NO_SPACE:
        return text[stop.end()] not in "とっ，、"
    following = _NEXT_WORD.match(text, stop.end())
    if not following or following[1] in ",;:—–)":
        return False
    after = following[1]
    lower = after.islower() and after[0].islower()
    if stop[1] != ".":
        return not lower
    found = _WORD_BEFORE.search(text, max(0, stop.start() - 24), stop.start())
    before = found[0] if found else ""
    word = before.lower()
    if word in _NEVER_LAST or before == "Ms" or (word in _BEFORE_NUMBERS and after[0].isdigit()):
        return stop[0] != "." and not lower
    if word.isdigit() and stop.start() == len(word):
        return False
    initial = len(before) == 1 and before.isupper()
    if initial or word in _SOMETIMES_LAST or _DOTTED.fullmatch(word):
        return after in _OPENERS and not following[2]
    # Notes do start sentences in lower case, but after a short word it is likelier an abbreviation.
    return not lower or (stop[0] == "." and (len(word) > 4 or not word))
