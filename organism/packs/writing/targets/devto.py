"""The `devto` target: a draft on Dev.to, or on any other Forem, through its API."""

import os
import re
import time
from functools import cache
from pathlib import Path
from ssl import SSLContext
from typing import Any

from pydantic import Field, TypeAdapter, ValidationError

from organism.errors import BrainError, InputError
from organism.order import Order
from organism.packs.writing.delivery.protocol import Edition, Post, Receipt, Target
from organism.packs.writing.targets.drift import difference
from organism.packs.writing.targets.options import Options
from organism.packs.writing.targets.paragraph_lines import unwrapped
from organism.packs.writing.targets.portable import outside_code, portable, readdress, with_formulas
from organism.packs.writing.targets.sent import SendLog
from organism.record import Record
from organism.text import frontmatter
from organism.text._maths import is_displayed, tex

KEY = "DEVTO_API_KEY"
MAX_BYTES, MAX_TITLE, MAX_TAGS, PAGE = 800_000, 128, 4, 1000
_TRIES, _LONGEST_WAIT = 5, 65
"""Its longest limit is counted by the minute."""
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
    description: str | None = None
    tag_list: list[str] | str = []
    """A list in a listing, and one line in the reply to a write."""

    @property
    def text(self) -> str:
        return f"# {self.title}\n\n{self.body_markdown}"

    @property
    def files(self) -> dict[str, bytes]:
        listing = self.model_dump(include={"description", "tag_list"})
        return {"post.md": frontmatter.join(listing, self.text).encode()}


def target(order: Order, settings: dict[str, Any], workspace: Path) -> Target:
    return DevTo(DevToOptions.of(order.target, settings), SendLog(workspace, order.target))


class DevTo:
    def __init__(self, options: DevToOptions, journal: SendLog) -> None:
        self._url = options.url.rstrip("/")
        self._timeout = options.timeout_seconds
        self._journal = journal
        self._others: set[str] = set()
        self._listed: list[_Article] | None = None
        """Read once for a delivery, since Dev.to allows few requests."""

    def problems(self) -> list[tuple[str, str]]:
        try:
            self._page(1, size=1)
        except BrainError as error:
            return [(error.cause, error.mend)]
        return []

    def leave_alone(self, others: list[Receipt]) -> None:
        self._others = {self._memo(each).get("id", "") for each in others}

    def cannot_show(self, post: Post) -> list[str]:
        _fields(post)  # Refuses what is too long before anyone is asked.
        return _notices(post)

    def as_sent(self, post: Post, previous: Receipt | None) -> str:
        return _text(_fields(post))

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        fields, self._listed = _fields(post), None
        if not (found := self._find(post.id, previous, fields)):
            return None
        text = _text(fields)
        if found.published and (change := difference(found.text, text)):
            return f"It is live at {found.url}, so readers would see this change at once.\n{change}"
        if self._journal.read(post.id).has(found.text):
            return None
        return difference(found.text, previous.memo.get("text") if previous else None, text)

    def would_replace(self, post: Post, previous: Receipt | None) -> dict[str, bytes]:
        fields = _fields(post)
        found = self._find(post.id, previous, fields)
        if not found:
            return {}
        relisted = (found.description, found.tag_list) != (fields["description"], fields["tags"])
        return found.files if relisted or difference(found.text, _text(fields)) else {}

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        fields, notices = _fields(post), _notices(post)
        found, text = self._find(post.id, previous, fields), _text(fields)
        self._listed = None
        self._journal.announce(post.id, text)
        if not found:
            saved = self._save("POST", _ARTICLES, fields | {"published": False})
        elif found.published and not difference(found.text, text):
            saved = found
            notices.append("The live post has this text already, and was left as it is.")
        else:
            # Without `published`, an update leaves the post as live or as unpublished as it is.
            saved = self._save("PUT", f"{_ARTICLES}/{found.id}", fields)
        held = saved.text if saved.body_markdown else text
        if change := difference(held, text):
            notices.append(f"Dev.to changed the text as it saved it:\n{change}")
        self._journal.settle(post.id, text)
        return Receipt(
            location=saved.url,
            state="live" if saved.published or (found and found.published) else "draft",
            memo={"id": str(saved.id), "server": self._url, "text": held},
            notices=notices,
        )

    def would_withdraw(self, edition: Edition, previous: Receipt | None) -> dict[str, bytes]:
        self._listed = None
        found = self._find(edition.id, previous)
        return found.files if found else {}

    def withdraw(self, edition: Edition, previous: Receipt | None) -> Receipt:
        """Its API unpublishes, and cannot delete."""
        found, self._listed = self._find(edition.id, previous), None
        if not found:
            return Receipt(location=self._url, state="withdrawn", notices=["It is gone already."])
        memo = self._memo(previous) | {"id": str(found.id), "server": self._url}
        how = f"Dev.to's API deletes nothing. Delete the draft in {self._url}/dashboard."
        if found.published:
            self._save("PUT", f"{_ARTICLES}/{found.id}", {"published": False})
            # The reply does not say, and front matter in the post's text outranks the request.
            if (now := self._find(edition.id, previous)) and now.published:
                how = "Dev.to kept it live. In its editor, set `published: false` in the text."
                return Receipt(location=found.url, state="live", memo=memo, notices=[how])
        return Receipt(location=found.url, state="withdrawn", memo=memo, notices=[how])

    def _memo(self, receipt: Receipt | None) -> dict[str, str]:
        return receipt.memo if receipt and receipt.memo.get("server") == self._url else {}

    def _find(
        self, post: str, previous: Receipt | None, fields: dict[str, Any] | None = None
    ) -> _Article | None:
        """By its id. After a lost reply there is none, so else by what was sent, or its title."""
        id, sent = self._memo(previous).get("id"), self._journal.read(post)
        free = [each for each in self._mine() if str(each.id) not in self._others - {id}]
        found = [each for each in free if str(each.id) == id]
        found += [each for each in free if sent.has(each.text)]
        if fields:
            found += [each for each in free if each.title == fields["title"]]
            body = fields["body_markdown"].strip()
            found += [e for e in free if e.body_markdown.strip() == body and not e.published]
        return next(iter(found), None)

    def _mine(self) -> list[_Article]:
        if self._listed is None:
            pages = [self._page(1, PAGE)]
            while len(pages[-1]) == PAGE:
                pages.append(self._page(len(pages) + 1, PAGE))
            self._listed = [article for page in pages for article in page]
        return self._listed

    def _page(self, number: int, size: int) -> list[_Article]:
        reply = self._call("GET", f"{_ARTICLES}/me/all?per_page={size}&page={number}")
        try:
            return TypeAdapter(list[_Article]).validate_json(reply)
        except ValidationError:
            raise self._not_forem() from None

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
                for left in reversed(range(_TRIES)):
                    reply = client.request(method, self._url + path, json=body)
                    wait = reply.headers.get("retry-after", "") * (reply.status_code == 429)
                    if not (left and wait.isdecimal() and int(wait) <= _LONGEST_WAIT):
                        break
                    time.sleep(int(wait) or 1)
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


def _katex(formula: str) -> str:
    """Dev.to's own tag for maths. Inside it, Liquid still reads `{{` and `{%`."""
    source = re.sub(r"\{(?=[{%])", "{ ", tex(formula))
    if is_displayed(formula):
        return f"{{% katex %}}{formula[2:-2].replace(tex(formula), source)}{{% endkatex %}}"
    return f"{{% katex inline %}}{source}{{% endkatex %}}"


def _fields(post: Post) -> dict[str, Any]:
    body = readdress(unwrapped(portable(post)), post, lambda name: None).lstrip("\n")
    # Dev.to shields code from Liquid itself.
    body = outside_code(_LIQUID, lambda opener: f"{{% raw %}}{opener[0]}{{% endraw %}}", body)
    body = with_formulas(body, _katex)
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
