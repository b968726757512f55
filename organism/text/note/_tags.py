"""The #tags and [[links]] in a line."""

import re

from organism.text.note._line_breaks import is_unfinished

# Not a number (#12), a colour (#1e1e1e) or the end of an address.
_TAG = (
    r"(?<![^\s,])#(?:\[\[([^\[\]\n]{1,100})\]\]"
    r"|(?!(?=[a-fA-F]*\d)[\da-fA-F]{6}\b)(?=[\w/-]{0,100}[^\W\d])([\w/-]{1,100}+))"
)
TAG = re.compile(_TAG)
WIKILINK = re.compile(r"\[\[([^\[\]\n|#]{0,500})[^\[\]\n]{0,500}\]\]")
# Any other ending may be part of a note's name, as in Node.js. A PDF may be a note too.
ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|bmp|svg|webp|avif|heic|tiff?|mp[34]|m4a|wav|og[gv]|flac|webm|mov|mkv|3gp"
    r"|canvas|base|excalidraw|drawio)$",
    re.IGNORECASE,
)


def tags_in(text: str) -> list[str]:
    return [named or bare for named, bare in TAG.findall(text)]


def links_in(text: str) -> list[str]:
    names = (found.strip(" \\") for found in WIKILINK.findall(text))
    return [name for name in names if name and not ATTACHMENT.search(name)]


def without_last_tags(source: str) -> str:
    """Tags after a line file it away. In "the channel is #general", one is part of the line."""
    end = len(source)
    for found in reversed([*TAG.finditer(source)]):
        if source[found.end() : end].strip(" ,\n"):
            break
        end = found.start()
    kept = source[:end].rstrip()
    return source if is_unfinished(kept) or kept.count("`") % 2 else kept
