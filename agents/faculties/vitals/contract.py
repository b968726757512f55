from typing import Annotated, Literal

from pydantic import Field

from organism import Internal, Opinion, Order, Positional, Reason, Refers, Request, UserPath


class VitalsOpinion(Opinion):
    verdict: Literal["GREEN", "YELLOW", "RED"]
    reasons: list[Reason]

    def show(self) -> str:
        if not self.reasons:
            return f"{self.verdict}: every check passed."
        lines: list[str] = [self.verdict]
        for reason in self.reasons:
            lines += [f"  {reason.level} {reason.check}: {reason.message}", f"    {reason.mend}"]
        return "\n".join(lines)

    def favourable(self) -> bool:
        return self.verdict != "RED"

    def cautious(self) -> bool:
        return self.verdict == "YELLOW"


class VitalsRequest(Request[VitalsOpinion]):
    article: Annotated[UserPath | None, Positional, Refers("article")] = Field(
        default=None, description="An article or a draft. Without one, the workspace is checked"
    )
    to: str | None = Field(default=None, description="Check this target too")
    order: Annotated[Order | None, Internal] = None
    """From the kernel's gate: what is about to be done."""
