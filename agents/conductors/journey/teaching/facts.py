"""The statements of a passage that are worth asking about, each with the term to leave out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from organism import Passage
from organism.text import standalone
from organism.text.analysis import is_spaced, terms, words
from organism.text.sentences import Sentence, sentences
from organism.text.standalone import Footing

from .display import GAP
from .idle import is_idle, is_plan, is_step
from .terms import CODE, Term, key_terms, masked, unstressed
from .vocabulary import Vocabulary

GOOD = 5.0
"""The worth of a fact that a part can be built around."""

STRONG = 6.5

FAIR = 4.5
"""The least that is asked while a sound question is left."""

NO_QUESTION = 0.01
"""Text that only a model could ask about."""

PASSABLE = 3.0
"""Better than no question, or than one whose answer was just shown."""

_PARTICULAR = re.compile(r"\bwon['’]t\b|\bwill (?:run|call|print|be|then)\b|`\w+\.\w+|\bon it\b")
_COUNTED = re.compile(r"\bthe (?:first|last) (?:two|three|four|five|\d+)\b")
# An adverb in italics is stressed, not defined.
_STRESS = re.compile(
    r"any(?:way|how|where|more)|instead|already|always|[a-z]{3,}(?:al|te|ve|ct|us)ly"
)
_ENTRY = re.compile(r"(`[^`]+`|\*\*[^*]+\*\*)(?::| [-–—]|(?<=:\*\*)) (.+)")
_ONE_OF_SEVERAL = re.compile(
    r"(?:such as|like|including|e\.g\.,?|for example,?| or| and) (?:an? |the )?$"
)
_FIRST_OF_SEVERAL = re.compile(r",? (?:and|or) | \w+ (?:and|or) other |, \S+(?: \S+)?,")


@dataclass(frozen=True)
class Fact:
    gapped: str
    term: Term
    evidence: str
    passage: Passage
    worth: float
    siblings: tuple[str, ...] = ()
    """The other entries of its table or list."""


@lru_cache(maxsize=512)
def sentences_in(text: str) -> list[Sentence]:
    return sentences(text)


def length(text: str) -> int:
    """In words, taking two characters for one where a script has no spaces."""
    return sum(1 if is_spaced(word) else len(word) // 2 for word in words(text))


def ranked(found: Iterable[Fact], vocabulary: Vocabulary) -> list[Fact]:
    """The best first, and one to a statement."""
    best: dict[str, Fact] = {}
    for fact in sorted(found, key=lambda fact: -fact.worth):
        if fact.worth > 0 and not gives_away(fact.gapped, fact.term.text, vocabulary):
            best.setdefault(fact.evidence, fact)
    return list(best.values())


def gives_away(text: str, term: str, vocabulary: Vocabulary) -> bool:
    """Whether the text holds the term, or every word of it."""
    term = term.strip("` ")
    if not words(term):
        return f"`{term}`" in text
    parts = re.sub(r"(?<=[a-z])(?=[A-Z])|<\w+>", " ", term)
    name = term.split()[0] if term.startswith("-") else term  # A flag, without its argument.
    said = set(terms(text, vocabulary.language))
    literal = re.search(rf"(?<!\w){re.escape(term)}(?!\w)", text, re.IGNORECASE)
    # "enum" beside "enumeration", or "dereferencing" beside "dereference".
    root = term.isalpha() and len(term) > 3 and term.islower() and term[: max(len(term) - 3, 8)]
    if root and re.search(rf"\b{root}\w{{2}}", masked(text)):
        return True
    return bool(literal) or any(set(vocabulary.key(form)) <= said for form in (name, parts))


def has_example(passage: Passage) -> bool:
    return any(map(standalone.shows_an_exhibit, sentences_in(passage.text)))


def footing_in(passage: Passage, vocabulary: Vocabulary) -> Callable[[Sentence], Footing]:
    """Tells whether a sentence of the passage makes sense on a card, away from its example."""
    worked = has_example(passage)

    def is_local(code: str) -> bool:
        return vocabulary.is_coined(code) or (worked and vocabulary.spread(code) < 2)

    return partial(standalone.footing, in_example=worked, is_local=is_local)


def statements(passage: Passage, known: Sequence[str], vocabulary: Vocabulary) -> Iterator[Fact]:
    every = sentences_in(passage.text)
    footing = footing_in(passage, vocabulary)
    worked = has_example(passage)
    for at, sentence in enumerate(every):
        if sentence.kind not in ("paragraph", "item") or as_entry(sentence):
            continue
        run = [sentence]
        stands = footing(sentence)
        if stands is Footing.LEANS and at and every[at - 1].block == sentence.block:
            run.insert(0, every[at - 1])
            stands = footing(run[0])
        evidence = " ".join(each.text for each in run)
        if stands is not Footing.FREE or not 7 <= length(evidence) <= 60 or GAP in evidence:
            continue
        if not (standalone.is_finished(sentence) or standalone.is_lead_in(sentence)):
            continue
        text = unstressed(sentence.markdown)[0]
        lead = "".join(f"{unstressed(each.markdown)[0]} " for each in run[:-1])
        if is_idle(masked(text)):
            continue
        codes = [code.strip() for _, code in CODE.findall(text)]
        flaws = (
            1.0 * len(run[1:])
            + 1.5 * any(map(standalone.narrates, run))
            + 3.5 * standalone.is_lead_in(sentence)
            + 1.0 * (length(evidence) > 45)
            + 1.0 * (len(codes) > 3)
            + 2.0 * is_step(text)
            + 3.5 * (bool(codes) and bool(_COUNTED.search(text)))
            + 2.0 * _takes_up(run, every[:at])
            # Beside a listing, a forecast or a particular call is about that listing.
            + 2.0 * (worked and bool(codes) and bool(_PARTICULAR.search(text)))
        )
        passing = is_step(text) or is_plan(text) or standalone.is_lead_in(sentence)
        content = set(vocabulary.key(re.sub(r"`+(?: \w+)?", " ", masked(text))))
        for term in key_terms(sentence.markdown, known, vocabulary):
            before, after = text[: term.start], text[term.start + len(term.text) :]
            listed = _ONE_OF_SEVERAL.search(before) or _FIRST_OF_SEVERAL.match(after)
            aside = masked(before).count("(") > masked(before).count(")")
            doubt = 3.0 * (bool(listed or aside) and term.weight < 8)
            if vocabulary.language == "en":
                before = re.sub(r"\b([Aa])n? $", r"\1(n) ", before)
            # A product's name is a label to memorise, where a term is an idea.
            doubt += 3.6 * (term.kind == "name" and term.weight > 4)
            doubt += 2.0 * (term.weight < 8 and term.text.casefold() in passage.title.casefold())
            doubt += 5.0 * vocabulary.is_staged(term.text)
            doubt += 9.0 * bool(_STRESS.fullmatch(term.text))
            thin = 1.0 * max(0, 6 - len(content - set(vocabulary.key(term.text))))
            thin += 4.0 * _only_classes(before, after, vocabulary)
            worth = term.weight - flaws - doubt - thin
            if term.weight < 3 and "`" not in text and ": " in before:
                continue
            worth = max(worth, term.weight / 10)
            # With no cue that the term matters, anything doubtful in the sentence sinks it.
            if worth < FAIR and (passing or listed or vocabulary.is_common(term.text)):
                worth = NO_QUESTION
            yield Fact(f"{lead}{before}{GAP}{after}", term, evidence, passage, worth)


def _only_classes(before: str, after: str, vocabulary: Vocabulary) -> bool:
    """Whether it says only “A wren is a small bird”, and not what sets a wren apart."""
    rest = re.fullmatch(r" (?:is an?|are) ([\w -]+)\.", after)
    if not rest or length(before) > 2:
        return False
    return len(terms(rest[1], vocabulary.language)) == len(words(rest[1]))


def _takes_up(run: list[Sentence], earlier: list[Sentence]) -> bool:
    """It opens on "the procedures" that only an earlier sentence introduced."""
    opening = re.match(r"The (\w{4,}) (?:is|are|was|were|might|will)\b", run[0].markdown)
    said = opening and earlier and opening[1] in earlier[-1].text
    return bool(said) or standalone.presumes(run, earlier)


def as_entry(sentence: Sentence) -> re.Match[str] | None:
    """In several languages, a dash after a paragraph's first words is the verb "to be"."""
    entry = _ENTRY.fullmatch(sentence.markdown)
    is_verb = sentence.kind == "paragraph" and entry and f"{entry[1]} — " in sentence.markdown
    return None if is_verb else entry
