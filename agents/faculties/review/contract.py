from typing import Annotated

from pydantic import Field

from organism import Internal, Local, Opinion, Positional, Refers, Request, UserPath
from organism.packs.coding.records import Issue
from organism.text.counts import counted


class ReviewOpinion(Opinion):
    issues: list[Issue] = []
    """The most severe first."""
    base: str = ""
    files: list[str] = []
    """Those that changed."""
    notice: str | None = None
    whole: bool = True
    """False if no base was found, or a model failed or had no room for all of the diff."""

    def favourable(self) -> bool:
        return all(issue.severity != "high" for issue in self.issues)

    def cautious(self) -> bool:
        return not self.whole or any(issue.severity == "medium" for issue in self.issues)

    def show(self) -> str:
        if not self.files:
            more = self.notice or "To compare with another commit: --base REF"
            return f"Nothing differs from {self.base}. {more}"
        found = counted(len(self.issues), "issue") if self.issues else "No issues"
        summary = f"{found} in {counted(len(self.files), 'changed file')}, against {self.base}."
        lines = [*(issue.show() for issue in self.issues), f"{summary} {self.notice or ''}"]
        return "\n".join(lines).strip()


class ReviewRequest(Request[ReviewOpinion]):
    dir: Annotated[UserPath | None, Positional, Local(), Refers("repository")] = Field(
        default=None, description="A git checkout. By default, the one that you are in"
    )
    base: str | None = Field(
        default=None,
        max_length=250,
        pattern=r"^[^\x00-\x1f]+$",
        description="What to compare with. By default, the main branch",
    )
    goal: str = Field(default="", description="What the change is meant to do")
    commit: Annotated[str | None, Internal] = None
    """Review this, and not the files on disk."""
