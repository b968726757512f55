"""Read a query: its language, and its words as the notes' languages would stem them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from organism.text import analysis

MOST_TERMS = 64
LONGEST = 10_000
# How people ask, as opposed to what they ask about. Such words are rare in notes, so weigh much.
_FRAMING = re.compile(
    r"^(?:please )?(?:explain|describe|summari[sz]e|(?:tell|teach|show) me) "
    r"|\b(?:(?:beginner'?s?|brief|short|quick|gentle|practical|complete) )?"
    r"(?:guide|introduction|intro|overview|primer|tutorial) (?:to|of|on) "
    r"|^(?:understanding|mastering|exploring|demystifying|getting started with) "
    r"|\b(?:(?:basics|fundamentals|essentials) of|deep dive (?:into|on)) "
    r"| (?:for beginners|explained|simply|in simple terms|please)$"
    r"| (?:basics|fundamentals|demystified|in a nutshell)$"
    r"|\b(?:cómo se llama(?:ba)?n?|qué (?:tipos?|clases?) de) "
)
# Chinese has no stopwords to drop, and each of these would make several pairs that are in no note.
_QUESTION_WORD = re.compile(
    "[为為是叫]?(?:什[么麼]|甚麼)(?:时候|時候|[样樣])?|怎[么麼][样樣]?|怎[样樣]|如何|[为為]何|多少"
    "|(?<!任)何[时時]|哪一?[个個些位种種里裡儿兒]?|是否|是?[谁誰]|[吗嗎呢](?= |$)"
)
_HOW_IT_WORKS = re.compile(r"^(?:how (.+) works?|what (?:does|do) (.+) mean)$")
_TITLE_WORDS = """understanding mastering exploring learning demystifying demystified revisited
    introduction intro overview primer tutorial guide basics fundamentals essentials tips tricks
    pitfalls gotchas mistakes lessons cheatsheet recap summary refresher faq 101 deep dive nutshell
    beginners dummies practical practice advanced simplified"""
_OF_ANY_SUBJECT = """notes things stuff ideas concepts principles techniques methods ways benefits
    examples explained vs versus kinds making using keeping getting doing better best good"""
OF_TITLES = frozenset(_TITLE_WORDS.split())
"""They say what kind of piece is wanted, and nothing of its subject."""
GENERIC = (OF_TITLES - {"learning", "deep", "dive", "advanced", "practice"}).union(
    _OF_ANY_SUBJECT.split()
)
"""Words that can be taken from a subject or a note's name, and leave it naming the same thing."""


class Word(NamedTuple):
    typed: str
    forms: frozenset[str]
    """Its stem in each language of the notes."""


class Query(NamedTuple):
    text: str
    language: str
    words: list[Word]
    cut: bool
    """Whether it was too long to be searched whole."""


def parse(text: str, languages: Sequence[str]) -> Query:
    """`languages` are those of the notes, commonest first. There is at least one."""
    kept = text[:LONGEST]
    asked = _FRAMING.sub("", " ".join(analysis.words(kept)))
    asked = _QUESTION_WORD.sub(" ", asked)
    language = analysis.query_language(kept, languages)
    if (how := _HOW_IT_WORKS.match(asked)) and analysis.terms(how[1] or how[2], language):
        asked = how[1] or how[2]
    found: dict[str, Word] = {}
    spellings = analysis.other_spellings(kept, language)
    for typed in dict.fromkeys(asked.split()):
        stems = analysis.terms(typed, language)
        readings = [analysis.terms(typed, code) for code in languages]
        for at, stem in enumerate(stems):
            forms = {other[at] for other in readings if len(other) == len(stems)}
            if forms:
                found.setdefault(
                    stem, Word(typed, frozenset(forms.union(spellings.get(typed, ()))))
                )
    cut = len(found) > MOST_TERMS or len(text) > LONGEST
    return Query(kept, language, list(found.values())[:MOST_TERMS], cut)
