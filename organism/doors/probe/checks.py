"""What a probe is made of: services, their checks, and how each came out."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from organism.errors import BrainError, InputError
from organism.record import Record


class Unreachable(BrainError):
    """The simplest call failed, so the service's other checks would fail too."""


class Finding(Record):
    passed: bool
    detail: str
    right: int | None = None
    cases: int | None = None


class Result(Record):
    service: str
    check: str
    status: Literal["passed", "failed", "skipped"]
    detail: str
    right: int | None = None
    cases: int | None = None

    def show(self) -> str:
        return f"{self.status:8}{self.service:7}{self.check:17}{self.detail}"


@dataclass(frozen=True)
class Service:
    name: str
    lack: str
    """Why it cannot be tried, in a sentence; empty if it can."""
    cost: str
    checks: Mapping[str, Callable[[], Finding]]

    def plan(self) -> str:
        return f"{self.name}: {f'skipped. {self.lack}' if self.lack else self.cost}"

    def results(self) -> Iterator[Result]:
        lack = self.lack
        for name, check in self.checks.items():
            if lack:
                yield Result(service=self.name, check=name, status="skipped", detail=lack)
                continue
            try:
                found = check()
            except BrainError as error:
                if isinstance(error, Unreachable | InputError):
                    lack = f"The {name} check must pass first."
                found = Finding(passed=False, detail=_without_a_run(error))
            yield Result(
                service=self.name,
                check=name,
                status="passed" if found.passed else "failed",
                **found.model_dump(exclude={"passed"}),
            )


def _without_a_run(error: BrainError) -> str:
    """The model's mends are worded for a run, and a probe has none to resume."""
    mend = error.mend.replace(", or start again with --no-model", "")
    mend = mend.replace("Resume the run", "Probe again").replace("resume the run", "probe again")
    return f"{error.cause} {mend}".strip()
