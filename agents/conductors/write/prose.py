"""A draft by the model, from the research alone, in as much of the user's voice as fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from organism import InputError, Prompt, render
from organism.packs.writing.text import article
from organism.packs.writing.text.citations import OWN, marks, without_own_marks
from organism.packs.writing.text.research import Finding
from organism.packs.writing.voice.store import Voices
from organism.text.counts import counted
from organism.text.fences import unfenced
from organism.text.headers import read_title
from organism.text.links import links
from organism.text.markdown import hide
from organism.text.quotes import fold
from organism.text.sentences import sentences

from .contract import OpenIssue
from .job import ORIGIN, WriteJob

_PROMPTS = Path(__file__).with_name("prompts")
_SOURCE_OVERHEAD = 90
_LEAST_RESEARCH = 2500
"""Bytes of research that the craft standard and the profile give way to."""
_OWN_REFUSED = (
    "Only the author may mark a sentence `[^own]`, since it vouches for a fact. An opinion needs "
    "no mark, and a claim needs its source's number."
)


class NoRoom(InputError):
    """Not even one source fits in the model's window."""


def compose(
    job: WriteJob,
    findings: Sequence[Finding],
    earlier: str = "",
    issues: Sequence[OpenIssue] = (),
    change: str = "",
) -> str:
    """A first draft or, given an `earlier` one, its revision for the issues or the change."""
    ctx, order = job.ctx, job.agreed()[0]
    sendable = job.sendable
    guideline, earlier = sendable(hide(job.read("guideline.md")).strip()), sendable(earlier)
    issues = [i for i in issues if sendable(told := f"{i.quote}\n\n{i.comment}") == told]
    origin = "" if earlier else job.origin()

    def request(given: Sequence[Finding]) -> str:
        return render(
            _PROMPTS / "draft-request.md",
            guideline=guideline,
            findings=given,
            facts=_facts,
            origin=origin,
            earlier=earlier,
            issues=issues,
            change=change,
        )

    cited = {mark[1] for mark in marks(earlier)}
    if ctx.model.room(Prompt("", request([]))) < 2 * _LEAST_RESEARCH and origin:
        ctx.status("The model's window is too small for the article beside its research.")
        origin = ""
    prompt = _richest(job, request([]), sum(map(_size, findings)))
    given = _fitting(findings, cited, ctx.model.room(prompt))
    if len(given) < len(findings):
        ctx.status(f"The model's window holds {len(given)} of the {len(findings)} sources.")
    # What the user marked as their own, or footnoted themselves, may survive a revision.
    allowed = cited | {str(finding.number) for finding in given}
    # The asides of another article are not carried over: their labels are this one's numbers.
    signature = ctx.settings.write.signature
    vouched = earlier or article.body_of(job.read(ORIGIN), signature, keep_footnotes=False)
    refused = False

    def check(reply: str) -> None:
        nonlocal refused
        text = unfenced(reply)
        # Once only: a second refusal would risk the run for marks that code can take out.
        if not refused and _own(text) - _own(vouched):
            refused = True
            raise ValueError(_OWN_REFUSED)
        labels = {mark[1] for mark in marks(without_own_marks(text))}
        if order.format != "post" and not read_title(text):
            raise ValueError("It must open with its title, as a `# ` heading.")
        if not labels:
            raise ValueError("Nothing is cited. End each factual sentence with a mark like [^1].")
        if unknown := sorted(labels - allowed):
            raise ValueError(f"The research has no source {', '.join(unknown)}.")
        # Publishing sends along the files that an article shows, so only a person may name one.
        if files := sorted(_files_shown(text) - _files_shown(f"{earlier}\n\n{guideline}")):
            raise ValueError(f"It shows {files[0]}. Write a figure as ![alt](image: prompt).")

    label = "revision" if earlier else "draft"
    text = ctx.model.text(replace(prompt, user=request(given), label=label), check=check)
    body = article.body_of(unfenced(text), signature, keep_footnotes=False)
    if taken := len(_own(body) - _own(vouched)):
        ctx.status(f"Took `[^own]` off {counted(taken, 'sentence')}. {_OWN_REFUSED}")
    return article.with_own_notes(without_own_marks(body), vouched)


def _own(text: str) -> set[str]:
    marked = (each for each in sentences(text) if OWN in map(str.casefold, each.citations))
    return {fold(each.text) for each in marked}


def _files_shown(text: str) -> set[str]:
    return {link.address for link in links(text) if link.shows and link.local}


def _richest(job: WriteJob, user: str, research: int) -> Prompt:
    """The prompt with the most guidance that still leaves room for the research."""
    prompts = list(_prompts(job, user))
    for prompt in prompts:
        wanted = research if prompt.examples else min(research, _LEAST_RESEARCH)
        if job.ctx.model.room(prompt) >= wanted:
            break
    if prompt.system != prompts[0].system:
        job.ctx.status("The model's window is too small for all of the craft and the profile.")
    return prompt


def _prompts(job: WriteJob, user: str) -> Iterator[Prompt]:
    voices, order = job.ctx.mind.open(Voices), job.agreed()[0]
    profile = voices.profile(order.profile)
    craft, voice = voices.craft(order.format, profile.without), profile.prose
    # The shipped examples are in the house layout.
    examples = voices.examples(order.profile, order.format, shipped=not profile.without)

    def system(craft: str, voice: str) -> str:
        return render(_PROMPTS / "draft.md", format=order.format, craft=craft, voice=voice)

    for count in range(len(examples), -1, -1):
        yield Prompt(system(craft, voice), user, examples[:count])
    yield Prompt(system("", voice) if profile.own else system(craft, ""), user)
    yield Prompt(system("", ""), user)


def _fitting(findings: Sequence[Finding], cited: set[str], room: int) -> list[Finding]:
    """As many as fit: first those already cited, and what the user typed."""
    taken = []
    for finding in sorted(
        findings, key=lambda f: (str(f.number) not in cited, f.source.kind != "typed")
    ):
        if _size(finding) <= room:
            room -= _size(finding)
            taken.append(finding)
    if not taken:
        mend = "Raise `context_tokens` under [model] in brain.toml, or shorten the quotes."
        raise NoRoom("No source fits in the model's window.", mend)
    return [finding for finding in findings if finding in taken]


def _facts(finding: Finding) -> list[str]:
    """What gives a quote its sense, beside its title. Its parents are in the quote itself."""
    source = finding.source
    trail = [heading for heading in source.headings if heading != source.title]
    facts = {"Under": " > ".join(trail), "Dated": str(source.date or "")}
    facts |= {"Marked": "OUTDATED" * source.outdated} | dict([*source.properties.items()][:12])
    return [" ".join(f"{name}: {value[:200]}".split()) for name, value in facts.items() if value]


def _size(finding: Finding) -> int:
    parts = [finding.quote, finding.section, finding.source.title, *_facts(finding)]
    return len("\n".join(parts).encode()) + _SOURCE_OVERHEAD
