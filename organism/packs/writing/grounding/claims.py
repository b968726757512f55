"""The sentences of a document that state something, apart from its frame and its furniture."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from organism.packs.writing.grounding.evidence import content, is_undone
from organism.packs.writing.text.article import bare, is_brief_label, own_lines
from organism.packs.writing.text.citations import OWN, footnotes
from organism.text import frontmatter, note
from organism.text.analysis import language
from organism.text.markdown import plain, prose
from organism.text.sentences import Sentence, sentences

_FIGURE = re.compile(r"!\[[^\[\]]{0,1000}\]\(\s*image:(?:[^()]|\([^()]{0,300}\)){0,3000}\)")
_FENCE = re.compile(r"[\s>]{0,12}(?::::|!!! |\[!\w)")
_HASHTAGS = re.compile(r"(?:(?:^|\s)#[^\W\d][\w/-]*+)++\s*$")
_CODE = re.compile(r"(?<![\\`])(`++).{1,2000}?(?<!`)\1(?!`)")
_ADDRESS = re.compile(r"https?://[^\s<>\"”]+")
_QUESTION = re.compile(r"[?？؟][\"”’)»]?$")
_SIGNPOST = re.compile(
    r"(?:(?:but|so|and|now|first|next|then|finally),? )?(?:let['’]s|let us|here(?:['’]s| is| are)"
    r"|(?:in )?this (?:article|post|page|guide|section)|(?:we|i)(?:['’]ll| will| turn| look)"
    r"|imagine|picture|suppose|consider|think of|read on|that brings|which brings)\b",
    re.IGNORECASE,
)
_FEWEST_TERMS = 3
_ADVICE = re.compile(
    r"(?:(?:So|Now|First|Next|Then|Finally),? )?(?i:pass|try|check|read|keep|start|pick|choose"
    r"|prefer|write|watch|test|compare|follow|measure|ask|look at|start with)"
    r" (?:the|an?|your|each|one|it|this|that)(?: [a-z'’-]+){0,4}[.!]"
)
# With one of these it says what suits what, or why, and that can be false.
_REASONED = re.compile(
    r"\b(?:for|to|with|in|on|at|by|over|if|when|since|because|as|so|and|or|than|before|after"
    r"|is|are|never|not|only|always)\b"
)


@dataclass(frozen=True)
class Claim:
    text: str
    prose: str
    """The text without its code and addresses, in which no figure or quotation is looked for."""
    line: int = 1
    links: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """Its citations. A person's explanatory footnotes are not among them."""
    borrowed: tuple[str, ...] = ()
    """If it has none: those of the next marked sentence in its paragraph."""
    states: bool = True
    """False for a heading, a question or a transition."""
    task: bool = False
    """It is shown as something to do, by an empty box."""
    formula: bool = False
    """It is displayed maths, on which no mark can stand."""

    @property
    def advises(self) -> bool:
        """A short instruction with no name, figure, code or reason in it, which needs no source."""
        after_its_verb = re.sub(r"(?i)\b(?:look at|start with)\b", "", self.prose)
        return bool(_ADVICE.fullmatch(self.prose)) and not _REASONED.search(after_its_verb)


def claims(text: str, signature: str | None = None) -> list[Claim]:
    explanatory = {label for label, each in footnotes(text).items() if not each.source} - {OWN}
    body = _unframed(text, signature)
    said, tasks = sentences(body), _task_lines(body)
    code = language(" ".join(each.text for each in said))
    found: list[Claim] = []
    following: tuple[str, ...] = ()
    for n in reversed(range(len(said))):
        sentence = said[n]
        if n + 1 == len(said) or said[n + 1].block != sentence.block or sentence.kind == "table":
            following = ()
        if sentence.kind == "footnote":
            continue
        labels = tuple(label for label in sentence.citations if label not in explanatory)
        header = sentence.kind == "table" and (not n or said[n - 1].block != sentence.block)
        claim = _claim(sentence)
        states = not header and _states(sentence, claim.prose, code, cited=bool(labels))
        borrowed = () if labels else following
        claim = replace(claim, task=claim.line in tasks, formula=sentence.kind == "maths")
        found.append(replace(claim, labels=labels, borrowed=borrowed, states=states))
        following = labels or following
    return found[::-1]


def single(text: str) -> Claim:
    """Text that was handed over as one claim, however many sentences it has."""
    parts: Sequence[Claim] = [_claim(sentence) for sentence in sentences(text)]
    if not parts:
        return Claim(text.strip(), text.strip())
    return Claim(
        " ".join(part.text for part in parts),
        " ".join(part.prose for part in parts),
        links=tuple(link for part in parts for link in part.links),
        task=parts[0].line in _task_lines(text),
    )


def _task_lines(text: str) -> set[int]:
    nodes = filter(is_undone, note.parse(text).nodes) if "[ ]" in text else ()
    return {line for node in nodes for line in range(node.lines[0], node.lines[1] + 1)}


def _claim(sentence: Sentence) -> Claim:
    words = plain(_CODE.sub("…", sentence.markdown)) if "`" in sentence.markdown else sentence.text
    words = _ADDRESS.sub("…", words)
    return Claim(sentence.text, words, sentence.lines[0], sentence.links)


def _unframed(text: str, signature: str | None) -> str:
    """The text with what needs no source blanked out, and every line where it was."""
    _, body, first = frontmatter.split(text)
    body = _FIGURE.sub(lambda figure: "\n" * figure[0].count("\n"), body)
    signed = own_lines(signature)
    lines = body.split("\n")
    for n, masked in enumerate(prose(body).split("\n")):
        if masked.strip() and (bare(lines[n]) in signed or is_brief_label(lines[n])):
            lines[n] = ""
        elif _FENCE.match(masked) and "[^" not in masked and "://" not in masked:
            lines[n] = ">" if masked.lstrip().startswith(">") else ""
        elif "#" in masked and (tags := _HASHTAGS.search(masked[-300:])):
            lines[n] = lines[n].removesuffix(tags[0])
    return "\n" * (first - 1) + "\n".join(lines)


def _states(sentence: Sentence, words: str, code: str, *, cited: bool) -> bool:
    if sentence.kind == "heading" or _QUESTION.search(words):
        return False
    if cited or re.search(r"\d|[“\"«]", words):
        return True
    if words.endswith((":", "：")) or _SIGNPOST.match(words):
        return False
    return len(content(words, code)) >= _FEWEST_TERMS
