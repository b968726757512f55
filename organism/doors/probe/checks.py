"""What a probe is made of: services, their checks, and how each came out."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from organism.errors import BrainError, InputError
from organism.record import Record


class Unreachable(BrainError):
    """The simplest call failed, so the service's other checks would fail too."""


class Outcome(Record):
    passed: bool
    detail: str
    right: int | None = None
    cases: int | None = None


Check = Callable[[], Outcome]


class Row(Record):
    service: str
    check: str
    status: Literal["passed", "failed", "skipped"]
    detail: str
    right: int | None = None
    cases: int | None = None

    def show(self) -> str:
        return f"{self.status:8}{self.service:7}{self.check:17}{self.detail}"


@dataclass(frozen=True)
class LiveService:
    name: str
    lack: str
    """Why it cannot be tried, in a sentence; empty if it can."""
    cost: str
    checks: Mapping[str, Check]

    def plan(self) -> str:
        return f"{self.name}: {f'skipped. {self.lack}' if self.lack else self.cost}"

    def results(self) -> Iterator[Row]:
        lack = self.lack
        for name, check in self.checks.items():
            if lack:
                yield Row(service=self.name, check=name, status="skipped", detail=lack)
                continue
            try:
                found = check()
            except BrainError as error:
                if isinstance(error, Unreachable | InputError):
                    lack = f"The {name} check must pass first."
                found = Outcome(passed=False, detail=str(error))
            yield Row(
                service=self.name,
                check=name,
                status="passed" if found.passed else "failed",
                **found.model_dump(exclude={"passed"}),
            )


def score(misses: Sequence[str]) -> Outcome:
    """With so few cases, and such easy ones, only a full score passes."""
    right = misses.count("")
    told = [
        miss.rstrip(".") + (f" ({times} cases)" if times > 1 else "")
        for miss, times in Counter(filter(None, misses)).items()
    ]
    detail = f"{right} of {len(misses)} right." + (f" It {'; '.join(told)}." if told else "")
    return Outcome(passed=not told, detail=detail, right=right, cases=len(misses))
