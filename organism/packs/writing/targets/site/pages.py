"""Entries to pages: a post, the index, the feed and the stylesheet."""

import re
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from pydantic import Field, field_validator

from organism.packs.writing.targets.options import Options
from organism.packs.writing.targets.site.archive import Entry
from organism.packs.writing.text.headings import under
from organism.text.html import Html, is_remote

if TYPE_CHECKING:
    from jinja2 import Environment

_TEMPLATES = Path(__file__).with_name("templates")
_FEED_ENTRIES = 20
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class SiteOptions(Options):
    folder: str = Field("site", min_length=1)
    title: str = Field("Writing", min_length=1)
    description: str = ""
    url: str = ""
    author: str = ""

    @field_validator("url")
    @classmethod
    def _is_an_address(cls, url: str) -> str:
        if url and not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", url):
            raise ValueError("give the whole address, such as https://example.org/blog")
        return url


def folder_of(entry: Entry) -> str:
    return f"posts/{entry.slug}/"


def page_of(entry: Entry) -> str:
    return f"{folder_of(entry)}index.html"


class SitePages:
    def __init__(self, options: SiteOptions) -> None:
        self._options = options
        self._base = f"{options.url.rstrip('/')}/" if options.url else ""

    def post(self, entry: Entry) -> bytes:
        body = _body(entry, "", cards=True)
        return self._render("post.html", post=entry, body=body, language=entry.language)

    def address(self, entry: Entry) -> str | None:
        return self._base + quote(folder_of(entry)) if self._base else None

    def shared(self, entries: list[Entry]) -> dict[str, bytes]:
        """The files that all posts share."""
        posts = sorted(entries, key=lambda entry: (entry.date, entry.slug), reverse=True)
        language = posts[0].language if posts else "en"
        latest = [
            (post, _urn(post), _body(post, self._base + quote(folder_of(post)), cards=False))
            for post in posts[:_FEED_ENTRIES]
        ]
        feed = self._render(
            "feed.xml",
            latest=latest,
            # The first post's, so that the feed keeps its id when the site moves.
            id=uuid5(NAMESPACE_URL, _urn(posts[-1]) if posts else self._base).urn,
            updated=max((post.updated for post in posts), default=datetime.fromtimestamp(0, UTC)),
        )
        return {
            "style.css": (_TEMPLATES / "style.css").read_bytes(),
            "index.html": self._render("index.html", posts=posts, language=language),
            "feed.xml": _NOT_XML.sub("\ufffd", feed.decode()).encode(),
        }

    def _render(self, template: str, **values: Any) -> bytes:
        page = _jinja().get_template(template)
        return page.render(site=self._options, base=self._base, **values).encode()


def _body(entry: Entry, folder: str, *, cards: bool) -> str:
    def picture(address: str) -> str | None:
        if address in entry.pictures:
            return folder + entry.pictures[address]
        return address if is_remote(address) else None

    html = Html(
        picture=picture, sources=entry.citations, cards=cards, language=entry.language, maths=True
    )
    return html.render(under(1, entry.body))  # The title is the page's one h1.


def _urn(entry: Entry) -> str:
    return uuid5(NAMESPACE_URL, f"{entry.id} {entry.date.isoformat()}").urn


def _day(date: datetime, language: str) -> str:
    """Other languages get digits, not English."""
    return f"{date.day} {date:%B %Y}" if language.startswith("en") else f"{date:%Y-%m-%d}"


@cache
def _jinja() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    jinja = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.filters["day"] = _day
    jinja.filters["stamp"] = lambda date: date.isoformat(timespec="seconds")
    jinja.filters["folder"] = lambda entry: quote(folder_of(entry))
    return jinja
