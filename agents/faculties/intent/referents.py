"""Which of the workspace's things a sentence speaks of: "that article", "the tidal range task"."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from organism import BrainError, FacultyContext, Thing
from organism.text.analysis import terms
from organism.text.analysis import words as words_of
from organism.text.stopwords import STOPWORDS

from . import mentions
from .typos import one_slip

REPO = "repo"
_MOST_OFFERED = 9
_SHORTEST_TYPO = 5
_THE = "the|my|our|that|this"
_BREAKS = f"{_THE}|an?|to|in|into|on|from|as|is|are|it|with|notes"
_ENDS = (
    r"(?= (?:to|on|onto|in|into|from|off|against|is|sounds?|reads?|ready|fit|safe|live|as|so|now"
    r"|for (?:me|publishing|style|errors))\b|[?,!;:]|\.(?: |$)|$)"
)
_SMALL = re.compile(rf"(?i) (?:{'|'.join(sorted(STOPWORDS['en']))}|please|make)\b")
_SUBTITLE = re.compile(r"(?i): | [-–—] | (?:for|in|at|on|with|without|from|under|after) ")
_ANY_KIND = "one"
_LATEST = frozenset(terms("latest newest last recent", "en"))
_QUALIFIERS = _LATEST | set(terms("new old own finished saved whole published delivered", "en"))
_RANKS = frozenset(terms("next best top", "en"))
_QUALIFIERS |= _RANKS | set(terms("blog linkedin first current existing entire", "en"))
_PRONOUN = re.compile(r"\b(?:it|this|that)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    kind: str
    words: str
    """As they stand in the sentence. Empty if only the thing's name does, without what it is."""
    name: str
    fits: list[Thing]
    """The likeliest first."""
    certain: bool
    """The one that fits is the one meant."""

    @property
    def strength(self) -> tuple[bool, bool, bool]:
        return bool(self.name and self.fits), bool(self.words), self.certain


class Referents:
    def __init__(self, ctx: FacultyContext, text: str, *, local: bool) -> None:
        """Only for a `local` sentence is a folder that it names looked at."""
        self._ctx, self._text = ctx, mentions.without(text, mentions.paths(text, loosely=False))
        self._whole = text
        folders = mentions.paths(text, loosely=True) if local else []
        self.checkout = next(filter(_is_a_checkout, folders), "")
        kinds = ctx.verbs.kinds_of_thing()
        self.called = {kind: [*(given["called"] or [kind])] for kind, given in kinds.items()}
        self._by_name = {kind for kind, given in kinds.items() if given["by_name"]}
        self.notices: list[str] = []
        self.among, self.of = cache(self._among), cache(self._of)

    def existing(self) -> Mention | None:
        """A thing that the sentence calls by what it is, and that the workspace surely has."""
        found = (each for kind in self.called if (each := self.of(kind)))
        sure = (each for each in found if each.words and each.fits and (each.certain or each.name))
        return max(sure, key=lambda each: each.strength, default=None)

    def absent(self) -> Mention | None:
        """A thing that the sentence speaks of as if it were there, or else a file."""
        found = (self.of(kind) for kind in self.called if kind not in self._by_name)
        if called := next((each for each in found if each and each.words), None):
            return called
        files = [
            each for each in mentions.paths(self._whole, loosely=False) if each.endswith(".md")
        ]
        kind = self.kind_called("draft")
        return Mention(kind, files[0], files[0], [], certain=False) if files and kind else None

    def kind_called(self, noun: str) -> str:
        return next((kind for kind, called in self.called.items() if noun in called), "")

    def akin(self, kind: str) -> list[str]:
        """The kinds that go by one of its nouns, itself among them."""
        return [each for each, nouns in self.called.items() if {*nouns} & {*self.called[kind]}]

    def spelled(self) -> Mention | None:
        """A thing whose title stands in the sentence, where it may only be a subject."""
        for found in filter(None, map(self.of, self.called)):
            if not found.certain or not found.name or found.words:
                continue
            # A task's title may open with its verb: "Fix the CSV crash" is "the CSV crash".
            rest = re.sub(r"(?i)^\w+ (?=the \S+ \S)", "", found.name)
            either = "|".join(map(re.escape, [found.name, rest, _short(found.name) or rest]))
            if title := re.search(rf"(?i)\b(?:{either})\b", self._text):
                return replace(found, words=title[0])
        return None

    def hinted(self, kind: str) -> Mention | None:
        """By a word of its title alone, as in "the sourdough pull request"."""
        named = (
            self.named(kind, word) for word in re.findall(rf"(?i)\b(?:{_THE}) (\w+) \w", self._text)
        )
        return next((each for each in named if each.fits), None)

    def points(self, text: str) -> bool:
        """Whether it has a path, an "it", or words such as "the … article"."""
        nouns = "|".join(re.escape(noun) for called in self.called.values() for noun in called)
        phrase = rf"(?i)\b(?:{_THE}) (?:\S+ ){{0,6}}(?:{nouns}|{_ANY_KIND})\b"
        return bool(mentions.PATH.search(text) or _PRONOUN.search(text) or re.search(phrase, text))

    def is_any_meant(self) -> bool:
        """Whether the sentence could be about a thing, by its form or by a word of one's name."""
        said = _content(self._text)
        held = (thing for kind in self.called for thing in self.among(kind))
        return self.points(self._whole) or any(said & _title(thing) for thing in held)

    def loosely(self, kind: str, orders: set[str]) -> Mention | None:
        """For a verb that must have one: a part of a name will do, or "it"."""
        name = mentions.subject(re.split(_ENDS, self._text)[0], orders)
        if (found := self.named(kind, name)).fits and _content(name):
            return found
        if kind not in self._by_name and (pronoun := _PRONOUN.search(self._text)):
            return self._unnamed(kind, pronoun[0], latest=False)
        return found if _content(name) else None

    def unsaid(self, kind: str) -> Mention:
        """For a sentence that names none, so that even the only one is asked about."""
        return Mention(kind, "", "", self.among(kind)[:_MOST_OFFERED], certain=False)

    def named(self, kind: str, name: str, words: str = "", *, open_ended: bool = False) -> Mention:
        """An `open_ended` name may have more words after it."""
        things = self.among(kind)
        if exact := [each for each in things if name in (each.name, each.name.removesuffix(".md"))]:
            return Mention(kind, words, name, exact, certain=len(exact) == 1)
        wanted = _content(_respelled(name, things))
        shared = [(len(wanted & _terms(each)), each) for each in things]
        most = max((count for count, _ in shared), default=0)
        fits = [each for count, each in shared if count == most > 0]
        if not fits:  # "Bee" may be short for "Beekeeping", and is asked about.
            starts = tuple(word for word in wanted if len(word) > 2)
            fits = [t for t in things if any(word.startswith(starts) for word in _terms(t))]
            return Mention(kind, words, name, fits[:_MOST_OFFERED], certain=False)
        whole = [each for each in fits if _title(each) <= wanted]
        if len(whole) == 1 and (open_ended or most == len(wanted)):
            return Mention(kind, words, name, whole, certain=True)
        if fits and _LATEST & {*terms(name, "en")}:
            fits = fits[:1]
        certain = len(fits) == 1 and most == len(wanted)
        return Mention(kind, words, name, fits[:_MOST_OFFERED], certain)

    def _among(self, kind: str) -> list[Thing]:
        """The last touched first."""
        try:
            return sorted(self._ctx.verbs.things(kind, self._ctx), key=lambda each: -each.touched)
        except BrainError as error:  # One pack's mistake must not stop every request.
            self.notices.append(str(error))
            return []

    def _of(self, kind: str) -> Mention | None:
        if kind not in self.called:
            return None
        found = [*self._by_what_it_is(kind)]
        for quoted in mentions.quoted(self._text):
            found += [each for each in [self.named(kind, quoted)] if each.certain]
        if not any(each.name for each in found):
            said = terms(self._text, "en")
            spelled = [each for each in self.among(kind) if _is_spelled(each, said)]
            if spelled := [t for t in spelled if not any(_title(t) < _title(o) for o in spelled)]:
                name = spelled[0].title or spelled[0].name
                found.append(Mention(kind, "", name, spelled[:_MOST_OFFERED], len(spelled) == 1))
        return max(found, key=lambda each: each.strength, default=None)

    def _by_what_it_is(self, kind: str) -> Iterator[Mention]:
        called, typed = self.called[kind], words_of(self._text)
        # Like "one", a mistyped noun counts only beside a name that fits: "pots" may be no "post".
        unsure = [_ANY_KIND, *(w for w in typed if any(one_slip(w, n) and w != n for n in called))]
        nouns = "|".join(map(re.escape, [*called, *unsure]))
        phrase = (
            rf"(?:\b(?P<the>{_THE}) |^)(?P<before>(?:(?!(?:{_BREAKS}) )[^\s,;:]+ ){{0,6}})"
            rf"(?P<noun>{nouns})(?![\w-])(?:'s)?"
            rf"(?: (?:about|called|titled|named|of(?! (?:{_THE}|mine)\b)"
            rf"|on(?! (?:{_THE}|linkedin|dev)\b))"
            rf" (?P<after>.+?){_ENDS})?"
        )
        starts = [0, *(at.start() for at in re.finditer(rf"(?i)\b(?:{_THE}) ", self._text))]
        pattern = re.compile(phrase, re.IGNORECASE)
        for found in filter(None, (pattern.match(self._text, at) for at in dict.fromkeys(starts))):
            before, after = found["before"].strip(), found["after"]
            if not found["the"]:  # "Sourdough article: fewer adjectives"
                if _content(before) and (each := self.named(kind, before, found[0])).certain:
                    yield each
                continue
            if _content(after or before):
                name = (after or before).strip("\"'“”‘’")
                each = self.named(kind, name, found[0], open_ended=bool(after))
                if after and not each.certain and (short := _SMALL.split(name)[0]) != name:
                    # "the article on rye with simpler words"
                    words = self._text[found.start() : found.start("after") + len(short)]
                    each = cut if (cut := self.named(kind, short, words)).certain else each
                if after and not each.fits and _content(before):  # "the tides post on Monday"
                    words = self._text[found.start() : found.end("noun")]
                    each = self.named(kind, before, words)
            elif kind in self._by_name or _RANKS.intersection(terms(before, "en")):
                continue  # Which that is, is for the verb to say.
            else:
                latest = found["the"].lower() == "that" or _LATEST & {*terms(before, "en")}
                each = self._unnamed(kind, found[0], latest=bool(latest))
            if found["noun"].lower() not in unsure or (each.name and each.fits):
                yield each

    def _unnamed(self, kind: str, words: str, *, latest: bool) -> Mention:
        fits = self.among(kind)[: 1 if latest else _MOST_OFFERED]
        return Mention(kind, words, "", fits, certain=len(fits) == 1)


def _content(name: str) -> set[str]:
    return set(terms(name, "en")) - _QUALIFIERS


def _is_a_checkout(path: str) -> bool:
    return os.path.exists(os.path.expanduser(f"{path}/.git"))  # noqa: PTH110, PTH111 - never raise


def _respelled(name: str, things: list[Thing]) -> str:
    """With each word that is one slip from a word of a title put right."""
    known = dict.fromkeys(w for each in things for w in words_of(f"{each.title} {_stem(each)}"))
    return " ".join(
        word
        if word in known or len(word) < _SHORTEST_TYPO
        else next((each for each in known if one_slip(word, each)), word)
        for word in words_of(name)
    )


def _is_spelled(thing: Thing, said: list[str]) -> bool:
    """All of its title is said, or two words that are most of it, or its short form."""
    title, short = _title(thing), terms(_short(thing.title), "en")
    if short and any(said[at : at + len(short)] == short for at in range(len(said))):
        return True
    return bool(title) and len(title.intersection(said)) >= min(
        len(title), max(2, 0.6 * len(title))
    )


def _short(title: str) -> str:
    """What people call it: "Heat pumps" for "Heat pumps in old houses". Empty if it has none."""
    opening = _SUBTITLE.split(title)[0]
    return opening if opening != title and len(_content(opening)) > 1 else ""


def _title(thing: Thing) -> set[str]:
    return _content(thing.title or _stem(thing))


def _terms(thing: Thing) -> set[str]:
    return _content(f"{thing.title} {_stem(thing)}")


def _stem(thing: Thing) -> str:
    return re.sub(r"[-_]", " ", thing.name.removesuffix(".md"))
