"""The door's parts for one workspace, put together. Every route is given this."""

from typing import Any

from organism.doors.http.artifacts import Artifacts
from organism.doors.http.brains import Brains
from organism.doors.http.desk import Desk
from organism.doors.http.feed import Feed
from organism.doors.http.meter import Meter
from organism.doors.http.pool import Pool
from organism.doors.http.replies import Replies
from organism.doors.http.scrubbing import Scrubbers
from organism.doors.http.wire import Json, Refusal
from organism.errors import InputError
from organism.kernel.brain import Brain
from organism.organs.mind.events import Event
from organism.organs.mind.runs import Run
from organism.workspace import Workspace


class Service:
    def __init__(self, workspace: Workspace, model: str | None) -> None:
        self.settings = limits = workspace.settings.server
        own = workspace.state.parent / "server"
        self.scrubbers = Scrubbers(workspace)
        self.meter = Meter(own / "tokens.json", limits.tokens_a_day)
        self.brains = Brains(workspace, model, self.meter)
        self.artifacts = Artifacts(own / "artifacts", self.scrubbers)
        self.feed = Feed(workspace, self.artifacts, limits.streams)
        self.pool = Pool(limits.runs_at_once, limits.queue, self.feed.wake)
        self.desk = Desk(self.brains, self.pool, Replies(own / "replies"), self._hear)
        with self.brains() as brain:
            brain.organs.mind.store.log.last()  # Makes the store: a view of none stays empty.

    def start(self) -> None:
        """Call this on the event loop."""
        self.feed.start(self.pool.state, self.desk.view)
        self.desk.recover()

    def stop(self) -> None:
        self.pool.close()
        self.feed.close()

    def reply(self, data: Any, status: int = 200) -> Json:
        return Json(self.scrubbers().data(data), status)

    def _hear(self, brain: Brain, event: Event) -> None:
        if event.type == "artifact":
            self.artifacts.of(brain.organs.mind, event)  # Before the run can change the file.
        self.feed.wake()


def find_run(brain: Brain, run: str) -> Run:
    try:
        return brain.views.mind.store.find(run)
    except InputError as error:
        raise Refusal(404, error.cause, "GET /runs lists them.") from None
