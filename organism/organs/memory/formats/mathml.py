"""A web page's or a book's MathML, as LaTeX."""

from bs4 import Tag

from organism.organs.memory.formats import latex


def formula(math: Tag) -> str:
    """The LaTeX that it was made from, if that came with it."""
    if source := math.find("annotation", attrs={"encoding": "application/x-tex"}):
        return source.get_text()
    return _latex(math)


def _latex(tag: Tag) -> str:
    children = [child for child in tag.children if isinstance(child, Tag)]
    name = tag.name.rpartition(":")[2]
    if name in ("mi", "mn", "mo"):
        return latex.symbols(tag.get_text())
    if name in ("mtext", "ms"):
        return latex.words(tag.get_text())
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if name == "mtable":
        return latex.matrix(map(_latex, row.find_all(True, recursive=False)) for row in children)
    parts = [_latex(child) for child in children]
    first, second, third, *_ = [*parts, "", "", ""]
    match name:
        case "mfrac":
            return latex.fraction(
                first, second, tag.get("linethickness") not in ("0", "0px", "0pt")
            )
        case "msqrt":
            return latex.root("".join(parts))
        case "mroot":
            return latex.root(first, second)
        case "mover" if len(children) > 1 and children[1].name.endswith("mo"):
            return latex.accented(first, children[1].get_text())
        case "msup" | "mover":
            return latex.scripted(first, above=second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return latex.scripted(first, second, third)
        case "mmultiscripts":
            names = [child.name.rpartition(":")[2] for child in children]
            split = [*names, "mprescripts"].index("mprescripts")
            before = latex.scripted("", *parts[split + 1 :][:2]) if parts[split:] else ""
            return before + latex.scripted(first, *parts[1:split][:2])
        case "mfenced":
            opening, closing = str(tag.get("open", "(")), str(tag.get("close", ")"))
            return latex.symbols(opening) + ",".join(parts) + latex.symbols(closing)
        case "mspace":
            return " " + "".join(parts)
    return "".join(parts)
