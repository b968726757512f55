"""What goes wrong in a page, as a page: the cause and its mend."""

import re
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from fastapi import Response

from organism.errors import BrainError

from .places import path_hider
from .rendering import OpenBrain, page

P = ParamSpec("P")


def explained(open_brain: OpenBrain) -> Callable[[Callable[P, Response]], Callable[P, Response]]:
    def decorate(endpoint: Callable[P, Response]) -> Callable[P, Response]:
        @wraps(endpoint)
        def attempt(*args: P.args, **kwargs: P.kwargs) -> Response:
            try:
                return endpoint(*args, **kwargs)
            except BrainError as error:
                cause = _told(open_brain, error)
                heading = "The workspace needs a mend"
                return page("problem.html", status_code=409, heading=heading, cause=cause)

        return attempt

    return decorate


def _told(open_brain: OpenBrain, error: BrainError) -> str:
    try:
        with open_brain() as brain:
            return path_hider(brain)(str(error))
    except BrainError as unopened:  # The settings cannot be read.
        return re.sub(r"/.*?/(?=brain\.toml)", "", str(unopened))
