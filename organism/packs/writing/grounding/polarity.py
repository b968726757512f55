"""Negations and directions that a sentence turns round."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache

from organism.packs.writing.grounding.evidence import tokens
from organism.text.analysis import terms

_NEGATORS = {
    "en": "not no never none neither nor nothing nobody without",
    "es": "no nunca jamás sin ningún ninguna ninguno nadie tampoco",
    "fr": "pas jamais sans aucun aucune",
    "de": "nicht nie niemals ohne kein keine keinen keinem keiner",
    "pt": "não nunca jamais sem nenhum nenhuma",
    "it": "non mai senza nessun nessuna",
    "nl": "niet nooit geen zonder",
    "ru": "не нет никогда без",
    "zh": "不 没 沒 未 无 無",
}
# These say "not" in other words, so "fails to" is no reversal of "does not".
_IMPLICIT = """fail lack unable absent absence rarely hardly seldom little few avoid prevent refuse
    impossible unlikely instead rather except free stop deny non useless pointless"""
_NOT_NEGATING = {"only", "just", "merely", "matter", "doubt"}
_OPPOSITES = """
    increase rise rose risen grow grew raise gain boost enhance elevate
        / decrease fall fell fallen drop decline reduce shrink shrank lower diminish;
    more greater higher larger bigger / less fewer lower smaller;
    most highest largest biggest greatest maximum / least fewest lowest smallest minimum;
    high / low; large big / small; long longer longest / short shorter shortest;
    strong stronger strongest strengthen / weak weaker weakest weaken;
    fast faster fastest quick quickly / slow slower slowest slowly;
    good better best improve / bad worse worst worsen impair;
    before earlier early earliest / after later late latest; first / last;
    above over / below under; up upward / down downward; inside internal / outside external;
    north northern / south southern; east eastern / west western; left / right;
    hot hotter warm warmer / cold colder cool cooler; old older oldest / new newer young younger;
    positive / negative; true / false; always often / never rarely seldom;
    win won victory / lose lost defeat; gain profit / loss; succeed success / fail failure;
    allow permit enable / forbid prevent disable block; accept / reject; include / exclude;
    add / remove; open / close; start begin began / stop end finish; buy bought / sell sold;
    promote activate stimulate induce / inhibit suppress; expand / contract; import / export;
    easy easier / hard harder difficult; cheap cheaper / expensive; safe / dangerous;
    same similar / different; public / private; present presence / absent absence;
    common / rare; majority / minority; support / oppose; attract / repel; heavy / light;
    wide wider / narrow narrower; deep deeper / shallow; near nearer closer / far farther"""
_PREFIXES = ("un", "in", "im", "ir", "il", "non", "dis")
_NEAR_COPY = 0.7
# A negation does not reach past these. It does reach past a bare comma, as in a list.
_CLAUSE = re.compile(
    r"[:;：；—]|, (?:and|so|which|where)\b"
    r"|\b(?:but|because|although|though|whereas|while|unless|if|when)\b",
    re.IGNORECASE,
)
_VERB = r"(?:is|are|was|were|would|will|can|could|must|has|have|gets?|becomes?)"
# "Code without tests is fragile" and "Without tests, code is fragile" set a condition.
_CONDITION = re.compile(
    rf"(?:\bwithout(?: [\w'’-]+){{1,5}}? |^without(?: [\w'’-]+){{1,5}},(?: [\w'’-]+){{1,5}}? )"
    rf"{_VERB}\b(?P<outcome>[^,:;—]*)",
    re.IGNORECASE,
)
_ABSENCE = re.compile(
    r"\b(?:omit|skip|miss|drop|remov|lack|absen)\w*|\b(?:leav|left|tak)\w* (?:\w+ )?(?:out|away)\b",
    re.IGNORECASE,
)


def negators(language: str) -> list[str]:
    return _NEGATORS.get(language, "").split()


def reversals(claim: str, sentence: str, language: str) -> list[str]:
    """How `claim` reverses a source's `sentence` on the same matter."""
    if language == "en":
        sentence = _with_its_condition_met(claim, sentence)
    said, source = tokens(claim), tokens(sentence)
    # From 200 words on, `autojunk` passes over the commonest. Without it the time is cubic.
    matcher = SequenceMatcher(None, said, source, autojunk=True)
    alike = sum(block.size for block in matcher.get_matching_blocks()) / max(len(said), 1)
    edits = [
        (said[i:j], source[k:m])
        for tag, i, j, k, m in matcher.get_opcodes()
        if tag != "equal" and alike >= _NEAR_COPY and j - i <= 3 and m - k <= 3
    ]
    found = []
    ours, theirs = _negated(said, language), _negated(source, language)
    edited = len(ours) != len(theirs) and any(
        is_negative(new, language) != is_negative(old, language) for new, old in edits
    )
    if _denies(claim, sentence, language) or (edited and len(ours) > len(theirs)):
        found.append("It denies what the source affirms.")
    elif edited or _denies(sentence, claim, language):
        found.append("It affirms what the source denies.")
    if language == "en":
        only = [w for w in said if w not in source], [w for w in source if w not in said]
        pairs = [(a, b) for new, old in edits for a in new for b in old if _opposed(a, b)]
        pairs += [
            (a, b)
            for a in only[0]
            for b in only[1]
            if _opposed(a, b) and _beside(a, said) & _beside(b, source)
        ]
        # "Not higher" for "lower" turns twice, and is left to stand as a doubt about the negation.
        found += [f"It says “{a}” where the source says “{b}”." for a, b in pairs[:1]]
    return found


def _with_its_condition_met(claim: str, sentence: str) -> str:
    """The source's sentence, as it bears on a claim that may put "without" in other words."""
    if not (condition := _CONDITION.search(sentence)) or "without" in tokens(claim):
        return sentence
    if _ABSENCE.search(claim):
        unconditional = re.sub(r"(?i)\bwithout\b", "with", condition[0], count=1)
        return sentence.replace(condition[0], unconditional)
    outcome, said = terms(condition["outcome"], "en")[:1], tokens(claim)
    if not outcome or outcome[0] in terms(claim, "en") or is_negative(said, "en"):
        return sentence
    # It tells of another outcome where the thing is present, which the source leaves open.
    return sentence.replace(condition[0], "")


def _negated(words: Sequence[str], language: str) -> list[list[str]]:
    """For each negation, the first terms after it."""
    known = negators(language)
    return [
        terms(" ".join(words[n + 1 : n + 6]), language)[:2]
        for n, word in enumerate(words)
        if word in known and not _NOT_NEGATING.intersection(words[n + 1 : n + 2])
    ]


def is_negative(words: Sequence[str], language: str) -> bool:
    return any(word in negators(language) or _stem(word) in _implicit() for word in words)


def _denies(one: str, other: str, language: str) -> bool:
    """Whether `one` negates words that `other` states, in clauses with no negation."""
    clauses = [(terms(" ".join(w), language), w) for w in map(tokens, _CLAUSE.split(other))]
    stated = {term for held, _ in clauses for term in held}
    for part in _CLAUSE.split(one):
        for scope in filter(None, _negated(tokens(part), language)):
            about = [words for held, words in clauses if scope[0] in held]
            if stated.issuperset(scope) and not any(is_negative(w, language) for w in about):
                return True
    return False


def _beside(word: str, words: Sequence[str]) -> set[str]:
    at = words.index(word)
    return set(terms(" ".join([*words[max(at - 3, 0) : at], *words[at + 1 : at + 4]]), "en"))


def _opposed(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and any(long == prefix + short for prefix in _PREFIXES):
        return True
    return (_stem(one), _stem(other)) in _opposites()


def _stem(word: str) -> str:
    # The stemmer also takes "succession" for "success".
    return word if word.endswith(("ion", "ions")) else next(iter(terms(word, "en")), word)


@cache
def _implicit() -> frozenset[str]:
    return frozenset(map(_stem, _IMPLICIT.split()))


@cache
def _opposites() -> frozenset[tuple[str, str]]:
    sides = [[side.split() for side in pair.split("/")] for pair in _OPPOSITES.split(";")]
    pairs = {(_stem(a), _stem(b)) for ups, downs in sides for a in ups for b in downs}
    return frozenset(pairs | {(b, a) for a, b in pairs})
