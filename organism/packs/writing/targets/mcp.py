"""The `mcp` target: a draft through the blog's own `articles` server. It never publishes one."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from organism.disk import locks
from organism.disk.files import write_atomic
from organism.errors import BrainError
from organism.order import Order
from organism.packs.writing.delivery.protocol import Post, Receipt, Target
from organism.packs.writing.targets.drift import difference
from organism.packs.writing.targets.mcp_server import Call, Server
from organism.packs.writing.targets.mdx import to_mdx
from organism.record import Record
from organism.text.html import Html, is_remote
from organism.text.quotes import fold
from organism.text.slug import slugify
from organism.workspace import Workspace

_ASSET = re.compile(r".*\.(png|jpe?g|gif|webp|svg|avif)", re.IGNORECASE)
_FIELDS = ("title", "headline", "description", "cover_image", "tags")


class _Sent(Record):
    """Saved before each write, since a cut-off delivery leaves no receipt."""

    slug: str = ""
    texts: list[str] = []


def target(order: Order, settings: dict[str, Any], workspace_root: Path) -> Target:
    return Blog(order.target, Server(order.target, settings, workspace_root), workspace_root)


class Blog:
    def __init__(self, name: str, server: Server, root: Path) -> None:
        self._server = server
        self._workspace = Workspace(root)
        self._journal = self._workspace.state.parent / "sent" / slugify(name)

    def problems(self) -> list[tuple[str, str]]:
        return self._server.problems()

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        with self._session() as call:
            slug, there = self._find(call, post, previous)
        if there is None:
            return None
        delivered = previous.memo.get("text") if previous else None
        urls = {address: f"/images/{name}" for address, name in _assets(post, slug).items()}
        wanted = [_text(_fields(post, urls)), _text(_first_draft(post, slug))]
        return difference(_text(there), delivered, *self._sent(post).texts[::-1], *wanted)

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        with self._session() as call:
            slug, there = self._find(call, post, previous)
            if there is None:
                draft = self._announce(post, slug, _first_draft(post, slug))
                slug = _part(call("create_draft", draft), "slug")
                self._announce(post, slug, draft)
            urls = {}
            for address, name in _assets(post, slug).items():
                content = b64encode(post.pictures[address]).decode()
                asset = {"filename": name, "content": content, "overwrite": True}
                urls[address] = _part(call("add_asset", asset), "url")
            fields = self._announce(post, slug, _fields(post, urls))
            path = _part(call("update_post", {"slug": slug, **fields}), "path")
            staged = call("stage_changes", {"message": f"Draft: {' '.join(post.title.split())}"})
            self._save(post, _Sent(slug=slug, texts=[_text(fields)]))
        notices = [f"The blog takes no file like {a}." for a in post.pictures if a not in urls]
        staged = staged if isinstance(staged, dict) else {}
        compare = staged.get("compareUrl") or (previous.memo.get("compare") if previous else "")
        if not staged.get("pushed"):
            # After a commit whose push failed, the server sees nothing left to stage.
            notices.append(
                "The blog's server pushed nothing new. If an earlier push failed, "
                "run `git push` in the blog's checkout."
            )
        if there and there.get("status") == "published":
            notices.append("The post is already published. Merging the branch will change it.")
        memo = {"slug": slug, "text": _text(fields), "compare": str(compare or "")}
        return Receipt(location=memo["compare"] or path, memo=memo, notices=notices)

    def _find(
        self, call: Call, post: Post, previous: Receipt | None
    ) -> tuple[str, dict[str, Any] | None]:
        """The post's slug, and what the blog holds under it."""
        try:
            titles = {each["slug"]: str(each["title"]) for each in call("list_posts", {})}
            sent = self._sent(post)
            delivered = previous.memo.get("slug", "") if previous else ""
            slug = next((each for each in (sent.slug, delivered) if each in titles), None)
            # A create that never arrived gives no claim on what took its slug since.
            if slug and slug != delivered:
                ours = any(text.startswith(f"title: {titles[slug]}\n") for text in sent.texts)
                slug = slug if ours else None
            slug = slug or next(
                each
                for each in _slugs(post)
                if fold(titles.get(each, post.title)) == fold(post.title)
                or each.endswith(_key(post)[:6])
            )
            if slug not in titles:
                return slug, None
            read = call("read_post", {"slug": slug})
            return slug, {**read["frontmatter"], "body": read["body"]}
        except (KeyError, TypeError) as error:
            raise _misunderstood() from error

    @contextmanager
    def _session(self) -> Iterator[Call]:
        try:
            # The server works in one checkout, and stages all that has changed there.
            with (
                locks.hold(self._workspace.locks / "mcp.lock", patience=300),
                self._server.session() as call,
            ):
                yield call
        except locks.Held as error:
            raise BrainError("Another run is using the blog.", "Try again after it.") from error

    def _announce(self, post: Post, slug: str, fields: dict[str, Any]) -> dict[str, Any]:
        texts = dict.fromkeys([*self._sent(post).texts, _text(fields)])
        self._save(post, _Sent(slug=slug, texts=[*texts]))
        return fields

    def _sent(self, post: Post) -> _Sent:
        with suppress(FileNotFoundError, ValueError):
            return _Sent.model_validate_json((self._journal / f"{_key(post)}.json").read_bytes())
        return _Sent()

    def _save(self, post: Post, sent: _Sent) -> None:
        write_atomic(self._journal / f"{_key(post)}.json", sent.model_dump_json())


def _key(post: Post) -> str:
    return sha256(post.id.encode()).hexdigest()[:16]


def _server_slug(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")


def _slugs(post: Post) -> Iterator[str]:
    """The server's own slug where it spells the title, then ones that are this post's alone."""
    spelt = post.title if post.title.isascii() else slugify(post.title, limit=len(post.title))
    stem = _server_slug(spelt)[:100].strip("-")
    if stem and spelt.isascii():
        yield stem
    own = f"{stem or 'post'}-{_key(post)[:6]}"
    yield from (own if number == 1 else f"{own}-{number}" for number in count(1))


def _first_draft(post: Post, slug: str) -> dict[str, Any]:
    """The server takes the slug from the title, so the slug stands in until the update."""
    fields = {name: value for name, value in _fields(post, {}).items() if value}
    return fields | {"title": post.title if _server_slug(post.title) == slug else slug}


def _fields(post: Post, urls: Mapping[str, str]) -> dict[str, Any]:
    """Every field, since one that is left out would keep its earlier value."""
    html = Html(
        picture=lambda address: urls.get(address) or (address if is_remote(address) else None),
        sources=post.citations,
        language="",  # The blog's Callout has its own default titles.
    )
    return {
        "title": post.title,
        "headline": post.deck,
        "description": post.description,
        "cover_image": urls.get(post.cover or "", ""),
        "tags": post.tags,
        "body": to_mdx(html.render(post.body)),
    }


def _assets(post: Post, slug: str) -> dict[str, str]:
    """All posts share one folder of pictures. Named by content, none replaces another."""
    return {
        address: f"{slug[:40]}-{sha256(content).hexdigest()[:12]}.{found[1].lower()}"
        for address, content in post.pictures.items()
        if (found := _ASSET.fullmatch(address))
    }


def _text(fields: Mapping[str, Any]) -> str:
    """All that an update replaces, in a form to compare and to show."""
    head = "".join(f"{name}: {fields.get(name) or ''}\n" for name in _FIELDS)
    return f"{head}\n{str(fields.get('body', '')).strip()}"


def _part(reply: Any, name: str) -> str:
    if not isinstance(reply, dict) or not isinstance(reply.get(name), str):
        raise _misunderstood()
    return str(reply[name])


def _misunderstood() -> BrainError:
    cause = "The server's reply is not that of an `articles` server."
    return BrainError(cause, "docs/targets.md lists the tools that it must have.")
