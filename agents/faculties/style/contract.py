"""What style is asked, and the review that it gives."""

from typing import Annotated, Literal

from pydantic import Field

from organism import Opinion, Positional, Record, Refers, Request, UserPath


class StyleIssue(Record):
    profile: Literal["structure", "terminology", "character"]
    location: str
    """Like "paragraph 2, sentence 3"."""
    comment: str
    severity: Literal["low", "medium", "high"]
    rule: str
    line: int
    """In the file, from 1."""
    quote: str = ""
    """The words at fault. Empty when the issue is with the whole piece."""

    def show(self) -> str:
        place = "" if self.location.startswith("line ") else f", {self.location}"
        quote = f"\n    > {self.quote}" if self.quote else ""
        return f"{self.severity}: line {self.line}{place} ({self.rule}){quote}\n    {self.comment}"


class StyleOpinion(Opinion):
    iteration: int = 1
    issues: list[StyleIssue] = []
    """The most severe first."""
    notice: str | None = None

    def favourable(self) -> bool:
        return all(issue.severity != "high" for issue in self.issues)

    def show(self) -> str:
        levels = [issue.severity for issue in self.issues]
        tally = ", ".join(f"{levels.count(level)} {level}" for level in dict.fromkeys(levels))
        summary = f"Issues: {tally}." if tally else "No issues."
        parts = [*(issue.show() for issue in self.issues), f"{summary} {self.notice or ''}"]
        return "\n\n".join(parts).strip()


class StyleRequest(Request[StyleOpinion]):
    file: Annotated[UserPath, Positional, Refers("article")] = Field(
        description="The Markdown or text to review"
    )
    profile: str | None = Field(default=None, description="The voice to hold it to")
    format: Literal["article", "post", "docs"] | None = Field(
        default=None, description="Check this format's layout too"
    )
    instructions: str | None = Field(
        default=None, max_length=20_000, description='Such as "three paragraphs, no figures"'
    )
    iteration: int = Field(default=1, ge=1, description="Which draft this is")
