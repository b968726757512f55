"""Keep this machine's paths out of the pages, with the scrubber that the API uses."""

from collections.abc import Callable

from organism.doors.http.scrubbing import Scrubbers
from organism.kernel.brain import Brain


def path_hider(brain: Brain) -> Callable[[str], str]:
    return Scrubbers(brain)().text
