"""`--cite`: copy the person's own draft, and mark each sentence that the notes bear out."""

from collections.abc import Mapping
from pathlib import Path

from organism import Ask, Checkpoint, ConductorContext, Passage, Step, read_text
from organism.packs.writing.changes.lines import SourceLine, figures, lines_of, resting
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Judged
from organism.packs.writing.text.article import OWN_DRAFT
from organism.packs.writing.text.offsets import Span, places, rewritten
from organism.packs.writing.text.parsed import parse
from organism.text import frontmatter
from organism.text.slug import slugify

from ...faculties.grounding.contract import GroundingRequest
from . import reviews, saving
from .contract import LONGEST_DRAFT, OpenIssue
from .footnoting import Footnotes, list_in_research
from .job import State, WriteJob

_MARKABLE = ("paragraph", "item", "table row")
_LACKING = "uncited"
_SHOWN_WHOLE = 160

Borne = Mapping[Span, tuple[Judged, list[SourceLine]]]
"""By its place in the file: a sentence, and the lines of the notes that bear it out."""


def cite(state: State, ctx: ConductorContext) -> Step:
    job, file = WriteJob(state, ctx), state.request.cite
    assert file
    ctx.status("Looking for each sentence in the notes")
    text = _with_task(job, read_text(file, LONGEST_DRAFT))
    borne, issues = _sought(job, text, file)
    # Each is then held to the one source that it cites, as it will be whenever it is checked.
    trial = job.write("proposed/cited.md", _marked(job, text, borne), keep=False)
    opinion = ctx.consult(GroundingRequest(file=trial))
    if opinion.notice:
        ctx.status(opinion.notice)
    doubted = {(each.line, each.text): each for each in opinion.sentences if each.flagged}
    for span, (judged, _) in [*borne.items()]:
        if found := doubted.get((judged.claim.line, judged.claim.text)):
            issues.append(_issue(judged, "doubtful", found.reasons))
            del borne[span]
    cited = _marked(job, text, borne)
    issues.sort(key=lambda issue: int(issue.location.split()[1]))
    # What the notes lack is found afresh by every check. What they contradict would be forgotten.
    contradicted = [issue for issue in issues if issue.rule != _LACKING]
    reviews.keep(job, number := job.keep_draft(cited), contradicted, opinion)
    reviews.adopt(job, number)
    job.take_as_draft(cited)
    ctx.review(number, issues)
    slug = file.stem if saving.is_saved(ctx, file) else slugify(state.topic)
    outcome = saving.save(job, slug, cited, issues)
    return Ask(outcome, cite, state) if isinstance(outcome, Checkpoint) else outcome


def _with_task(job: WriteJob, text: str) -> str:
    fields, body, _ = frontmatter.split(text)
    if fields.get("task") == job.state.task:
        return text
    own = {"task": job.state.task, "kind": OWN_DRAFT}
    return frontmatter.join(fields | own, "\n" + body.lstrip("\n"))


def _sought(
    job: WriteJob, text: str, file: Path
) -> tuple[dict[Span, tuple[Judged, list[SourceLine]]], list[OpenIssue]]:
    ctx, signature = job.ctx, job.ctx.settings.write.signature
    article = parse(text, signature)
    spans: dict[tuple[int, str], list[Span | None]] = {}
    for unit, span in zip(article.units, places(text, article.units), strict=True):
        # A claim's text is its unit's, less any hashtags at its end.
        spans.setdefault((unit.lines[0], unit.text.partition(" #")[0]), []).append(span)
    within = job.state.request.notes
    borne, issues = {}, []
    for judged in Checker(ctx).against_notes(text, ctx.memory, file, signature, within=within):
        claim = judged.claim
        span = (spans.get((claim.line, claim.text.partition(" #")[0])) or [None]).pop(0)
        if article.cited.keys() & claim.labels:
            continue
        if judged.verdict == _LACKING and (near := _with_its_figures(job, claim.text, file)):
            reason = f"No note bears it out. {near.source} has its figures: “{near.excerpt}”"
            issues.append(_issue(judged, "doubtful", [reason]))
        elif judged.flagged:
            issues.append(_issue(judged, judged.verdict, [*judged.reasons]))
        elif judged.verdict == "supported" and claim.place in _MARKABLE and judged.sources:
            lines = _lines(ctx, judged, article.language)
            if span and lines:
                borne[span] = judged, lines
            else:
                reason = (
                    f"{judged.sources[0]} bears it out, but its markup has no place for a mark."
                )
                issues.append(_issue(judged, _LACKING, [reason]))
    return borne, issues


def _with_its_figures(job: WriteJob, sentence: str, file: Path) -> Passage | None:
    """The passage that it must come from, although it says something else of those figures."""
    if len(own := figures(sentence)) < 2:
        return None
    found = job.ctx.memory.search(sentence[:1000], k=3, within=job.state.request.notes).passages
    others = (each for each in found if not file.as_posix().endswith(f"/{each.source}"))
    return next((each for each in others if own <= figures(each.excerpt)), None)


def _lines(ctx: ConductorContext, judged: Judged, language: str) -> list[SourceLine]:
    passages = [p for name in judged.sources for p in ctx.memory.note(name).passages]
    read = " ".join(judged.evidence.markdown.split()) if judged.evidence else ""
    passages = [p for p in passages if " ".join(p.text.split()) in read] or passages
    return resting(judged.claim.text, [line for p in passages for line in lines_of(p)], language)


def _marked(job: WriteJob, text: str, borne: Borne) -> str:
    language = parse(text, job.ctx.settings.write.signature).language
    notes = Footnotes(text, language, [line for _, lines in borne.values() for line in lines])
    edits = [
        ((end, end), "".join(f"[^{label}]" for label in notes.labels(lines)))
        for (_, end), (_, lines) in sorted(borne.items())
    ]
    marked = rewritten(text, edits)
    list_in_research(job, {"": [*notes.passages.values()]})
    return notes.defined(marked)


def _issue(judged: Judged, rule: str, reasons: list[str]) -> OpenIssue:
    nearest = judged.support.nearest if judged.support and judged.sources else ""
    if nearest and judged.evidence and len(judged.evidence.markdown) <= _SHOWN_WHOLE:
        nearest = judged.evidence.markdown.strip()
    shown = " / ".join(filter(None, nearest.splitlines()))
    said = [f"{judged.sources[0]} says: “{shown}”"] if shown else []
    return OpenIssue(
        profile="notes",
        location=f"line {judged.claim.line}",
        comment=" ".join([*reasons, *said]) or f"It is {rule}.",
        severity="medium" if rule == _LACKING else "high",
        rule=rule,
        quote=judged.claim.text,
    )
