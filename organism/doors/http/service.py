"""Construct the server's parts for one workspace. Every route is given this object."""

from typing import Any

from organism.doors.http.artifacts import Artifacts
from organism.doors.http.brains import Brains
from organism.doors.http.dispatcher import Dispatcher
from organism.doors.http.feed import Feed
from organism.doors.http.pool import Pool
from organism.doors.http.queued_answers import QueuedAnswers
from organism.doors.http.scrubbing import Scrubbers
from organism.doors.http.token_limit import TokenLimit
from organism.doors.http.watcher import Watcher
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
        self.token_limit = TokenLimit(own / "tokens.json", limits.tokens_a_day)
        self.brains = Brains(workspace, model, self.token_limit)
        with self.brains() as brain:
            brain.organs.mind.runs(limit=0)  # Makes the store: a view of none stays empty.
        self._reader = self.brains()
        self.scrubbers = Scrubbers(self._reader)
        self.artifacts = Artifacts(workspace.artifacts, self.scrubbers, self._reader.views.mind)
        self.feed = Feed(self._reader, self.artifacts, limits.streams)
        self.pool = Pool(limits.runs_at_once, limits.queue, self.feed.wake)
        self.dispatcher = Dispatcher(
            self.brains, self.pool, QueuedAnswers(own / "replies"), self._hear
        )
        self._watcher = Watcher(workspace, self.brains)

    def start(self) -> None:
        """Call this on the event loop."""
        self.feed.start(self.pool.state, self.dispatcher.view)
        self.dispatcher.recover()
        self._watcher.start()

    def stop(self) -> None:
        self.pool.close()
        self.feed.close()
        self._watcher.stop()

    def reply(self, data: Any, status: int = 200) -> Json:
        return Json(self.scrubbers().data(data), status)

    def _hear(self, event: Event) -> None:
        if event.type == "artifact":
            self.artifacts.of(event)  # Before the run can change the file.
        self.feed.wake()


def find_run(brain: Brain, run: str) -> Run:
    try:
        return brain.history.run(run)
    except InputError as error:
        raise Refusal(404, error.cause, "GET /runs lists them.") from None
