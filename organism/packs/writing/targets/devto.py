"""The `devto` target: a draft on Dev.to, or on any other Forem, through its API."""

import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path
from ssl import SSLContext
from typing import Any

from pydantic import Field, TypeAdapter, ValidationError

from organism.errors import BrainError, InputError
from organism.order import Order
from organism.packs.writing.delivery.protocol import Post, Receipt, Target
from organism.packs.writing.targets.drift import difference
from organism.packs.writing.targets.options import Options
from organism.packs.writing.targets.portable import outside_code, portable, readdress
from organism.record import Record

KEY = "DEVTO_API_KEY"
MAX_BYTES, MAX_TITLE, MAX_TAGS, PAGE = 800_000, 128, 4, 100
_LIQUID = re.compile(r"\{[{%]")
_ARTICLES = "/api/articles"


class DevToOptions(Options):
    url: str = Field(
        "https://dev.to",
        # The key travels in a header, so plain HTTP is only for this machine.
        pattern=r"^(https://[^/@\s]+|http://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?)/?$",
    )
    timeout_seconds: float = Field(30, gt=0)


class _Article(Record):
    id: int
    title: str
    url: str
    body_markdown: str = ""
    published: bool = False

    @property
    def text(self) -> str:
        return f"# {self.title}\n\n{self.body_markdown}"


def target(order: Order, settings: dict[str, Any], workspace: Path) -> Target:
    return DevTo(DevToOptions.of(order.target, settings))


class DevTo:
    def __init__(self, options: DevToOptions) -> None:
        self._url = options.url.rstrip("/")
        self._timeout = options.timeout_seconds

    def problems(self) -> list[tuple[str, str]]:
        try:
            next(self._mine("unpublished", size=1), None)
        except BrainError as error:
            return [(error.cause, error.mend)]
        return []

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        fields = _fields(post)
        if not (found := self._find(fields, previous)):
            return None
        text = _text(fields)
        if found.published and (change := difference(found.text, text)):
            return f"It is live at {found.url}, so readers would see this change at once.\n{change}"
        return difference(found.text, previous.memo.get("text") if previous else None, text)

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        fields, notices = _fields(post), _notices(post)
        found = self._find(fields, previous)
        if not found:
            saved = self._save("POST", _ARTICLES, fields | {"published": False})
        elif found.published and not difference(found.text, _text(fields)):
            saved = found
            notices.append("The live post has this text already, and was left as it is.")
        else:
            # Without `published`, an update leaves the post as live or as unpublished as it is.
            saved = self._save("PUT", f"{_ARTICLES}/{found.id}", fields)
        return Receipt(
            location=saved.url,
            state="live" if saved.published or (found and found.published) else "draft",
            memo={"id": str(saved.id), "server": self._url, "text": _text(fields)},
            notices=notices,
        )

    def _find(self, fields: dict[str, Any], previous: Receipt | None) -> _Article | None:
        """By its id. After a lost reply there is none, so else by its title or its whole text."""
        memo = previous.memo if previous and previous.memo.get("server") == self._url else {}
        alike = None
        for article in (each for kind in ("unpublished", "published") for each in self._mine(kind)):
            if str(article.id) == memo.get("id"):
                return article
            same_text = article.body_markdown.strip() == fields["body_markdown"].strip()
            if article.title == fields["title"] or (same_text and not article.published):
                alike = alike or article
        return alike

    def _mine(self, kind: str, size: int = PAGE) -> Iterator[_Article]:
        for page in count(1):
            reply = self._call("GET", f"{_ARTICLES}/me/{kind}?per_page={size}&page={page}")
            try:
                articles = TypeAdapter(list[_Article]).validate_json(reply)
            except ValidationError:
                raise self._not_forem() from None
            yield from articles
            if len(articles) != size:
                return

    def _save(self, method: str, path: str, fields: dict[str, Any]) -> _Article:
        try:
            return _Article.model_validate_json(self._call(method, path, {"article": fields}))
        except ValidationError:
            raise self._not_forem() from None

    def _not_forem(self) -> BrainError:
        return BrainError(f"{self._url} did not answer as Dev.to does.", "Check `url`, and resume.")

    def _call(self, method: str, path: str, body: dict[str, Any] | None = None) -> bytes:
        import httpx2

        key = os.environ.get(KEY, "").strip()
        new_key = f"Set {KEY} to a key from {self._url}/settings/extensions."
        if not re.fullmatch(r"[!-~]+", key):
            raise InputError(f"{KEY} {'is not a key' if key else 'is not set'}.", new_key)
        headers = {"api-key": key, "accept": "application/vnd.forem.api-v1+json"}
        try:
            with httpx2.Client(headers=headers, timeout=self._timeout, verify=_trust()) as client:
                reply = client.request(method, self._url + path, json=body)
        except httpx2.HTTPError as error:
            cause = f"No reply came from {self._url} ({type(error).__name__})."
            raise BrainError(
                cause, "Resume: a draft that arrived is found, not repeated."
            ) from None
        if reply.is_success:
            return reply.content
        if reply.status_code in (401, 403):
            raise InputError(f"{self._url} refused the key.", new_key)
        said = re.search(r'"error"\s*:\s*"((?:\\.|[^"\\])*)', reply.text.replace(key, "…"))
        cause = f"{self._url} answered {reply.status_code}{f': {said[1][:300]}' if said else ''}."
        mend = "Mend the article" if reply.status_code == 422 else "Wait a minute"
        raise BrainError(cause, f"{mend}, then resume.")


@cache
def _trust() -> SSLContext:
    """Loading the certificates costs more than a request."""
    import httpx2

    return httpx2.create_ssl_context()


def _fields(post: Post) -> dict[str, Any]:
    body = readdress(portable(post), post, lambda name: None).lstrip("\n")
    # Dev.to shields code from Liquid itself.
    body = outside_code(_LIQUID, lambda opener: f"{{% raw %}}{opener[0]}{{% endraw %}}", body)
    if body.lstrip().startswith("---"):
        body = f"<!-- -->\n\n{body}"  # It would be read as front matter, which can publish it.
    title = " ".join(post.title.split())
    if len(title) > MAX_TITLE:
        raise InputError(f"Dev.to takes titles of up to {MAX_TITLE} characters.", "Shorten it.")
    if len(body.encode()) > MAX_BYTES:
        raise InputError(f"Dev.to takes posts of up to {MAX_BYTES // 1000} KB.", "Split it.")
    kept = {
        name: value
        for name in ("canonical_url", "series")
        if isinstance(value := post.fields.get(name), str)
    }
    listing = {"description": post.description, "tags": _tags(post)}
    return {"title": title, "body_markdown": body, **listing, **kept}


def _text(fields: dict[str, Any]) -> str:
    return f"# {fields['title']}\n\n{fields['body_markdown']}"


def _tags(post: Post) -> list[str]:
    words = ("".join(filter(str.isalnum, tag.lower()))[:30] for tag in post.tags)
    return [*dict.fromkeys(filter(None, words))][:MAX_TAGS]


def _notices(post: Post) -> list[str]:
    notices = []
    if post.pictures:
        names = ", ".join(post.pictures)
        notices.append(f"Dev.to's API takes no files. Add these pictures in its editor: {names}.")
    if _tags(post) != post.tags:
        tags = ", ".join(_tags(post)) or "none"
        notices.append(f"Dev.to takes four tags of letters and digits. It was given: {tags}.")
    return notices
