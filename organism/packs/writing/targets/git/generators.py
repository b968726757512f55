"""A Post as the files that Hugo or Jekyll builds, and the flag that keeps it a draft."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from organism.errors import InputError
from organism.packs.writing.delivery.protocol import Post
from organism.packs.writing.targets.portable import outside_code, portable, readdress, with_formulas
from organism.text import frontmatter
from organism.text._maths import is_displayed, tex
from organism.text.markdown import blocks
from organism.text.slug import slugify

Generator = Literal["hugo", "jekyll"]

_HUGO_CONFIG = re.compile(r"(config/_default/)?(hugo|config)\.(toml|ya?ml|json)")
_HUGO_SECTIONS = ("content/posts", "content/post", "content/blog", "content/en/posts")
# Flags are ours to set, and Hugo has withdrawn the last three.
_NOT_KEPT = ("draft", "published", "lang", "kind", "path")
_FLAGS = {"hugo": ("draft", True), "jekyll": ("published", False)}
_BRACE = re.compile(r"\\\\|\\?\{(?=\\?[{%:])")
_SHORTCODE = re.compile(r"(\{\{<)(.*?)(>\}\}|\Z)|(\{\{%)(.*?)(%\}\}|\Z)", re.DOTALL)
_BAR = re.compile(r"(?<!\\)\|")
_MORE = "<!--more-->"


@dataclass(frozen=True)
class PostFiles:
    path: str
    text: str
    """As a draft."""
    pictures: dict[str, bytes]
    """By path."""
    namesakes: list[str]
    """Files in the repository that are a post of this name now."""


def detect(files: set[str]) -> Generator:
    if files & {"_config.yml", "_config.yaml", "_config.toml"}:
        return "jekyll"
    if any(map(_HUGO_CONFIG.fullmatch, files)):
        return "hugo"
    cause = "The repository has neither Hugo's nor Jekyll's settings in its top folder."
    raise InputError(cause, "Set the target's `generator` and `folder` in brain.toml.")


def page(
    post: Post, generator: Generator, folder: str | None, files: set[str], known: str | None
) -> PostFiles:
    """`known` is the path of an earlier delivery, which stays."""
    slug = slugify(post.slug, limit=len(post.slug))
    # An entity is a brace to the reader, and not to shortcodes, Liquid or kramdown.
    body = outside_code(_BRACE, lambda m: m[0] if m[0] == "\\\\" else "&#123;", portable(post))
    fields: dict[str, Any] = {"title": post.title, "date": post.date.replace(microsecond=0)}
    fields |= {"description": post.description, "tags": post.tags}
    if generator == "hugo":
        used = (name for name in _HUGO_SECTIONS if any(f.startswith(f"{name}/") for f in files))
        folder = folder or next(used, _HUGO_SECTIONS[0])
        path = known or f"{folder}/{slug}/index.md"
        namesakes = [name for name in (path, f"{folder}/{slug}.md") if name in files]
        home, body = path.rpartition("/")[0], _for_hugo(body)
        fields["date"] = fields["date"].isoformat()
        # A tag names a folder of the built site.
        fields["tags"] = [tag.replace("..", "").strip("/") or "-" for tag in post.tags]
        fields |= {"images": [post.cover]} if post.cover else {}
    else:
        folder, home = folder or "_posts", f"assets/images/{slug}"
        dated = re.compile(rf"{re.escape(folder)}/\d+-\d+-\d+-{re.escape(slug)}\.(md|markdown)")
        namesakes = [known] if known and known in files else sorted(filter(dated.fullmatch, files))
        path = next(iter(namesakes), known or f"{folder}/{post.date:%Y-%m-%d}-{slug}.md")
        body = _for_jekyll(body)
        body = readdress(body, post, lambda name: f"{{{{ '/{home}/{name}' | relative_url }}}}")
        fields = {"layout": post.fields.get("layout", "post"), **fields}
        fields |= {"image": f"/{home}/{post.cover}"} if post.cover else {}
    fields = {name: value for name, value in fields.items() if value}
    taken = {*fields, *_NOT_KEPT}
    fields |= {name: value for name, value in post.fields.items() if name.lower() not in taken}
    text = frontmatter.join(fields | dict([_FLAGS[generator]]), f"\n{body}")
    pictures = {f"{home}/{name}": content for name, content in post.pictures.items()}
    return PostFiles(path, text, pictures, namesakes)


def is_draft(text: str, generator: str) -> bool:
    name, value = _FLAGS[generator]
    return str(frontmatter.split(text)[0].get(name)).lower() == str(value).lower()


def as_live(text: str, generator: str) -> str:
    """The same text, but for the flag."""
    name, value = _FLAGS[generator]
    end = found[2] if (found := frontmatter.locate(text)) else 0
    flag = re.compile(rf"^({name} *[:=] *)\S+", re.MULTILINE)
    return flag.sub(rf"\g<1>{str(not value).lower()}", text[:end]) + text[end:]


def without_flag(text: str, generator: str) -> str:
    """For comparing: a person who makes a post live, in either way, has not edited it."""
    end = found[2] if (found := frontmatter.locate(text)) else 0
    flag = re.compile(rf"^{_FLAGS[generator][0]} *[:=].*\n", re.MULTILINE)
    return flag.sub("", text[:end]) + text[end:]


def _for_jekyll(body: str) -> str:
    tables = [block.lines for block in blocks(body) if block.kind == "table"]

    def bar(found: re.Match[str]) -> str:
        """To kramdown any line with a bar is a table, such as a source called "Tides | NOAA"."""
        line = body.count("\n", 0, found.start()) + 1
        return "|" if any(first <= line <= last for first, last in tables) else "&#124;"

    body = with_formulas(outside_code(_BAR, bar, body), _for_kramdown)
    # Not `render_with_liquid`, which Jekyll 3 and so GitHub Pages lack.
    return re.sub(r"\{[{%]", lambda m: f'{{{{ "{m[0]}" }}}}', body)


def _for_kramdown(formula: str) -> str:
    """It knows only `$$`, in a line too, and takes a line with a bar in it for a table."""
    inside = formula[2:-2] if is_displayed(formula) else tex(formula)
    if "\n" not in inside:
        inside = inside.replace("\\|", "\\Vert ").replace("|", "\\vert ")
    return f"$${inside}$$"


def _for_hugo(body: str) -> str:
    """Hugo reads shortcodes and the summary divider even in code."""

    def comment(found: re.Match[str]) -> str:
        opener, inside, closer = found.groups()[:3] if found[1] else found.groups()[3:]
        if closer:
            return f"{opener}/*{inside}*/{closer}"
        # The comment must close somewhere, and a link's definition shows nothing.
        return f'{opener}/*{inside}\n[//]: # "*/{">" if found[1] else "%"}}}}}"\n'

    body = _SHORTCODE.sub(comment, body)
    return f"{_MORE}\n\n{body}" if _MORE in body else body  # Only the first one divides.
