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


def manifest(post: Post, author: str) -> str:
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
    return "\n".join(lines)


def uncited(withheld: int, *, choices: bool = True) -> list[str]:
    fact = f"Left out: {counted(withheld, 'citation')} of notes that are not public."
    how = (
        " The sentences go without them. To name those notes, put `public: true` in their front "
        "matter, or run `brain ingest FOLDER --public`. To keep a sentence back, cut it."
    )
    return [fact + how * choices] * bool(withheld)


def errand(title: str, order: Order, previous: Receipt | None, remote: bool) -> str:
    where = "a download" if remote and order.folder else order.folder or order.target
    live = previous is not None and previous.state == "live"
    return f"“{title}” to {where}{', where it is live' * live}"


def standing(previous: Receipt | None, changed: bool | None, slug: str) -> str:
    if not previous or previous.state == "withdrawn":
        return f"Its name there would be {slug}."
    since = "The article has changed since." if changed else "The article is as it was then."
    return f"That updates the post {slug}. {since * (changed is not None)}".rstrip()


def which_post(name: str, doubt: str) -> str:
    return (
        f"Which post is {name}? {doubt}\n`yes` publishes it as another post. "
        "`same` makes it the article of that post, which it then updates."
    )


def delivered(post: Post, receipt: Receipt, remote: bool) -> str:
    if remote and receipt.files:
        return f"“{post.title}” is ready to download, as {receipt.files[0].name}"
    return f"Delivered “{post.title}” to {receipt.location}\n{_STATES.get(receipt.state, '')}"


def withdrawn(what: str, receipt: Receipt) -> str:
    if receipt.state == "withdrawn":
        return f"Withdrew {what}. Publishing it again brings it back under the same name."
    if receipt.state == "review":
        return f"Taking down {what} waits for review at {receipt.location}. To merge it: brain prm"
    seen = "It is a draft, and not live" if receipt.state == "draft" else "It is still there"
    return f"Part of taking down {what} is left to you. {seen}: {receipt.location}"


def by_hand(what: str, previous: Receipt | None) -> str:
    where = f" at {previous.location}" if previous else ""
    return (
        f"Nothing was changed: this target cannot withdraw. To take down {what}, remove the "
        f"post{where} yourself. docs/targets.md shows how to give a target `withdraw`."
    )


def copy(receipt: Receipt, remote: bool) -> str:
    if not receipt.kept:
        return ""
    return f"What was there is kept {'in the workspace' if remote else f'in {receipt.kept}'}"
