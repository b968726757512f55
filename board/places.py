"""Keep this machine's paths out of the pages, under the names that the API gives them."""

from organism.doors.http.scrubbing import Scrubbers
from organism.kernel.brain import Brain


class Places:
    def __init__(self, brain: Brain) -> None:
        self._scrubber = Scrubbers(brain.workspace)()

    def hide(self, text: str) -> str:
        return self._scrubber.text(text)
