"""The `mcp` target: a draft through the blog's own `articles` server. It never publishes one."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from organism.disk import locks
from organism.errors import BrainError
from organism.order import Order
from organism.packs.writing.delivery.protocol import Edition, Post, PostState, Receipt, Target
from organism.packs.writing.targets.drift import difference
from organism.packs.writing.targets.mcp_server import BlogServer, Call
from organism.packs.writing.targets.mdx import to_mdx
from organism.packs.writing.targets.portable import has_formulas
from organism.packs.writing.targets.sent import SendLog, key
from organism.text.html import Html, is_remote
from organism.text.quotes import fold
from organism.text.slug import slugify
from organism.workspace import Workspace

_ASSET = re.compile(r".*\.(png|jpe?g|gif|webp|svg|avif)", re.IGNORECASE)
_FIELDS = ("title", "headline", "description", "cover_image", "tags")


def target(order: Order, settings: dict[str, Any], workspace_root: Path) -> Target:
    return McpTarget(
        order.target, BlogServer(order.target, settings, workspace_root), workspace_root
    )


class McpTarget:
    def __init__(self, name: str, server: BlogServer, root: Path) -> None:
        self._server = server
        self._workspace = Workspace(root)
        self._journal = SendLog(root, name)
        self._others: set[str] = set()
        self._seen: dict[str, tuple[str, dict[str, Any] | None]] = {}
        """What `drift` found, by post: each look starts the server, which pulls."""

    def problems(self) -> list[tuple[str, str]]:
        return self._server.problems()

    def leave_alone(self, others: list[Receipt]) -> None:
        self._others = {each.memo.get("slug", "") for each in others}

    def cannot_show(self, post: Post) -> list[str]:
        taken = _assets(post, "")
        notices = [f"The blog takes no file like {a}." for a in post.pictures if a not in taken]
        return notices + ["The blog draws no maths: formulas go as code."] * has_formulas(post)

    def as_sent(self, post: Post, previous: Receipt | None) -> str:
        return _wanted(post, self._look(post, previous)[0])[0]

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        self._seen.pop(post.id, None)
        slug, there = self._look(post, previous)
        if there is None or self._journal.read(post.id).has(_text(there)):
            return None
        delivered = previous.memo.get("text") if previous else None
        return difference(_text(there), delivered, *_wanted(post, slug))

    def would_replace(self, post: Post, previous: Receipt | None) -> dict[str, bytes]:
        slug, there = self._look(post, previous)
        changes = there is not None and difference(_text(there), *_wanted(post, slug))
        return {f"{slug}.txt": _text(there).encode()} if there and changes else {}

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        self._seen.pop(post.id, None)
        before, sent = previous.memo if previous else {}, self._journal.read(post.id)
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
            fields = _fields(post, urls)
            text, (path, staged) = _text(fields), self._stage(call, post, slug, fields)
            if not staged and not (
                "pushed" in before and before["text"] == text and sent.only(text)
            ):
                # After a commit whose push failed, the server sees nothing to stage and pushes
                # nothing. A change, and then its undoing, makes it push.
                self._stage(call, post, slug, fields | {"body": f"{fields['body']}\n<span />\n"})
                if not (staged := self._stage(call, post, slug, fields)[1]):
                    cause = "The blog's server holds the post, and has not pushed it."
                    raise BrainError(cause, "Mend `git push` in the blog's checkout, then resume.")
            self._journal.settle(post.id, text, slug)
        notices = self.cannot_show(post)
        if not staged:
            notices.append("The blog has this text already, so its server pushed nothing new.")
        if there and there.get("status") == "published":
            notices.append("The post is already published. Merging the branch will change it.")
        compare = str(staged.get("compareUrl") or before.get("compare", ""))
        memo = {"slug": slug, "text": text, "compare": compare, "pushed": "yes"}
        return Receipt(location=compare or path, memo=memo, notices=notices)

    def would_withdraw(self, edition: Edition, previous: Receipt | None) -> dict[str, bytes]:
        slug, there = self._delivered(edition, previous)
        return {f"{slug}.txt": _text(there).encode()} if there else {}

    def withdraw(self, edition: Edition, previous: Receipt | None) -> Receipt:
        """The server has no tool that deletes or unpublishes, so this can only look and tell."""
        slug, there = self._delivered(edition, previous)
        if not there:
            return Receipt(location=slug, state="withdrawn", notices=["The blog no longer has it."])
        how = (
            f"The blog's server cannot remove a post. In the blog's repository, delete the post "
            f"{slug} from `new-articles`, and from the main branch if it was merged."
        )
        state: PostState = "live" if there.get("status") == "published" else "draft"
        memo = previous.memo if previous else {}
        return Receipt(location=memo.get("compare") or slug, state=state, memo=memo, notices=[how])

    def _delivered(
        self, edition: Edition, previous: Receipt | None
    ) -> tuple[str, dict[str, Any] | None]:
        slug = (previous and previous.memo.get("slug")) or self._journal.read(edition.id).slug
        with self._session() as call:
            return slug, _read(call, slug) if slug in _titles(call) else None

    def _stage(
        self, call: Call, post: Post, slug: str, fields: dict[str, Any]
    ) -> tuple[str, dict[str, Any]]:
        """The post's path, and the server's report if it pushed."""
        update = {"slug": slug, **self._announce(post, slug, fields)}
        path = _part(call("update_post", update), "path")
        staged = call("stage_changes", {"message": f"Draft: {' '.join(post.title.split())}"})
        return path, staged if isinstance(staged, dict) and staged.get("pushed") else {}

    def _look(self, post: Post, previous: Receipt | None) -> tuple[str, dict[str, Any] | None]:
        if post.id not in self._seen:
            with self._session() as call:
                self._seen[post.id] = self._find(call, post, previous)
        return self._seen[post.id]

    def _find(
        self, call: Call, post: Post, previous: Receipt | None
    ) -> tuple[str, dict[str, Any] | None]:
        """The post's slug, and what the blog holds under it."""
        titles, sent = _titles(call), self._journal.read(post.id)
        delivered = previous.memo.get("slug", "") if previous else ""
        slug = next((each for each in (sent.slug, delivered) if each in titles), None)
        # A create that never arrived gives no claim on what took its slug since.
        if slug and slug != delivered and not sent.has(_text(_read(call, slug))):
            heading = f"title: {titles[slug]}\n"
            ours = sent.has(heading) or any(text.startswith(heading) for text in sent.texts)
            slug = slug if ours and slug not in self._others else None
        slug = slug or next(
            each
            for each in _slugs(post)
            if each not in self._others
            and (
                fold(titles.get(each, post.title)) == fold(post.title)
                or each.endswith(key(post.id)[:6])
            )
        )
        return slug, _read(call, slug) if slug in titles else None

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
        for text in (f"title: {fields['title']}", _text(fields)):
            self._journal.announce(post.id, text, slug)
        return fields


def _titles(call: Call) -> dict[str, str]:
    try:
        return {each["slug"]: str(each["title"]) for each in call("list_posts", {})}
    except (KeyError, TypeError) as error:
        raise _misunderstood() from error


def _read(call: Call, slug: str) -> dict[str, Any]:
    try:
        read = call("read_post", {"slug": slug})
        return {**read["frontmatter"], "body": read["body"]}
    except (KeyError, TypeError) as error:
        raise _misunderstood() from error


def _wanted(post: Post, slug: str) -> list[str]:
    """The text that a delivery ends with, and the one that it starts with."""
    urls = {address: f"/images/{name}" for address, name in _assets(post, slug).items()}
    return [_text(_fields(post, urls)), _text(_first_draft(post, slug))]


def _server_slug(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")


def _slugs(post: Post) -> Iterator[str]:
    """The server's own slug where it spells the title, then ones that are this post's alone."""
    spelt = post.title if post.title.isascii() else slugify(post.title, limit=len(post.title))
    stem = _server_slug(spelt)[:100].strip("-")
    if stem and spelt.isascii():
        yield stem
    own = f"{stem or 'post'}-{key(post.id)[:6]}"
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
