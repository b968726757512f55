"""Grade an answer whose reference is a term: a name, a figure, a few words."""

import re
import unicodedata
from enum import IntEnum

from organism.packs.learning.edits import distance, is_respelling, tokens
from organism.packs.learning.signs import operators
from organism.packs.writing.grounding.polarity import negators
from organism.text.analysis import language, terms

from .contract import MasteryRequest

_MOST_WORDS = 4
_GIVING_UP = re.compile(
    r"(sorry |um+ |hm+ |honestly )*(i('m| am| have|'ve)? )?(really |still )?"
    r"((do not|dont|can not|cant) (know|remember|recall)|no (idea|clue)|not sure|forg[eo]t(ten)?"
    r"|give up|dunno|idk|pass)( (it|this|that|that one|this one|the answer|sorry|at all))*"
    r"|no (lo )?s[eé]|je ne sais pas|keine ahnung|(ich )?weiss (es )?nicht|não sei|non lo so"
    r"|(я )?не знаю|(我 )?不 知 道"
)
_HEDGE = re.compile(
    r"^(?:(?:i think|i guess|i believe|i'?d say|maybe|probably|perhaps|it'?s|it is|is it"
    r"|(?:the |my )?answer is)[\s,:]+)+|,?\s+(?:i think|i guess|maybe)\W*$",
    re.IGNORECASE,
)
_ARTICLES = {"a", "an", "the"}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(n) for n, word in enumerate(_NUMBERS.split())}
_FIGURE = re.compile(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*")
_ENDING = re.compile(r"(?:'s|(?<!s)s|es|ed|ing|e)$")
_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


class Nearness(IntEnum):
    OTHER = 0
    DOUBTFUL = 1
    """A misspelling or another word, as `nitrite` is beside `nitrate`."""
    TYPO = 2
    INFLECTED = 3
    SAME = 4


def is_term(reference: str) -> bool:
    """Not so a short sentence, which can be said in other words."""
    size = len(tokens(reference)) if reference.isascii() else len(terms(reference))
    return size <= (2 if reference.endswith((".", "。")) else _MOST_WORDS)


def is_sign(reference: str) -> bool:
    return bool(re.fullmatch(r"[^\w\s]{1,4}", written(reference)))


def grade_sign(answer: str, reference: str) -> bool | None:
    """By the sign itself or by its name. Signs have many names, so other words are not wrong."""
    sign, said = written(reference), tokens(answer)
    if set(said).intersection([*negators("en"), "or"]):
        return None
    typed = re.findall(r"[^\w\s]+", re.sub(r"[`\"“”]|(?<=\w)(?:['’,-]|[.?!]$)", "", answer))
    if typed:
        return typed == [sign] if len(typed) == 1 else None
    name = {word for each in sign for word in tokens(unicodedata.name(each, ""))} - {"sign", "mark"}
    return True if len(sign) == 1 and name and name <= set(said) else None


def gives_up(answer: str) -> bool:
    return not answer.strip(" \t\r\n?.…") or bool(_GIVING_UP.fullmatch(" ".join(tokens(answer))))


def written(text: str) -> str:
    """The text without case, quotes, backticks and the mark that ends a sentence."""
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("`", "").split())
    return re.sub(r"(?<=\w)[.?!。]+$", "", folded).strip("\"'“”") or folded


def unhedged(answer: str) -> str:
    return _HEDGE.sub("", answer.strip().replace("\u2019", "'")).strip()


def grade(request: MasteryRequest) -> bool | None:
    said, reference = unhedged(request.answer), request.reference
    if "-" in operators(reference):
        said = re.sub(r"(?i)\b(?:minus|negative) ", "-", said)
    code = language(f"{request.question} {reference}")
    near = nearness(said, reference, code)
    ours, theirs = _words(said), _words(reference)
    if near >= Nearness.INFLECTED:
        return True
    if near:
        if any(nearness(said, term, code) >= Nearness.INFLECTED for term in request.terms):
            return False
        # A word that the question itself uses is a real one.
        real = (set(ours) - set(theirs)) & set(tokens(request.question))
        return True if near is Nearness.TYPO and not real else None
    if figures(said) and figures(reference) and not {*figures(said)} & {*figures(reference)}:
        return False

    stems, wanted = set(terms(said, code)), set(terms(reference, code))
    if wanted and wanted <= stems:
        # The term within the question's own words is the gap filled in. More may be a hedged bet.
        extra = stems - wanted - set(terms(request.question, code))
        turned = set(ours).intersection([*negators(code), "or"]) - set(tokens(request.question))
        spelled = operators(reference) == operators(said) and set(theirs) <= set(ours)
        return True if spelled and not extra and not turned else None
    # Part of the term, or a sentence that may describe it, is for a judge. Another term is wrong.
    part = bool(stems) and stems < wanted
    return None if part or len(ours) > _MOST_WORDS or _initials(ours, theirs) else False


def nearness(said: str, term: str, code: str = "en") -> Nearness:
    if written(said) == written(term):
        return Nearness.SAME
    ours, theirs = _words(said), _words(term)
    if not ours or not theirs or figures(said) != figures(term):
        return Nearness.OTHER
    if "".join(ours) == "".join(theirs):
        near = Nearness.INFLECTED
    elif len(ours) == len(theirs):
        near = min(_word_nearness(a, b, code) for a, b in zip(ours, theirs, strict=True))
    else:
        return Nearness.OTHER
    return near if operators(said) == operators(term) else min(near, Nearness.DOUBTFUL)


def _word_nearness(said: str, word: str, code: str) -> Nearness:
    if said == word or (said.isalpha() and _root(said) == _root(word)):
        return Nearness.INFLECTED
    if (stem := terms(word, code)) and stem == terms(said, code):
        # An English stem also joins `iterator` to `iteration`.
        plain = code == "en" and said.isascii() and word.isascii()
        return Nearness.TYPO if not plain or _slip(said, word) else Nearness.DOUBTFUL
    if not is_respelling(said, word):
        return Nearness.OTHER
    if _slip(said, word):
        return Nearness.TYPO
    return Nearness.DOUBTFUL if len(word) > 4 and said[0] == word[0] else Nearness.OTHER


def _slip(said: str, word: str) -> bool:
    """One that fingers make: two letters swapped, one missed or added, or the next key hit."""
    if len(word) < 4 or distance(said, word, 1) > 1:
        return False
    if len(said) != len(word):
        return len(word) > 4 and said[0] == word[0]
    differing = [a + b for a, b in zip(said, word, strict=True) if a != b]
    if len(differing) == 2:
        return True
    return len(word) > 5 and any(differing[0] in row + " " + row[::-1] for row in _KEYS)


def _root(word: str) -> str:
    root = _ENDING.sub("", re.sub(r"ie[sd]$", "y", word))
    if len(root) < 3:
        return word
    return re.sub(r"([^ls])\1$", r"\1", root) if word.endswith(("ed", "ing")) else root


def _words(text: str) -> list[str]:
    found = [_DIGITS.get(word, word) for word in tokens(re.sub(r"(?<=\d),(?=\d{3})", "", text))]
    return found[1:] if len(found) > 1 and found[0] in _ARTICLES else found


def figures(text: str) -> list[str]:
    spelled = re.sub(r"[a-z]+", lambda word: _DIGITS.get(word[0], word[0]), text.lower())
    return _FIGURE.findall(re.sub(r"(?<=\d),(?=\d{3})", "", spelled.replace("\u2212", "-")))


def _initials(one: list[str], other: list[str]) -> bool:
    short, long = sorted((one, other), key=len)
    return len(long) > 1 and short == ["".join(word[0] for word in long)]
