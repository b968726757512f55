"""Have style and grounding judge a draft, and weigh what they found."""

import json
from collections.abc import Sequence

from organism.packs.writing.grounding.rulings import Rulings
from organism.packs.writing.text.article import body_of
from organism.text.counts import counted
from organism.text.markdown import plain
from organism.text.quotes import fold

from ...faculties.grounding.contract import GroundingOpinion, GroundingRequest
from ...faculties.style.contract import StyleRequest
from .contract import OpenIssue
from .job import REVIEW, Attempt, WriteJob
from .reading import length

_PENALTIES = {"low": 1, "medium": 10, "high": 100}
_UNSUPPORTED = 1000
"""More than any fault of style: a true draft always beats a better-turned false one."""
_UNJUDGED = "unjudged"
_GUTTED = "gutted"
_MAY_GO, _WORDS_THAT_MAY_GO = 0.15, 40
_CALL_FOR_CUTS = ("post-length", "instructions-characters", "instructions-sentences")


def review(job: WriteJob, attempt: Attempt) -> list[OpenIssue]:
    """Review drafts/N.md, worst issue first. Keep that as reviews/N.json, and mark the attempt."""
    number = attempt.draft
    file = job.folder / "drafts" / f"{number}.md"
    drafted = job.read(f"drafts/{number}.md")
    if (text := job.sendable(drafted)) != drafted:  # A note has been taken back since.
        job.write(f"drafts/{number}.md", text)
    style, grounding = job.ctx.consult_all(
        StyleRequest(file=file, iteration=number), GroundingRequest(file=file)
    )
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
    words = length(plain(body_of(text, job.ctx.settings.write.signature)))
    if attempt is job.state.attempts[0]:
        job.state.least_words = _least_words(job, words, issues)
    elif words < job.state.least_words:
        attempt.gutted = True
        issues.append(_gutted(words, job.state.least_words))
    attempt.penalty = penalty(issues)
    attempt.unsupported = sum(issue.rule == "unsupported" for issue in issues)
    issues.sort(key=lambda issue: -penalty([issue]))
    keep(job, number, issues, grounding)
    job.ctx.review(number, issues)
    return issues


def keep(
    job: WriteJob, number: int, issues: Sequence[OpenIssue], grounding: GroundingOpinion
) -> None:
    ruled = [each for each in grounding.sentences if "model" in each.checked_by]
    read = [each.text for each in ruled if each.sources]
    voice = [each.text for each in ruled if each.verdict == "voice"]
    more = Rulings(read=read, voice=voice).model_dump(exclude_defaults=True)
    listed = [issue.model_dump() for issue in issues]
    text = json.dumps({"iteration": number, "issues": listed, **more}, indent=2, ensure_ascii=False)
    job.write(f"reviews/{number}.json", text + "\n")


def _least_words(job: WriteJob, words: int, issues: Sequence[OpenIssue]) -> int:
    """What must be left of a first draft, once all that its review has a right to cut is gone."""
    if any(issue.rule in _CALL_FOR_CUTS for issue in issues):
        return 0
    false = sum(length(issue.quote) for issue in issues if issue.rule == "unsupported")
    sound = words - false
    if any(issue.rule == "length" or issue.rule.startswith("instructions-") for issue in issues):
        sound = min(sound, job.agreed()[1].words)
    return round(sound - max(sound * _MAY_GO, _WORDS_THAT_MAY_GO))


def _gutted(words: int, least: int) -> OpenIssue:
    comment = (
        f"A revision cut the piece to {words:,} words, where mending it would leave {least:,} or "
        "more. Keep what it said, and the author's opinions."
    )
    return OpenIssue(
        profile="character", location="the draft", comment=comment, severity="high", rule=_GUTTED
    )


def best(attempts: Sequence[Attempt]) -> Attempt:
    """Truth first. After that, no number of issues makes up for what a gutted draft has lost."""
    return min(reversed(attempts), key=lambda each: (each.unsupported, each.gutted, each.penalty))


def to_mend(job: WriteJob) -> tuple[int, list[OpenIssue]]:
    """The latest draft that is whole, and all of its issues. A later gutting is one of them."""
    attempts = job.state.attempts
    whole = next(attempt for attempt in reversed(attempts) if not attempt.gutted)
    issues = mendable(stored(job, f"reviews/{whole.draft}.json"))
    if whole is not attempts[-1]:
        latest = stored(job, f"reviews/{attempts[-1].draft}.json")
        issues += [issue for issue in latest if issue.rule == _GUTTED]
    return whole.draft, issues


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


def stored(job: WriteJob, name: str) -> list[OpenIssue]:
    try:
        return [OpenIssue.model_validate(each) for each in json.loads(job.read(name))["issues"]]
    except (ValueError, KeyError, TypeError):
        return []  # Deleted or mangled by hand. Vitals checks the article afresh anyway.


def adopt(job: WriteJob, number: int) -> None:
    """Make this review the one that goes with draft.md."""
    job.write(REVIEW, job.read(f"reviews/{number}.json"), keep=False)


def still_open(job: WriteJob, text: str) -> list[OpenIssue]:
    """The kept draft's pressing issues, less those whose words a person has since changed."""
    shown = fold(plain(text))
    return [issue for issue in pressing(stored(job, REVIEW)) if fold(issue.quote) in shown]


def listing(issues: Sequence[OpenIssue], title: str = "Still open after review") -> str:
    lines = [f"{title} ({len(issues)}):"]
    for issue in issues:
        lines.append(f"  {issue.severity} {issue.rule}, {issue.location}: {issue.comment}")
        lines += [f"    “{issue.quote}”"] if issue.quote else []
    return "\n".join(lines) + "\n" if issues else ""
