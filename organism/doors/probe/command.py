"""Say what the probe will spend, run it in a temporary workspace, and report."""

import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from organism.doors.cli import output
from organism.doors.cli.asking import ask
from organism.doors.cli.invocation import Invocation
from organism.doors.probe import claude, gemini
from organism.doors.probe.checks import Check, LiveService, Outcome, Row, score
from organism.doors.python import Organism
from organism.errors import InputError
from organism.kernel import loader
from organism.kernel.brain import Brain
from organism.kernel.contract import Checkpoint
from organism.kernel.entries import Extension
from organism.kernel.model.failures import without_key
from organism.kernel.registry import Registry
from organism.settings import ModelSettings, Settings
from organism.workspace import Workspace

_LONGEST_REPLY = 4000
_KEYS = ("ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY")


class _Probed(Organism):
    """What a pack's probe is given: the verbs, in an empty workspace, metered."""

    def __init__(self, workspace: Workspace, registry: Registry, backend: claude.Metered) -> None:
        self._scratch, self._registry, self._backend = workspace, registry, backend

    def _brain(self) -> Brain:
        return Brain(self._scratch, registry=self._registry, model="claude", backend=self._backend)

    def probes(self, service: str, settings: Settings) -> tuple[dict[str, Check], int]:
        """The packs' checks of this service, and how many calls they make."""

        def check(probe: Extension) -> Outcome:
            return score(loader.call(probe, self, settings))

        every = self._registry.hooks("probes").values()
        own = [each for each in every if each.options["service"] == service]
        calls = sum(each.options["calls"] for each in own)
        return {each.name: partial(check, each) for each in own}, calls


def run(invocation: Invocation, only: str | None, *, dry_run: bool) -> int:
    settings = Brain(invocation.workspace, registry=invocation.registry).workspace.settings
    backend = claude.Metered(settings.model.timeout_seconds)
    with TemporaryDirectory(prefix="brain-probe-") as folder:
        workspace = _scratch(Path(folder).resolve() / "workspace", settings.model)
        verbs = _Probed(workspace, invocation.registry, backend)
        both = (
            claude.service(
                backend,
                settings.model,
                *verbs.probes("claude", settings),
                off=invocation.no_model,
            ),
            gemini.service(settings, *verbs.probes("gemini", settings)),
        )
        services = [each for each in both if only in (None, each.name.lower())]
        if all(each.lack for each in services):
            lacks = " ".join(each.lack for each in services)
            mend = "Set a key. For a local server, ANTHROPIC_API_KEY may be any placeholder."
            raise InputError(f"There is nothing to probe. {lacks}", mend)
        plan = [each.plan() for each in services]
        output.notice("\n".join(["It will spend, sending none of your notes:", *plan]))
        if dry_run or not _agreed():
            invocation.show({"plan": plan, "checks": []}, "Nothing was called.")
            return 0
        results = [result for each in services for result in _results(each, invocation)]
    statuses, usage = [result.status for result in results], backend.usage
    counts = (f"{statuses.count(s)} {s}" for s in ("passed", "failed", "skipped") if s in statuses)
    spent = f" Used {usage.tokens:,} tokens in {usage.calls} model calls." if usage.calls else ""
    ok, checks = "failed" not in statuses, [result.model_dump() for result in results]
    data = {"ok": ok, "plan": plan, "checks": checks, "usage": usage.model_dump()}
    invocation.show(data, f"Checks: {', '.join(counts)}.{spent}")
    return 0 if ok else 1


def _scratch(root: Path, model: ModelSettings) -> Workspace:
    """A workspace with the user's model settings, and nothing else of theirs."""
    chosen = model.model_dump() | {"max_tokens": min(model.max_tokens, _LONGEST_REPLY)}
    lines = ["[embedding]", 'provider = "none"', "[model]"]
    lines += [f"{name} = {value}" for name, value in chosen.items()]
    workspace = Workspace(root, named=True)
    workspace.create()
    workspace.settings_file.write_text("\n".join(lines), encoding="utf-8")
    return workspace


def _agreed() -> bool:
    return not output.person_present() or ask(Checkpoint(name="probe", question="Go on?")) == "yes"


def _results(service: LiveService, invocation: Invocation) -> list[Row]:
    """Each is shown as it comes, since a local model can take minutes."""
    results = []
    for result in service.results():
        result.detail = _without_keys(result.detail)
        (output.notice if invocation.json else output.say)(result.show())
        results.append(result)
    return results


def _without_keys(text: str) -> str:
    """A detail may quote what a server said, and a proxy may echo a key."""
    for name in _KEYS:
        text = without_key(text, os.environ.get(name, "").strip())
    return text
