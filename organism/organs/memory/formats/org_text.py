"""Org's markup within a line, as Markdown."""

import re
from html.entities import html5
from urllib.parse import quote

from organism.organs.memory.formats import latex, markup
from organism.organs.memory.formats.names import display_name
from organism.text.inline import code_span

_MARKUP = re.compile(
    r"\[\[(?P<target>[^\[\]]{1,2000})\](?:\[(?P<words>[^\[\]]{1,2000})\])?\]"
    r"|(?P<address>https?://[^\s<>\[\]]*[^\s<>\[\].,;:!?)])"
    r"|\\\((?P<maths>.{1,2000}?)\\\)|\\\[(?P<shown>.{1,2000}?)\\\]|\$\$(?P<dollars>[^$]+)\$\$"
    r"|(?<![\w$])\$(?P<dollar>[^\s$.,;](?:[^$]{0,500}[^\s$.,])?)\$(?![\w$])"
    r"""|(?<![^\s({'"“‘—–-])(?P<sign>[*/_+=~])(?P<inside>\S|\S.{0,1000}?\S)(?P=sign)"""
    r"""(?![^\s.,;:!?'"”’)}\[—–-])"""
    r"|(?<=\S)(?P<script>[_^])\{(?P<scripted>[^{}]{1,100})\}"
    r"|[<\[](?P<day>\d{4}-\d\d-\d\d)(?: [^\W\d]+\.?)?(?P<time> [\d:-]+)?"
    r"(?: [.+-][^\]>]{1,20})?[>\]]"
    r"|\[fn:[\w-]*:(?P<aside>[^\[\]]+)\]"
    r"|\\(?P<entity>[A-Za-z]+\d*)(?:\{\})?"
    r"|\[fn:[\w-]+\]| ?\[\d*(?:%|/\d*)\]|<<[^<>]{1,200}>>|@@\w+:.{0,500}?@@|\\\\$"
)
_EMPHASIS = {"*": "**", "/": "*", "_": ""}
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp)$", re.IGNORECASE)


def markdown(line: str) -> str:
    parts, at = [], 0
    for found in _MARKUP.finditer(line):
        parts += [markup.escape_inside(line[at : found.start()]), _written(found)]
        at = found.end()
    return "".join([*parts, markup.escape_inside(line[at:])])


def _written(found: re.Match[str]) -> str:
    if found["target"]:
        return _link(found["target"], found["words"] or "")
    if found["address"]:
        return f"<{found[0]}>"
    if formula := found["maths"] or found["dollar"]:
        return latex.delimited(formula)
    if formula := found["shown"] or found["dollars"]:
        return latex.delimited(formula, displayed=True)
    if sign := found["sign"]:
        if sign in "=~":
            return code_span(found["inside"])
        inside = markdown(found["inside"])
        return markup.STRUCK.around(inside) if sign == "+" else inside.join([_EMPHASIS[sign]] * 2)
    if found["script"]:
        mark = markup.RAISED if found["script"] == "^" else markup.LOWERED
        return mark.around(markdown(found["scripted"]))
    if found["day"]:
        return found["day"] + (found["time"] or "")
    if found["aside"]:
        return f"^[{markdown(found['aside'].strip())}]"
    if name := found["entity"]:
        # After a letter it is likelier a folder in a Windows path, unless `{}` says otherwise.
        in_path = re.search(r"[A-Za-z]:\S*$", found.string[: found.start()][-200:])
        return markup.escape_inside((not in_path and html5.get(f"{name};")) or found[0])
    return ""


def _link(target: str, words: str) -> str:
    scheme, _, rest = target.partition(":")
    label = words.replace("|", "/")
    if _PICTURE.search(words or target):
        return ""
    if scheme in ("http", "https", "mailto"):
        address = re.sub(r"[\s()<>]", lambda sign: quote(sign[0]), target)
        return f"[{markdown(words)}]({address})" if words else f"<{address}>"
    if scheme == "id":
        return f"[[id:{rest.strip()}|{label}]]" if words else ""
    if scheme in ("file", "roam") or target.startswith(("./", "../")):
        name = rest if scheme == "roam" else display_name((rest or target).partition("::")[0])
    elif (rest and " " not in scheme) or target[0] in "*#":
        return markdown(words or target.lstrip("*#"))
    else:
        name = target
    return f"[[{name}|{label}]]" if words else f"[[{name}]]"
