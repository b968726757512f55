"""Have style and grounding judge a draft, and weigh what they found."""

import json
from collections.abc import Sequence

from organism.packs.writing.sources import for_a_model
from organism.text.counts import counted
from organism.text.markdown import plain
from organism.text.quotes import fold

from ...faculties.grounding.contract import GroundingRequest
from ...faculties.style.contract import StyleRequest
from .contract import OpenIssue
from .job import Job

_PENALTIES = {"low": 1, "medium": 10, "high": 100}
_UNSUPPORTED = 1000
"""More than any fault of style: a true draft always beats a better-turned false one."""
_OPEN = "review.json"
_UNJUDGED = "unjudged"


def review(job: Job, number: int) -> list[OpenIssue]:
    """Review drafts/N.md, worst issue first, and keep that as reviews/N.json."""
    file = job.folder / "drafts" / f"{number}.md"
    text = job.read(f"drafts/{number}.md")  # A note may have been taken back since it was drafted.
    if (
        sendable := for_a_model(job.ctx.memory, job.ctx.mind.sources(job.state.task), text)
    ) != text:
        job.write(f"drafts/{number}.md", sendable)
    style = job.ctx.consult(StyleRequest(file=file, iteration=number))
    grounding = job.ctx.consult(GroundingRequest(file=file))
    for notice in (style.notice, grounding.notice):
        if notice and not job.ctx.model.off:
            job.ctx.status(notice)
    issues = [OpenIssue.model_validate(issue.model_dump()) for issue in style.issues]
    issues += [
        OpenIssue(
            profile="grounding",
            location=f"line {sentence.line}",
            comment=" ".join(sentence.reasons) or f"It is {sentence.verdict}.",
            severity="high" if sentence.verdict == "unsupported" else "medium",
            rule=sentence.verdict,
            quote=sentence.text,
            judged_by=[*sentence.judged_by],
        )
        for sentence in grounding.sentences
        if sentence.flagged
    ]
    if grounding.unjudged:
        issues.append(_unjudged(grounding.unjudged))
    issues.sort(key=lambda issue: -penalty([issue]))
    listed = [issue.model_dump() for issue in issues]
    text = json.dumps({"iteration": number, "issues": listed}, indent=2, ensure_ascii=False)
    job.write(f"reviews/{number}.json", text + "\n")
    job.ctx.review(number, issues)
    return issues


def _unjudged(count: int) -> OpenIssue:
    """The rules compare words, so nothing has checked what the model's rewording means."""
    comment = (
        f"The model failed to check {counted(count, 'reworded sentence')} against the "
        "sources, so only the words were compared. Read the draft beside research.md."
    )
    return OpenIssue(
        profile="review", location="the draft", comment=comment, severity="medium", rule=_UNJUDGED
    )


def mendable(issues: Sequence[OpenIssue]) -> list[OpenIssue]:
    """The pressing issues that another draft could mend."""
    return [issue for issue in pressing(issues) if issue.rule != _UNJUDGED]


def penalty(issues: Sequence[OpenIssue]) -> int:
    return sum(_UNSUPPORTED if i.rule == "unsupported" else _PENALTIES[i.severity] for i in issues)


def pressing(issues: Sequence[OpenIssue]) -> list[OpenIssue]:
    return [issue for issue in issues if issue.severity != "low"]


def stored(job: Job, name: str) -> list[OpenIssue]:
    try:
        return [OpenIssue.model_validate(each) for each in json.loads(job.read(name))["issues"]]
    except (ValueError, KeyError, TypeError):
        return []  # Deleted or mangled by hand. Vitals checks the article afresh anyway.


def adopt(job: Job, number: int) -> None:
    """Make this review the one that goes with draft.md."""
    job.write(_OPEN, job.read(f"reviews/{number}.json"), keep=False)


def still_open(job: Job, text: str) -> list[OpenIssue]:
    """The kept draft's pressing issues, less those whose words a person has since changed."""
    shown = fold(plain(text))
    return [issue for issue in pressing(stored(job, _OPEN)) if fold(issue.quote) in shown]


def listing(issues: Sequence[OpenIssue]) -> str:
    lines = [f"Still open after review ({len(issues)}):"]
    for issue in issues:
        lines.append(f"  {issue.severity} {issue.rule}, {issue.location}: {issue.comment}")
        lines += [f"    “{issue.quote}”"] if issue.quote else []
    return "\n".join(lines) + "\n" if issues else ""
