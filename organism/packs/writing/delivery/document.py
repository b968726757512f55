"""A post as one Markdown file, with its listing as front matter."""

from collections.abc import Mapping

from organism.packs.writing.delivery.protocol import Post
from organism.text import frontmatter
from organism.text.links import Link, rewrite
from organism.text.markdown import escape


def document(post: Post, names: Mapping[str, str] | None = None) -> str:
    """`names` gives each picture the name that it has beside the file."""
    names = names or {name: name for name in post.pictures}

    def renamed(link: Link) -> str | None:
        if not link.shows or link.address not in names:
            return None
        before, _, after = post.body[link.start : link.end].rpartition(link.address)
        return before + names[link.address] + after

    listing = {"title": post.title, "description": post.description, "tags": post.tags}
    listing |= {"lang": post.language, "cover": names.get(post.cover or "", "")}
    fields = {name: value for name, value in listing.items() if value} | post.fields
    top = [f"# {escape(post.title)}"] * post.headline
    top += [f"### {escape(post.deck)}"] if post.deck else []
    return frontmatter.join(fields, "\n" + "\n\n".join([*top, rewrite(post.body, renamed)]))
