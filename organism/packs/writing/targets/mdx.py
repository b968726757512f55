"""Our HTML as MDX, in which text stays text under MDX 1 and under its successors."""

import re

# `Html` escapes every other angle bracket, so this finds exactly its tags.
_TAG = re.compile(r"(<[^>]*>)")
_CALLOUT = re.compile(r'<aside class="callout (\w+)"><p class="callout-title">(.*?)</p>', re.DOTALL)
_MARK = re.compile(r"<sup>.*?</sup>")
_FOR_OUR_STYLESHEET = re.compile(r"</?(?:span|div)\b[^>]*>")
_ATTRIBUTE = re.compile(r' ([\w-]+)="([^"]*)"')
_BLOCK_END = re.compile(
    r"(</(?:p|h\d|[uo]l|li|pre|blockquote|figure|aside|t[a-z]+)>|<hr />|<ol[^>]*>)\n"
)
# MDX runs braces as code, and from version 2 reads Markdown inside tags too.
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "{}\\`*_[]~|$"}
# GitHub's dialect would take the entities that follow these for part of an address.
_STARTS_LINK = re.compile(r":(?=//)|(?<=www)\.|@", re.IGNORECASE)


def to_mdx(html: str) -> str:
    """One top-level element to a line, since MDX reads meaning into line breaks and indents."""
    html = _FOR_OUR_STYLESHEET.sub("", _BLOCK_END.sub(r"\1", html))
    html = _CALLOUT.sub(_callout, html).replace("</aside>", "</Callout>")
    parts, depth, in_code = [], 0, False
    for index, piece in enumerate(_TAG.split(html)):
        if index % 2 == 0:
            parts.append(_text(piece, in_code) if depth else "")
            continue
        in_code = piece.startswith("<pre") or (in_code and piece != "</pre>")
        depth += -1 if piece.startswith("</") else not piece.endswith("/>")
        parts.append(_ATTRIBUTE.sub(_attribute, piece) + ("" if depth else "\n\n"))
    return "".join(parts).strip() + "\n"


def _callout(found: re.Match[str]) -> str:
    title = _TAG.sub("", _MARK.sub("", found[2])).strip().replace('"', "&quot;")
    opening = f'<Callout type="{found[1]}"' + (f' title="{title}">' if title else ">")
    # A title is plain text there, so its citations open the body.
    return opening + "".join(_MARK.findall(found[2]))


def _attribute(found: re.Match[str]) -> str:
    name, value = found[1], found[2].replace("\n", " ")
    if name == "tabindex" or (name == "class" and not value.startswith("language-")):
        return ""
    value = value.replace("{", "&#123;").replace("}", "&#125;")
    return f' {"className" if name == "class" else name}="{value}"'


def _text(text: str, in_code: bool) -> str:
    text = _STARTS_LINK.sub(lambda found: f"&#{ord(found[0])};", text.translate(_ENTITIES))
    if not in_code:
        return text.replace("\n", " ")
    # JSX folds line breaks and turns tabs into spaces, even when they are written as entities.
    return text.replace("\n", "<br />").replace("\t", '{"\\t"}')
