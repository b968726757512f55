"""Put a post on a branch of the blog's remote, and propose it."""

import json
from dataclasses import dataclass
from hashlib import sha256

from organism.errors import BrainError
from organism.packs.writing.delivery.protocol import Post, Receipt
from organism.packs.writing.targets.drift import difference
from organism.packs.writing.targets.git import generators
from organism.packs.writing.targets.git.blog import Standing
from organism.packs.writing.targets.git.merging import Merging
from organism.text.slug import slugify


@dataclass(frozen=True)
class _Plan:
    round: int
    """A merged or closed branch is never used again: the next delivery is the next round."""
    branch: str
    base: str
    start: str
    """The commit to build on: the branch's if it exists, else the base's."""
    fresh: bool
    generator: generators.Generator
    page: generators.Page
    live: bool


class GitTarget(Merging):
    def problems(self) -> list[tuple[str, str]]:
        try:
            heads, base = self._blog.branches()
            if not self._blog.options.generator and self._repository.has(heads[base]):
                generators.detect(self._repository.files(heads[base]))
            _ = self._blog.has_pull_requests
        except BrainError as error:
            return [(error.cause, error.mend)]
        return []

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        plan, memo = self._plan(post, previous), previous.memo if previous else {}
        page, repository = plan.page, self._repository
        # What a delivery that was cut off left is known by the digests in its commit's message.
        cut_off = "" if plan.fresh else repository.git("cat-file", "commit", plan.start)
        ours = [text for text in (memo.get("text"), page.text) if text]
        ours = [generators.without_flag(text, plan.generator) for text in ours]
        found = []
        for path in page.namesakes:
            now = generators.without_flag(repository.text(plan.start, path) or "", plan.generator)
            if _digest(now.encode()) not in cut_off and (change := difference(now, *ours)):
                found.append(f"{path}\n{change}")
        delivered = json.loads(memo.get("pictures", "{}"))
        for path in sorted({*delivered, *page.pictures}):
            data = repository.read(plan.start, path)
            known = f"{delivered.get(path)} {cut_off}"
            if data is not None and data != page.pictures.get(path) and _digest(data) not in known:
                found.append(f"{path} is not the picture that was delivered.")
        return "\n".join(found) or None

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        blog, plan = self._blog, self._plan(post, previous)
        page, before = plan.page, previous.memo if previous else {}
        text = generators.as_live(page.text, plan.generator) if plan.live else page.text
        pictures = {path: _digest(content) for path, content in page.pictures.items()}
        stale = [*page.namesakes, *json.loads(before.get("pictures", "{}"))]
        files = {**dict.fromkeys(stale), **page.pictures, page.path: text.encode()}
        title = " ".join(post.title.split())
        subject = f"{'Update' if page.namesakes else 'Add'} post: {title}"
        digests = [_digest(generators.without_flag(text, plan.generator).encode())]
        message = f"{subject}\n\nDelivered: {' '.join([*digests, *pictures.values()])}\n"
        head = self._repository.commit(plan.start, files, message)

        memo = {"round": str(plan.round), "branch": plan.branch, "base": plan.base, "head": head}
        memo |= {"generator": plan.generator, "path": page.path, "text": text}
        memo["pictures"] = json.dumps(pictures)
        if issue := self._issue or (None if "merged" in before else before.get("issue")):
            memo["issue"] = issue
        receipt = Receipt(
            location=f"{blog.options.remote}/{plan.branch}", state="review", memo=memo
        )
        if plan.fresh and head == plan.start:
            if not (previous and previous.state == "review"):
                receipt = blog.merged(receipt, Standing("merged", head, head))
            else:
                receipt = previous.model_copy()  # Merged elsewhere: `prm` has yet to close it out.
            receipt.notices = [f"{plan.base} already has the post as it is, so nothing was pushed."]
            return receipt
        if head != plan.start:
            self._repository.push(head, plan.branch)
        if blog.has_pull_requests:
            state = "Merging changes a live post." if plan.live else "The post is a draft."
            body = f"`{page.path}`. {state}"
            receipt.location = blog.github.propose(plan.branch, plan.base, title, body, issue)
            receipt.memo["pull"] = receipt.location
        elif blog.options.pull_request:
            receipt.notices.append("No pull request was opened: that needs gh and GitHub.")
        earlier = before.get("branch", plan.branch)
        if earlier != plan.branch and not blog.worktree(earlier).edited():
            blog.worktree(earlier).remove()
        receipt.notices.append(self._preview(plan.branch, head))
        if plan.generator == "jekyll" and "<" in post.title + post.description:
            receipt.notices.append("Check that your layouts pass the title through `| escape`.")
        return receipt

    def _preview(self, branch: str, head: str) -> str:
        worktree = self._blog.worktree(branch)
        if worktree.edited():
            return f"{worktree.folder} holds edits of yours. They were left there, and not pushed."
        worktree.show(head)
        return f"To preview it, the branch is checked out in {worktree.folder}"

    def _plan(self, post: Post, previous: Receipt | None) -> _Plan:
        blog, repository = self._blog, self._repository
        memo = previous.memo if previous else {}
        pushed_before = previous if "branch" in memo else None
        ended = "merged" in memo or (pushed_before and blog.standing(pushed_before).state != "open")
        number = int(memo.get("round", 1)) + bool(ended)
        heads, base = blog.branches()
        # The id keeps two articles of one name apart.
        ending = f"-{_digest(post.id.encode())[:6]}{f'-{number}' if number > 1 else ''}"
        pushed = (name for name in heads if name.startswith("brain/") and name.endswith(ending))
        branch = next(pushed, f"brain/{slugify(post.slug, limit=40)}{ending}")
        merged = repository.fetch(base, heads[base])
        start = repository.fetch(branch, heads[branch]) if branch in heads else merged
        files = repository.files(start)
        generator = blog.options.generator or generators.detect(files)
        page = generators.page(post, generator, blog.options.folder, files, memo.get("path"))
        # An update must not take a live post down.
        texts = (repository.text(merged, path) for path in page.namesakes)
        live = any(text and not generators.is_draft(text, generator) for text in texts)
        return _Plan(number, branch, base, start, branch not in heads, generator, page, live)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
