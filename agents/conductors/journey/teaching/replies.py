"""Tell what kind of thing a learner typed, before anything is graded."""

import re

from organism.packs.learning.cards import Question
from organism.text.analysis import language, terms, words
from organism.text.markdown import plain

_OPENS_A_QUESTION = re.compile(
    r"(?:(?:wait|sorry|but|and|so|ok|okay|hmm|hang on|please) )*"
    r"(?:what|what's|whats|why|how|who|which|where(?= (?:is|are|do|does|can)\b)"
    r"|when(?= (?:is|are|do|does|did|can|should|would|will)\b)|(?:can|could|would) you"
    r"|qué|cómo|cuál|cuándo|dónde|quién|por qué|pourquoi|comment|qu'est|c'est quoi|quel(?:le)?"
    r"|was|warum|wie|wieso|welche[rs]?|o que|por que|perché|cosa|che cos'è|что|почему|как|зачем)\b"
    r"|.*(?:什么|为何|怎么|如何|とは|なぜ|क्या|क्यों)"
)
_ASKS_WITHOUT_A_MARK = re.compile(
    r"(?:please )?(?:(?:explain|tell me|remind me|show me|give me an?|teach me)\b"
    r"|what's |(?:what|why|how) (?:is|are|do|does|did|can|would|should) )"
)
_YES_OR_NO = re.compile(r"(?:is|are|do|does|can|should|will) (?!(?:it|that|they|the answer)\b)")
_GIVES_UP = re.compile(
    r"(?:i )?(?:(?:do not|don't|dont) (?:know|remember)|(?:have )?no (?:idea|clue)|forg[eo]t"
    r"|give up)|idk|dunno|(?:i'm )?not sure|no (?:lo )?sé|je ne sais pas"
    r"|keine ahnung|не знаю|不知道|"
)
_RATINGS = {
    "yes": "a 1 y yes yeah yep right correct good easy sí si oui ja sim да 是",
    "partly": "b 2 partly partially almost nearly half hard",
    "no": "c 3 n no nope not wrong again non nein não нет 不",
}


def is_side_question(text: str, question: Question | None) -> bool:
    said = " ".join(words(text))
    known = [question.answer, *question.options] if question else []
    if any(said == " ".join(words(plain(option))) for option in known):
        return False
    if not text.rstrip().endswith(("?", "？", "؟")):
        return bool(_ASKS_WITHOUT_A_MARK.match(said))
    if said.startswith(("how about ", "what about ")):
        return False
    return bool(_OPENS_A_QUESTION.match(said) or _YES_OR_NO.match(said))


def gives_up(text: str) -> bool:
    """Symbols alone, like `&` or `?`, can be an answer."""
    said = " ".join(words(text))
    return bool(_GIVES_UP.fullmatch(said)) and bool(said or not text.strip())


def names_some(text: str, question: Question) -> bool:
    """It may hold a few of a list's points, which no rule can call wrong."""
    code = language(question.evidence)
    shared = set(terms(text, code)) & set(terms(question.answer, code))
    return question.answer.startswith("- ") and bool(shared)


def own_rating(text: str) -> str | None:
    said = words(text)
    if not said or (len(said[0]) == 1 and said[2:]):  # "a slice is…" chooses nothing.
        return None
    return next((name for name, ways in _RATINGS.items() if said[0] in ways.split()), None)


def chosen(text: str, options: list[str]) -> str | None:
    """The option that a reply names by its letter, number or text."""
    said = words(text)
    for at, option in enumerate(options):
        if said and said in ([chr(ord("a") + at)], [str(at + 1)], words(option)):
            return option
    return None
