"""What binds only the articles that `write` made: layout, signature and open review findings."""

from collections.abc import Iterator

from pydantic import ValidationError

from organism import InputError, Reason, Subject, _released
from organism.packs.writing.checks.article import ExaminedArticle, examined
from organism.packs.writing.grounding.claims import claims
from organism.packs.writing.grounding.document import is_own
from organism.packs.writing.text.article import OWN_DRAFT, bare, body_of, signed_lines
from organism.packs.writing.text.layout import check_layout
from organism.packs.writing.text.piece import Finding, Piece
from organism.packs.writing.text.requirements import read_requirements
from organism.packs.writing.voice.profiles import Profile
from organism.packs.writing.voice.store import Voices
from organism.record import Record
from organism.text.headers import read_headers
from organism.text.markdown import hide, plain
from organism.text.quotes import fold


class StoredIssue(Record):
    profile: str
    comment: str
    severity: str
    rule: str
    quote: str = ""
    line: int = 0
    judged_by: list[str] | None = None

    @property
    def by_a_model(self) -> bool:
        judges = _released.judges(self.comment) if self.judged_by is None else self.judged_by
        return "model" in judges


class StoredReview(Record):
    iteration: int = 1
    issues: list[StoredIssue]


def layout(subject: Subject) -> Iterator[Reason]:
    article = examined(subject)
    for finding in _layout(article, article.text) if article.task else []:
        if finding.severity != "low" and finding.rule != "empty":
            mend = "Edit the article, or the instructions in its task's guideline.md."
            yield Reason.yellow("layout", f"Line {finding.line}: {finding.comment}", mend)


def signature(subject: Subject) -> Iterator[Reason]:
    article = examined(subject)
    if not article.task or article.fields.get("kind") == OWN_DRAFT:
        return
    signed = [lines[0] + 1 for lines in signed_lines(hide(article.text), article.signature)]
    wanted = [line for line in (article.signature or "").split("\n") if bare(line)]
    if len(signed) > max(len(wanted), 1):
        message = f"It is signed more than once, on lines {', '.join(map(str, signed))}."
        yield Reason.yellow("signature", message, "Keep only the last signature.")
    elif not signed and (wanted or article.signature is None):
        mend = 'End with it, or set `signature = ""` under [write] in brain.toml.'
        yield Reason.yellow("signature", "It has no signature.", mend)


def review(subject: Subject) -> Iterator[Reason]:
    article = examined(subject)
    if not (stored := article.read("review.json")):
        return
    try:
        found = StoredReview.model_validate_json(stored)
    except ValidationError:
        message = f"The review.json of task {article.task} cannot be read."
        yield Reason.yellow(
            "review", message, "Copy it back from the task's reviews/, or delete it."
        )
        return
    if not (pressing := [issue for issue in found.issues if issue.severity != "low"]):
        return
    draft = article.read(f"drafts/{found.iteration}.md") or article.text
    afresh = {finding.rule for finding in _layout(article, draft)}
    words = _words(article, article.text)
    unchanged = words == _words(article, draft)
    claimed = {fold(c.text) for c in claims(article.text, article.signature) if not is_own(c)}
    for issue in pressing:
        if issue.profile == "grounding":
            # The rules and the local model have just run again. Claude's word is read back.
            is_open = issue.by_a_model and fold(issue.quote) in claimed
        else:
            applies = fold(issue.quote) in words if issue.quote else unchanged
            is_open = applies and issue.rule not in afresh
        if is_open:
            quote = f" “{issue.quote}”" if issue.quote else ""
            message = f"Still open ({issue.rule}):{quote} {issue.comment}"
            yield Reason.yellow("review", message, "Reword it, or go on if you disagree.")


def _layout(article: ExaminedArticle, text: str) -> list[Finding]:
    guideline = read_headers(article.read("guideline.md"))
    format = article.fields.get("format")
    # Without the guideline's length: how long it ends up is the person's to decide.
    return check_layout(
        Piece(text, article.signature),
        format if format in ("article", "post", "docs") else None,
        read_requirements(guideline.get("instructions", "")),
        voice=_voice(article),
    )


def _voice(article: ExaminedArticle) -> Profile | None:
    try:
        return article.mind().open(Voices).profile(str(article.fields.get("profile", "default")))
    except InputError:
        return None  # A profile that is gone leaves the house layout.


def _words(article: ExaminedArticle, text: str) -> str:
    return fold(plain(body_of(text, article.signature)))
