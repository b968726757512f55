"""Tell the person what will leave, and afterwards what did."""

from organism import Order
from organism.packs.writing.delivery.protocol import Post, Receipt
from organism.text.counts import counted

_STATES = {
    "draft": "It is a draft there, and not live.",
    "local": "These are files on disk: nobody else sees them yet.",
    "review": "It waits for review, and is not live. To merge it: brain prm",
    "live": "It is live.",
}


def manifest(post: Post, withheld: int, author: str) -> str:
    """`author` says who wrote the description and the tags."""
    lines = [f"Description: {post.description}", f"Tags: {', '.join(post.tags) or 'none'}"]
    lines += [f"  ({author}; `description` and `tags` in the front matter set them)"] * bool(author)
    if post.pictures:
        lines.append(f"Your pictures: {', '.join(post.pictures)}")
    if post.citations:
        lines.append("Sources named in public:")
    for label, cited in post.citations.items():
        parts = [f"[{label}] {cited.title}", cited.url, cited.quote and f"“{cited.quote}”"]
        lines.append("  " + " ".join(filter(None, parts)))
    if withheld:
        some = counted(withheld, "citation")
        lines.append(f"Left out: {some} of notes that are not public.")
    return "\n".join(lines)


def destination(order: Order) -> str:
    return str(order.folder or order.target)


def delivered(post: Post, receipt: Receipt, location: str) -> str:
    return f"Delivered “{post.title}” to {location}\n{_STATES[receipt.state]}"
