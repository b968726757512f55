"""Home: the task prompt, the digest, maintenance, and the packs' panels."""

from contextlib import suppress

from fastapi import Response

from organism.errors import BrainError
from organism.kernel.brain import Brain

from .digest import GROUPS, Digest, tasks_by_standing
from .maintenance import Monitor
from .pages import Pages, Visit


def add(pages: Pages) -> None:
    monitor = Monitor(pages.open_brain)

    @pages.get("/board")
    def home(visit: Visit) -> Response:
        brain, empty = visit.brain, False
        with suppress(BrainError):  # Maintenance reports an index that cannot be read.
            empty = not brain.views.memory.topics()
        return visit.page(
            "home.html",
            digest=Digest.of(brain),
            tasks=tasks_by_standing(brain),
            groups=GROUPS,
            router=brain.registry.role("router"),
            welcome=visit.panels.on("welcome") if empty else None,
            panels=visit.panels.on("home"),
            keyless=lacks_key(brain),
        )

    @pages.get("/board/pulse")
    def pulse(visit: Visit) -> Response:
        return Response(visit.pulse, media_type="text/plain")

    @pages.get("/board/digest")
    def digest(visit: Visit) -> Response:
        return visit.page("digest.html", digest=Digest.of(visit.brain))

    @pages.get("/board/maintenance")
    def maintenance(visit: Visit, again: bool = False) -> Response:
        # Without commands to run a check is quick, so any change is worth a new one.
        commands = visit.brain.workspace.settings.commands.values()
        pulse = "" if any(each.gate for each in commands) else visit.pulse
        reading, pending = monitor.read(again=again, pulse=pulse)
        return visit.page("maintenance.html", reading=reading, pending=pending)


def lacks_key(brain: Brain) -> bool:
    return brain.mode == "claude" and not brain.model(None).available
