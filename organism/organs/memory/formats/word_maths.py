"""An equation of Word's, as LaTeX."""

from typing import Any

from organism.organs.memory.formats import latex
from organism.organs.memory.formats.word_xml import every, is_on, tag, value


def formula(element: Any) -> str:
    name = str(element.tag).rpartition("}")[2]

    def part(path: str) -> str:
        return "".join(map(formula, every(element, f"m:{path}")))

    def option(path: str, default: str = "") -> str:
        return value(element, f"m:{name}Pr/m:{path}", default)

    match name:
        case "r":
            text = "".join(node.text or "" for node in element.iter(tag("m:t"), tag("w:t")))
            as_words = is_on(value(element, "m:rPr/m:nor"))
            return latex.words(text) if as_words else latex.symbols(text)
        case "f":
            return latex.fraction(part("num"), part("den"), option("type") != "noBar")
        case "sSup" | "sSub" | "sSubSup":
            return latex.scripted(part("e"), part("sub"), part("sup"))
        case "sPre":
            return latex.scripted("", part("sub"), part("sup")) + part("e")
        case "limLow":
            return latex.scripted(part("e"), below=part("lim"))
        case "limUpp":
            return latex.scripted(part("e"), above=part("lim"))
        case "rad":
            return latex.root(part("e"), part("deg"))
        case "nary":
            sign = latex.symbols(option("chr", "∫"))
            return f"{latex.scripted(sign, part('sub'), part('sup'))} {part('e')}"
        case "d":
            inside = latex.symbols(option("sepChr", "|")).join(map(formula, every(element, "m:e")))
            opening, closing = option("begChr", "("), option("endChr", ")")
            return latex.symbols(opening) + inside + latex.symbols(closing)
        case "func":
            return f"{part('fName').strip()} {part('e')}"
        case "acc":
            return latex.accented(part("e"), option("chr", "^"))
        case "bar":
            return f"\\{'over' if option('pos') == 'top' else 'under'}line{{{part('e')}}}"
        case "m":
            return latex.matrix(map(formula, every(row, "m:e")) for row in every(element, "m:mr"))
        case "eqArr":
            return latex.matrix([formula(row).replace("\\&", "&")] for row in every(element, "m:e"))
        case "del" | "moveFrom":
            return ""
    return "".join(map(formula, element))
