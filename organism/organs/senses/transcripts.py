"""A YouTube video's captions, as paragraphs."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import parse_qs, urlsplit

from organism.errors import BrainError
from organism.organs.senses.pages import inert
from organism.organs.senses.protocol import Page
from organism.text.markdown import escape

Captions = Callable[[str, float], Iterable[str]]
"""From a video's id and a timeout, its lines of captions."""

_SITES = ("youtube.com", "www.youtube.com", "m.youtube.com", "youtu.be")
_PATH = re.compile(r"/(?:(?:shorts|embed|live)/)?([\w-]{11})/?", re.ASCII)
_ENOUGH_WORDS = 40
_MOST_WORDS = 80


def video_in(address: str) -> str | None:
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    if parts.hostname not in _SITES or parts.scheme not in ("http", "https"):
        return None
    watched = parse_qs(parts.query).get("v", [""])[0]
    found = _PATH.fullmatch(f"/{watched}" if parts.path == "/watch" else parts.path)
    return found[1] if found else None


def youtube(video: str, timeout: float) -> list[str]:
    from requests import Session
    from youtube_transcript_api import YouTubeTranscriptApi, YouTubeTranscriptApiException

    class Timed(Session):
        def request(self, *args: Any, **more: Any) -> Any:
            return super().request(*args, **{**more, "timeout": timeout})

    try:
        # A client for each call, since the library is not safe in threads.
        with Timed() as session:
            # It lists captions that people wrote before those that a machine heard.
            offered = list(YouTubeTranscriptApi(http_client=session).list(video))
            english = [each for each in offered if each.language_code.startswith("en")]
            return [line.text for each in (english or offered)[:1] for line in each.fetch()]
    except (YouTubeTranscriptApiException, OSError) as error:
        raise BrainError(f"YouTube gave no transcript ({type(error).__name__}).") from error


def read(address: str, video: str, lines: Iterable[str]) -> Page:
    paragraphs: list[list[str]] = [[]]
    for word in (word for line in lines for word in line.split()):
        paragraphs[-1].append(word)
        # Captions that a machine heard may have no full stops at all.
        if len(paragraphs[-1]) >= (_ENOUGH_WORDS if word[-1] in ".?!。" else _MOST_WORDS):
            paragraphs.append([])
    if not (text := inert("\n\n".join(escape(" ".join(words)) for words in paragraphs))):
        raise BrainError("The video has no captions.")
    return Page(address=address, kind="transcript", title=f"YouTube video {video}", text=text)
