"""`--refresh`: take a saved article's sources afresh, and propose the smallest change."""

import re
from dataclasses import dataclass, field

from organism import Ask, Checkpoint, ConductorContext, InputError, Passage, Step, read_text
from organism.packs.writing.changes.drift import SourceDrift, Standing, drift
from organism.packs.writing.delivery import deliveries
from organism.packs.writing.grounding.checker import Checker
from organism.packs.writing.grounding.document import Sources
from organism.packs.writing.text.citations import MARK, without_marks
from organism.packs.writing.text.offsets import Span, places, rewritten
from organism.packs.writing.text.parsed import ParsedArticle, parse

from ...faculties.vitals.contract import VitalsRequest
from . import mending, saving
from .footnoting import Footnotes, list_in_research
from .job import State, WriteJob, digest

_PROPOSAL = "proposed/refreshed.md"
# Stands where a sentence was, until the space or the line that it leaves has been closed.
_GAP = "\ue001"
_EMPTY_LINE = re.compile(
    rf"(?m)^[ \t>|]*(?:(?:[-*+]|\d+[.)]) +(?:\[.\] )?)?(?:{_GAP}[ \t|]*)+(?:\n|\Z)"
)


@dataclass
class ProposedUpdate:
    text: str
    told: list[str] = field(default_factory=list)
    passages: dict[str, list[Passage]] = field(default_factory=dict)
    """Those that take the place of each kept source."""


def refresh(state: State, ctx: ConductorContext) -> Step:
    job, file = WriteJob(state, ctx), state.request.refresh
    assert file
    saving.require_saved(ctx, file)
    if ctx.answer and not ctx.answer.yes:
        return job.decision(status="blocked", article=file, message=f"Kept {file} as it is.")
    text, signature = read_text(file), ctx.settings.write.signature
    sources = Sources(ctx.mind.sources(state.task), job.read("research.md"))
    found = drift(text, sources, ctx.memory, Checker(ctx), signature)
    if found.unreachable:
        cause = f"These cited notes cannot be read: {', '.join(found.unreachable)}."
        raise InputError(cause, "Connect their disk, or name their folder with --notes.")
    if not found.affected:
        vitals = ctx.consult(VitalsRequest(article=file))
        message = f"No note has changed in a way that bears on {file.name}.\n{vitals.show()}"
        return job.decision(article=file, verdict=vitals.verdict, message=message)
    proposal = _proposed(ctx, text, parse(text, signature), found)
    # A yes is for what was shown. If the article or a note has changed since, that is shown.
    seal = digest(text + proposal.text)
    if not ctx.answer or state.article != seal:
        again = "The article or its notes have changed since you were asked.\n" * bool(ctx.answer)
        state.article, shown = seal, job.write(_PROPOSAL, proposal.text)
        question = (
            again + "\n".join(proposal.told) + f"\nMake {_these(proposal)} to {file.name}? "
            "You may edit the proposed file first. A copy of the article is kept."
        )
        asked = Checkpoint(name="overwrite", policy="person", question=question, file=shown)
        return Ask(asked, refresh, state)
    mended = job.read(_PROPOSAL) or proposal.text
    list_in_research(job, proposal.passages)
    job.take_as_draft(mended)
    decision = saving.saved(job, file.stem, mended, replacing=True)
    for target, delivery in deliveries.read(ctx.mind, state.task).items():
        if delivery.receipt.state != "withdrawn":
            command = ctx.command("publish", str(file), "--to", target)
            decision.message += f"\n{target} still has the old text. To update it: {command}"
    return decision


def _these(proposal: ProposedUpdate) -> str:
    return "this change" if len(proposal.told) == 1 else f"these {len(proposal.told)} changes"


def _proposed(
    ctx: ConductorContext, text: str, article: ParsedArticle, found: SourceDrift
) -> ProposedUpdate:
    stale = {id for each in found.affected for id in each.changes}
    retired = {label for label, id in article.cited.items() if id in stale}
    touched = [each for each in found.sentences if stale & each.now.keys()]
    spans = _spans(text, article, touched)
    typed = [text[start:end] for start, end in spans]
    wrong = [n for n, each in enumerate(touched) if each.changes]
    bare = {n: without_marks(typed[n], lambda label: label in article.cited) for n in wrong}
    mends = dict(
        zip(wrong, mending.mended(ctx, [(touched[n], bare[n]) for n in wrong]), strict=True)
    )

    cited = [line for each in touched for id in sorted(stale) for line in each.now.get(id, [])]
    notes, edits = Footnotes(text, article.language, cited), []
    proposal = ProposedUpdate(text, passages={id: [] for id in sorted(stale)})
    for n, standing in enumerate(touched):
        now = {
            label: notes.labels(standing.now.get(article.cited[label], []), label)
            if label in retired
            else [label]
            for label in standing.unit.labels
            if label in article.cited
        }
        if n not in mends or mends[n] == bare[n]:
            new = _relabelled(typed[n], now)
        else:
            labels = dict.fromkeys(label for each in now.values() for label in each)
            new = mends[n] + "".join(f"[^{label}]" for label in labels) if mends[n] else _GAP
        edits.append((spans[n], new))
        if n in mends:
            proposal.told.append(_told(standing, bare[n], mends[n]))
        for id in stale & standing.now.keys():
            proposal.passages[id] += [notes.passages[line.home.id] for line in standing.now[id]]
    proposal.text = notes.defined(_closed(rewritten(text, edits)), retired)
    return proposal


def _spans(text: str, article: ParsedArticle, touched: list[Standing]) -> list[Span]:
    code = [each.unit for each in touched if each.unit not in article.units]
    units = [*article.units, *code]
    placed = {id(unit): span for unit, span in zip(units, places(text, units), strict=True)}
    spans = []
    for each in touched:
        unit = each.unit
        # One with no mark and nothing to mend is left as it is, wherever it stands.
        if not (span := placed.get(id(unit)) if unit.labels or each.changes else (0, 0)):
            cause = f"The sentence on line {unit.lines[0]} cannot be told from the markup in it."
            raise InputError(cause, f"Write it more plainly, and refresh again: “{unit.text}”")
        spans.append(span)
    return spans


def _relabelled(sentence: str, labels: dict[str, list[str]]) -> str:
    def swap(mark: re.Match[str]) -> str:
        return "".join(f"[^{label}]" for label in labels.get(mark[1], [mark[1]]))

    return MARK.sub(swap, sentence)


def _closed(text: str) -> str:
    """Without the spaces, bullets and paragraphs that removed sentences leave empty."""
    text = re.sub(rf"\n\n(?:{_GAP}\s?)+?(?=\n\n|\n?\Z)", "", text)
    return re.sub(rf" +{_GAP}|{_GAP} *", "", _EMPTY_LINE.sub("", text))


def _told(standing: Standing, old: str, new: str) -> str:
    was, now = (" ".join(each.split()) for each in (old, new))
    if was == now:
        change = f"  = {was}\n  Its words stay, and it cites the note as it is now."
    else:
        change = f"  - {was}\n  + {now or '(removed)'}"
    return f"Line {standing.unit.lines[0]}: {standing.told}\n{change}"
