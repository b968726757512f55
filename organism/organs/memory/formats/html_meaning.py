"""Recognise the many ways in which pages show maths, ticks, footnotes and struck or raised text."""

import re
from collections.abc import Iterator
from contextlib import suppress

from bs4 import BeautifulSoup, Tag
from soupsieve import SelectorSyntaxError

from organism.organs.memory.formats import footnotes, latex, markup, mathml

MAX_RULES = 200

_SHIFT = r"(?:0?\.[2-9]\d*em|[2-9]\d%)"
# Smaller type that is moved off the line, as LibreOffice writes a book's exponents.
_NUDGED = r"\A(?=[^{}]*font-size\s*:\s*(?:0?\.[4-8]|[4-8]\d%))[^{}]*(?<![\w-])top\s*:\s*"
_STYLES = {
    "del": re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through", re.IGNORECASE),
    "sup": re.compile(rf"vertical-align\s*:\s*(?:super|{_SHIFT})|{_NUDGED}-{_SHIFT}", re.I),
    "sub": re.compile(rf"vertical-align\s*:\s*(?:sub|-{_SHIFT})|{_NUDGED}{_SHIFT}", re.I),
}
_INLINE = ("span", "a", "i", "b", "em", "strong", "small", "font")
# What KaTeX and MathJax draw, beside the source that they keep.
_DRAWN = {"katex-html", "MathJax_Preview", "MathJax", "MathJax_Display", "MathJax_SVG"}
_TEX = re.compile(r"\s*(?:\\\((.+)\\\)|\\\[(.+)\\\])\s*", re.DOTALL)
_NOTE_LINK = re.compile(r"noteref|footnote-?(?:ref|anchor)|#_?(?:fn|ftn|edn|footnote|cite_note)")
_BACK_LINK = re.compile(r"backlink|footnote-back|backref")


def apply_styles(soup: BeautifulSoup, sheets: str) -> None:
    """Give an element the name of the tag that its style imitates, as `data-as`."""
    sheets += "".join(style.get_text() for style in soup.find_all("style"))
    rules = [rule for rule in _rules(sheets) if any(s.search(rule[1]) for s in _STYLES.values())]
    styled = [(tag, str(tag["style"])) for tag in soup.find_all(style=True)]
    for selector, style in rules[:MAX_RULES]:
        with suppress(SelectorSyntaxError, NotImplementedError):
            styled += [(tag, style) for tag in soup.select(selector)]
    for tag, style in styled:
        for name, pattern in _STYLES.items():
            if pattern.search(style) and (name == "del" or tag.name in _INLINE):
                tag["data-as"] = f"{tag.get('data-as', '')} {name}"


def rewrite(tag: Tag) -> bool:
    """Whether the tag has become a `verbatim`, which holds finished Markdown."""
    written = _markdown(tag)
    if written is not None:
        tag.clear()
        tag.name, tag.attrs = "verbatim", {"markdown": written}
    return written is not None


def holds_maths(tag: Tag) -> bool:
    """Wikipedia hides its MathML, and shows a picture of it."""
    return "mathml" in _classes(tag).lower() and bool(tag.find("math"))


def nest_lists(content: Tag) -> None:
    """Editors put an inner list beside the item that it belongs to, and not in it."""
    for inner in content.find_all(["ul", "ol"]):
        beside = inner.parent and inner.parent.name in ("ul", "ol")
        if beside and (item := inner.find_previous_sibling("li")):
            item.append(inner)


def _markdown(tag: Tag) -> str | None:
    classes = _classes(tag)
    names = classes.split()
    if tag.name.rpartition(":")[2] == "math":
        return latex.delimited(mathml.formula(tag), tag.get("display") == "block")
    if tag.name == "script" and str(tag.get("type")).startswith("math/tex"):
        return latex.delimited(tag.get_text(), "display" in str(tag["type"]))
    if tag.name == "img" and {"math", "latex"} & set(names):
        return latex.delimited(str(tag.get("alt", "")))
    if {"math", "arithmatex"} & set(names) and (tex := _TEX.fullmatch(tag.get_text())):
        return latex.delimited(tex[1] or tex[2], bool(tex[2]))
    if _DRAWN.intersection(names) and tag.name != "mjx-container":
        return ""
    if tag.name == "input" and str(tag.get("type")).lower() == "checkbox":
        return f"{markup.TICKED if tag.has_attr('checked') else markup.UNTICKED} "
    if {"checkbox-on", "checkbox-off"} & set(names):
        if "checkbox-on" in names:  # Notion strikes a task through to show that it is done.
            for label in tag.find_next_siblings("span"):
                label.attrs.pop("data-as", None)
        return f"{markup.TICKED if 'checkbox-on' in names else markup.UNTICKED} "
    return _note_link(tag, classes) if tag.name in ("a", "sup") else None


def _note_link(tag: Tag, classes: str) -> str | None:
    link = tag if tag.name == "a" else tag.find("a", href=True)
    if not isinstance(link, Tag):
        return None
    label = tag.get_text().strip()
    said = f"{classes} {link.get('role')} {link.get('epub:type')} {link.get('href')}"
    if _BACK_LINK.search(said) and not label[:1].isdigit():
        return ""
    raised = "sup" in f"{tag.name} {link.get('data-as')}" or link.find("sup")
    whole = label == link.get_text().strip()
    # A raised link to a place in the page is a reference, where a raised figure may be a power.
    inward = raised and "#" in str(link.get("href")) and whole
    if (inward or _NOTE_LINK.search(said)) and re.fullmatch(
        r"\[[^\[\]]{1,30}\]|\W?\w{0,4}\W?", label
    ):
        return footnotes.reference(label)
    return None


def _classes(tag: Tag) -> str:
    return " ".join(tag.get_attribute_list("class")) if tag.has_attr("class") else ""


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Each innermost rule's selectors and declarations."""
    uncommented = re.sub(r"/\*(?:.*?\*/|.*)", "", sheet, flags=re.DOTALL)
    for rule in uncommented.split("}"):
        selectors, _, declarations = rule.rpartition("{")
        yield re.split("[{;]", selectors)[-1].strip(), declarations
