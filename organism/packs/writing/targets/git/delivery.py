"""Put a post on a branch of the blog's remote, and propose it."""

import json
from dataclasses import dataclass
from hashlib import sha256

from organism.errors import BrainError
from organism.packs.writing.delivery.protocol import Post, Receipt
from organism.packs.writing.targets.drift import difference
from organism.packs.writing.targets.git import generators
from organism.packs.writing.targets.git.blog import Branch, BranchState
from organism.packs.writing.targets.git.withdrawal import Withdrawing
from organism.packs.writing.targets.portable import has_formulas


@dataclass(frozen=True)
class _Plan:
    branch: Branch
    generator: generators.Generator
    page: generators.PostFiles
    live: bool
    over_a_namesake: bool

    @property
    def text(self) -> str:
        return generators.as_live(self.page.text, self.generator) if self.live else self.page.text


class GitTarget(Withdrawing):
    def problems(self) -> list[tuple[str, str]]:
        try:
            heads, base = self._blog.branches()
            if not self._blog.options.generator and self._repository.has(heads[base]):
                generators.detect(self._repository.files(heads[base]))
            _ = self._blog.has_pull_requests
        except BrainError as error:
            return [(error.cause, error.mend)]
        return []

    def cannot_show(self, post: Post) -> list[str]:
        needs = (
            "Formulas go as TeX. The blog's theme must draw them, and Hugo must pass them through."
        )
        return [needs] * has_formulas(post)

    def as_sent(self, post: Post, previous: Receipt | None) -> str:
        return self._plan(post, previous).text

    def would_replace(self, post: Post, previous: Receipt | None) -> dict[str, bytes]:
        return {}  # A delivery is a commit, and is never forced: the history keeps all before it.

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        plan, memo = self._plan(post, previous), previous.memo if previous else {}
        page, branch, repository = plan.page, plan.branch, self._repository
        # What a delivery that was cut off left is known by the digests in its commit's message.
        cut_off = "" if branch.fresh else repository.git("cat-file", "commit", branch.start)
        ours = [text for text in (memo.get("text"), page.text) if text]
        ours = [generators.without_flag(text, plan.generator) for text in ours]
        found = []
        for path in page.namesakes:
            now = generators.without_flag(repository.text(branch.start, path) or "", plan.generator)
            if _digest(now.encode()) not in cut_off and (change := difference(now, *ours)):
                found.append(f"{path}\n{change}")
        delivered = json.loads(memo.get("pictures", "{}"))
        for path in sorted({*delivered, *page.pictures}):
            data = repository.read(branch.start, path)
            known = f"{delivered.get(path)} {cut_off}"
            if data is not None and data != page.pictures.get(path) and _digest(data) not in known:
                found.append(f"{path} is not the picture that was delivered.")
        return "\n".join(found) or None

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        blog, plan = self._blog, self._plan(post, previous)
        page, branch, before = plan.page, plan.branch, previous.memo if previous else {}
        text = plan.text
        pictures = {path: _digest(content) for path, content in page.pictures.items()}
        stale = [*page.namesakes, *json.loads(before.get("pictures", "{}"))]
        files = {**dict.fromkeys(stale), **page.pictures, page.path: text.encode()}
        title = " ".join(post.title.split())
        subject = f"{'Update' if page.namesakes else 'Add'} post: {title}"
        digests = [_digest(generators.without_flag(text, plan.generator).encode())]
        message = f"{subject}\n\nDelivered: {' '.join([*digests, *pictures.values()])}\n"
        head = self._repository.commit(branch.start, files, message)

        memo = {
            "round": str(branch.round),
            "branch": branch.name,
            "base": branch.base,
            "head": head,
        }
        memo |= {"generator": plan.generator, "path": page.path, "text": text}
        memo["pictures"] = json.dumps(pictures)
        memo |= {"namesake": "yes"} if plan.over_a_namesake else {}
        if issue := self._issue or (None if "merged" in before else before.get("issue")):
            memo["issue"] = issue
        receipt = Receipt(
            location=f"{blog.options.remote}/{branch.name}", state="review", memo=memo
        )
        if branch.fresh and head == branch.start:
            if not (previous and previous.state == "review"):
                receipt = blog.merged(receipt, BranchState("merged", head, head))
            else:
                receipt = previous.model_copy()  # Merged elsewhere: `prm` has yet to close it out.
            receipt.notices = [
                f"{branch.base} already has the post as it is, so nothing was pushed."
            ]
            return receipt
        if head != branch.start:
            self._repository.push(head, branch.name)
        if blog.has_pull_requests:
            state = "Merging changes a live post." if plan.live else "The post is a draft."
            body = f"`{page.path}`. {state}"
            receipt.location = blog.github.propose(branch.name, branch.base, title, body, issue)
            receipt.memo["pull"] = receipt.location
        elif blog.options.pull_request:
            receipt.notices.append("No pull request was opened: that needs gh and GitHub.")
        earlier = before.get("branch", branch.name)
        if earlier != branch.name and not blog.worktree(earlier).edited():
            blog.worktree(earlier).remove()
        receipt.notices.append(self._preview(branch.name, head))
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
        branch = blog.branch(post.id, post.slug, previous)
        files = repository.files(branch.start)
        generator = blog.options.generator or generators.detect(files)
        page = generators.page(post, generator, blog.options.folder, files, memo.get("path"))
        texts = [repository.text(branch.merged, path) for path in {page.path, *page.namesakes}]
        # An update must not take a live post down.
        live = any(text and not generators.is_draft(text, generator) for text in texts)
        # Until a merge, what the base has under this name is someone else's.
        ours = previous and "path" in memo and ("namesake" not in memo or blog.was_merged(previous))
        return _Plan(branch, generator, page, live, any(texts) and not ours)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
