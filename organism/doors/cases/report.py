"""How a file of cases went."""

from pydantic import computed_field

from organism.kernel.contract import Result
from organism.kernel.model.usage import Usage
from organism.record import Record
from organism.text.counts import counted


class Tried(Record):
    name: str
    agent: str
    passed: bool
    problems: list[str]
    seconds: float
    usage: Usage

    def show(self) -> str:
        cost = f"{self.seconds:.2f} s" + f", {self.usage.tokens:,} tokens" * bool(self.usage.calls)
        line = f"{'pass' if self.passed else 'FAIL'}  {self.name} ({cost})"
        return "\n      ".join([line, *self.problems])


class Report(Result):
    cases: list[Tried]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> int:
        return sum(each.passed for each in self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def share(self) -> float:
        return self.passed / len(self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def seconds(self) -> float:
        return round(sum(each.seconds for each in self.cases), 4)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def usage(self) -> Usage:
        return sum((each.usage for each in self.cases), Usage())

    def favourable(self) -> bool:
        return self.share == 1

    def show(self) -> str:
        total = (
            f"{self.passed} of {len(self.cases)} passed ({self.share:.0%}), in {self.seconds:.2f} s"
            f", with {counted(self.usage.calls, 'model call')} and {self.usage.tokens:,} tokens."
        )
        return "\n".join([*(each.show() for each in self.cases), "", total])
