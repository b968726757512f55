"""Whether a sentence still makes sense once it is lifted out of its note.

The cues are English, with the commonest ones of a few other languages. A sentence in any other
language is judged by its shape alone.
"""

import re
from collections.abc import Callable
from enum import Enum
from functools import lru_cache

from organism.text.sentences import Sentence


class Footing(Enum):
    FREE = "can open an excerpt"
    LEANS = "needs the sentence before it"
    LOST = "needs something that a brief will not have"


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b", re.IGNORECASE)


_PART = "chapter|section|book|appendix|page|post|article|guide|tutorial|lesson|lecture|document"
_EXHIBIT = "example|listing|figure|diagram|table|snippet|screenshot|output|code|program"
_WE = r"(?:we|you|I)(?:'ll|'ve| will| have|'re going to)?(?: also| now| just| first| already)?"
_EXHIBITS = _any(
    r"(?:listing|figure|fig\.|table|equation|exhibit|example|figura|tabla|abbildung) \(?\d+",
    rf"(?:this|that|these|our|previous|preceding|next|last|first|second) (?:{_EXHIBIT})s?",
    r"the (?:examples?|listing|diagram|snippet|screenshot|error message|output shows)",
    r"in this case|here(?! ?(?:is|are|'s)\b)|(?:shown|pictured) (?:in|below|above)",
)
_ELSEWHERE = _any(
    rf"(?:this|that|next|previous|last|later|earlier|following|rest of the) (?:{_PART})s?",
    r"(?:chapter|section|appendix|part|step|capítulo|kapitel|chapitre) (?:\d+|(?-i:[A-Z]))",
    r"(?<=” )section|(?:above|below)(?=[.,:;)]| (?:is|are|shows?|for|to)\b)|previous|preceding",
    r"as (?:\w+ ){0,3}(?:mentioned|discussed|noted|described|shown|saw|did|before|said)",
    r"as (?:\w+ ){0,3}seen(?! from| by| through)",
    r"so far|for now|by now|until now|now that|at this point|earlier(?! than)|in a moment",
    r"let's|let us|we'll|we will|we're (?:\w+ )?going|we've|recall|previously|congratulations",
    rf"{_WE} (?:saw|seen|see how|learn\w*|discuss\w*|cover\w*|talk\w*|explor\w+|mention\w*)",
    r"(?:need|want|going) to (?:discuss|talk)|work(?:ing)? through|(?<=, )see (?!if|how|what)\w+",
    r"you'll (?:see|find|notice)|(?:more|further|full) (?:information|details?)|learn more",
    r"(?:^|(?<=\())(?:see|read more|check out|refer to|véase|siehe|voir)|^(?:todo|filename)",
    r"este capítulo|más adelante|ce chapitre|ci-dess\w+|diesem kapitel",
)
_ANNOUNCES = _any(r"the following|as follows|like (?:this|so)|here(?:'s| is| are)|a continuación")
_OPENS_LEANING = re.compile(
    r"\W*(?:(?:but|and|or|so|yet|also|then|now|next|first|second|third|finally|lastly|still|again"
    r"|thus|hence|otherwise|instead(?! of)|rather(?! than)|besides|similarly|likewise|conversely"
    r"|meanwhile|moreover|further(?:more)?|additionally|consequently|alternatively|comparatively"
    r"|nevertheless|(?:un)?fortunately|luckily|notice|yes|no(?=,)|that|another|others?|either"
    r"|both(?! [^.,]{1,40} and )|neither|each of|doing so|to do so|in (?:other words|addition"
    r"|contrast|fact|short|particular|turn|that|both|either)|by (?:contrast|the same)"
    r"|for (?:example|instance)|as (?:a result|such|an example)|on the other|even so|after that"
    r"|there (?:are|is) (?:more|other|another)|ultimately"
    r"|the (?:same|other|first|second|third|last|next|final|only|reason|result|difference|problem"
    r"|answer|solution|trick|rest|two|good news|name)"
    r"|est[oa]s?|este|es[oae]s?|ell[oa]s?|sin embargo|además|por (?:eso|tanto|lo tanto|ejemplo)"
    r"|pero|también|así|cela|ceci|cette|ces|cet|elles?|ils|cependant|mais|donc|ainsi|dies\w*"
    r"|deshalb|daher|jedoch|außerdem|aber|dabei|dadurch|isso|isto|porém|quest[oaie]|tuttavia"
    r"|это|эт[аи]|этот|он[аио]?|однако|поэтому|यह|इस\w*|लेकिन)(?![\w-])"
    r"|[这這它他她此该那]|但是|然而|因此|所以|另外|例如|[こそ][のれ]|しかし|また)",
    re.IGNORECASE,
)
_POINTS_BACK = _any(
    r"the (?:second|third|other) (?!of)\w+|is (?:worse|better)(?=[,.])",
    r"this|these|those(?! (?:who|that|which|of|with)\b)|however|therefore|the (?:former|latter)",
    r"such(?! as| that)|(?:though|too|as well|either)(?=[.,])|instead(?! of)",
    r"again|now|the same way",
    r"(?:in|of|for|at|with|do|does|to|like) that(?! (?:the|a|an|you|it|they|we)\b)",
)
_PRONOUN = _any(r"it|its|they|them|their|he|she|his|her|also|then")
_EMPTY_IT = _any(r"it(?:'s| is| can be) (?:\w+ ){1,3}(?:to|that)|it takes")
_CLAUSE = re.compile(r"[,;:]|\b(?:that|which|when|because|if|so|and|but|as|until|before|after)\b")
_PEP_TALK = _any(
    r"you'll (?:have a|understand|know)|(?:once|when) you (?:understand|learn|know)",
    r"get used to|keep at it|frustrat\w+|good news|(?:new|unfamiliar) concept",
)
_NARRATOR = _any("we(?! call| say)|our|us")
_CODE = re.compile(r"(?<!\\)`([^`]+)`")
_CONSTRUCT = "(?:keyword|operator|command|setting|option|flag|attribute)"
_VARIABLE = re.compile(r"[&*']?(?:[a-z]\d?|foo|bar|baz)(?:[.\[].*)?|.*\([a-z]\d?\).*")
_STOPPED = re.compile(r"""[.!。！｡।॥۔։።]["'”’»)\]」』）]*$""")


def code_in(sentence: Sentence) -> list[str]:
    return _CODE.findall(sentence.markdown)


def is_finished(sentence: Sentence) -> bool:
    return bool(_STOPPED.search(sentence.text))


def is_lead_in(sentence: Sentence) -> bool:
    return sentence.text.endswith((":", "："))


def narrates(sentence: Sentence) -> bool:
    return bool(_NARRATOR.search(_wording(sentence)))


def presumes(run: list[Sentence], earlier: list[Sentence]) -> bool:
    """It says "the rubber duck" where only the text left behind said "a rubber duck"."""
    text = " ".join(sentence.text for sentence in run).lower()
    things = [
        thing for thing in re.findall(r"\bthe (\w+ \w{4,})", text) if f"a {thing}" not in text
    ]
    return any(f" a {thing}" in sentence.text for thing in things for sentence in earlier[-12:])


def shows_an_exhibit(sentence: Sentence) -> bool:
    """It speaks of a listing, a figure or a worked example."""
    return bool(_EXHIBITS.search(_wording(sentence)))


def footing(sentence: Sentence, *, in_example: bool, is_local: Callable[[str], bool]) -> Footing:
    """`is_local` tells whether a piece of code means something only in the note's own example."""
    text = _wording(sentence)
    if (
        _EXHIBITS.search(text)
        or _ELSEWHERE.search(text)
        or _PEP_TALK.search(text)
        or (_ANNOUNCES.search(text) and not is_lead_in(sentence))
        or sentence.text.rstrip("”\"')").endswith(("?", "？", "…", "..."))
    ):
        return Footing.LOST
    for code in set(code_in(sentence)):
        of_the_language = re.search(rf"{re.escape(code)} {_CONSTRUCT}", sentence.text)
        printed = len(code.split()) > 7
        if printed or _VARIABLE.fullmatch(code) or (is_local(code) and not of_the_language):
            return Footing.LOST
    if in_example and re.search(r"\b(?:our|we \w+ed|we're|we had)\b", text, re.IGNORECASE):
        return Footing.LOST
    pointing = _POINTS_BACK.finditer(text)
    points_back = any(not _resolved(found, is_lead_in(sentence)) for found in pointing)
    if _OPENS_LEANING.match(text) or points_back or _has_loose_pronoun(text):
        return Footing.LEANS
    return Footing.FREE


def _resolved(pointer: re.Match[str], leads_in: bool) -> bool:
    """It points at a noun earlier in its own sentence, or ahead to a list."""
    before, after = pointer.string[: pointer.start()], pointer.string[pointer.end() :]
    word = pointer[0].lower().split()[-1]
    noun = re.match(r" (\w{4,})", after)
    repeated = word in ("this", "that", "these", "those") and noun and noun[1] in before
    return bool(repeated or (leads_in and word == "these" and before))


def _has_loose_pronoun(text: str) -> bool:
    """A pronoun comes before the sentence has named anything that it could stand for."""
    pronoun = _PRONOUN.search(text)
    if not pronoun or _EMPTY_IT.match(text, pronoun.start()):
        return False
    before = text[: pronoun.start()]
    if pronoun[0].lower() == "also":
        return True
    return len(before.split()) < 3 or not (_CLAUSE.search(before) or len(before.split()) > 4)


@lru_cache(maxsize=256)
def _wording(sentence: Sentence) -> str:
    """The words alone: a `this` in code is no pronoun."""
    return re.sub(r"[*\\]", "", _CODE.sub("CODE", sentence.markdown)).replace("’", "'")
