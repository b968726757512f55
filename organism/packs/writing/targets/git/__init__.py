"""The `git` target: a draft post on a branch of a Hugo or Jekyll repository."""

from pathlib import Path
from typing import Any

from organism.errors import InputError
from organism.order import Order
from organism.packs.writing.delivery.protocol import Target
from organism.packs.writing.targets.git.blog import GitBlog, GitOptions
from organism.packs.writing.targets.git.delivery import GitTarget


def target(order: Order, settings: dict[str, Any], workspace: Path) -> Target:
    if "repository" not in settings:
        mend = f'Add [targets.{order.target}] to brain.toml, with repository = "~/your-blog".'
        raise InputError(
            f"The {order.target} target does not know where the blog's clone is.", mend
        )
    blog = GitBlog(order.target, GitOptions.of(order.target, settings), workspace)
    return GitTarget(blog, order.issue)
