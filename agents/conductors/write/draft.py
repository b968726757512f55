"""draft.md: prose from the research alone, or without a model its sentences as they stand."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from organism import ConductorContext, InputError, Prompt, render
from organism.text import article, frontmatter
from organism.text.analysis import language
from organism.text.citations import footnotes, marks, reference
from organism.text.headers import read_title
from organism.text.markdown import escape, hide, plain
from organism.text.phrases import phrases
from organism.text.research import Finding
from organism.text.sentences import Sentence, sentences

_PROMPTS = Path(__file__).with_name("prompts")


def brief(title: str, findings: Sequence[Finding]) -> str:
    label = phrases(language(" ".join(plain(f.quote) for f in findings))).brief
    parts = [f"# {escape(title)}", *([f"*{label}*"] if label else [])]
    for section, group in groupby(findings, key=lambda finding: finding.section):
        parts += [f"## {escape(section)}"] if section else []
        parts += [_cited(finding) for finding in group]
    return "\n\n".join(part for part in parts if part)


def _cited(finding: Finding) -> str:
    said = [each for each in sentences(finding.quote) if each.kind != "heading"]
    text = ""
    previous: Sentence | None = None
    for sentence in said:
        listed = sentence.kind in ("item", "table")
        if previous and previous.block == sentence.block and sentence.kind != "table":
            text += " "
        elif previous:
            text += "\n" if listed and previous.kind == sentence.kind else "\n\n"
        if listed and not text.endswith(" "):
            text += "- "
        text += f"{sentence.markdown}[^{finding.number}]"
        previous = sentence
    return text


def compose(ctx: ConductorContext, guideline: str, findings: Sequence[Finding]) -> str:
    def asking(given: Sequence[Finding]) -> Prompt:
        user = render(_PROMPTS / "draft-request.md", guideline=hide(guideline), findings=given)
        return Prompt(system=render(_PROMPTS / "draft.md"), user=user, label="draft")

    given = _fitting(findings, ctx.model.room(asking([])))
    if len(given) < len(findings):
        ctx.status(f"The model's window holds {len(given)} of the {len(findings)} sources.")
    numbers = {str(finding.number) for finding in given}

    def check(text: str) -> None:
        cited = {mark[1] for mark in marks(text)}
        if not read_title(text):
            raise ValueError("The article must open with its title, as a `# ` heading.")
        if not cited:
            raise ValueError("Nothing is cited. End each factual sentence with a mark like [^1].")
        if unknown := sorted(cited - numbers):
            raise ValueError(f"The research has no source {', '.join(unknown)}.")

    text = ctx.model.text(asking(given), check=check)
    return article.body_of(text, ctx.settings.write.signature, keep_footnotes=False)


def _fitting(findings: Sequence[Finding], room: int) -> list[Finding]:
    """As many as fit. What the user typed is taken first."""
    taken = []
    for finding in sorted(findings, key=lambda finding: finding.source.kind != "typed"):
        cost = len((finding.quote + finding.section + finding.source.title).encode()) + 80
        if cost <= room:
            room -= cost
            taken.append(finding)
    if not taken:
        mend = "Raise `context_tokens` under [model] in brain.toml, or shorten the quotes."
        raise InputError("No source fits in the model's window.", mend)
    return [finding for finding in findings if finding in taken]


def frame(
    text: str,
    fields: dict[str, object],
    findings: Sequence[Finding],
    signature: str | None,
    *,
    final: bool = False,
) -> str:
    """Give a draft its front matter, references and signature. Framing twice changes nothing."""
    try:
        typed = frontmatter.parse(text)[0]
    except ValueError as error:
        raise InputError(f"In draft.md, {error}.", "Correct it, or remove it.") from error
    body = article.body_of(text, signature)
    lang = str(typed.get("lang") or language(plain(body)))
    references = {str(f.number): reference(f.source, f.lines, lang) for f in findings}
    # A footnote that is already there outranks a number, which an edit may have shifted.
    references |= {label: note.text for label, note in footnotes(text).items() if note.source}
    title = read_title(body) or typed.get("title", "")
    front = {"title": title} | typed | fields | {"title": title, "lang": lang}
    return article.assemble(body, front, references, signature, renumber=final)


def measure(text: str) -> str:
    """What was written, in one line."""
    kind = frontmatter.split(text)[0].get("kind")
    said = [each for each in sentences(text) if each.citations]
    sources = sum(1 for note in footnotes(text).values() if note.source)
    label = "An extractive brief" if kind == "extractive brief" else "An article"
    return f"{label}: {len(said)} cited sentences from {sources} sources."
