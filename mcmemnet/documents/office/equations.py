"""Office's equations, written on one line as people type them."""

from typing import Any

from mcmemnet.documents import symbols
from mcmemnet.documents.office.package import is_true, local_name

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def text_of(element: Any) -> str:
    """Returns an equation, or a part of one, such as "(a+b)/2" or "10^6"."""
    name = local_name(element)

    def part(child: str) -> str:
        return "".join(map(text_of, element.iterchildren(M + child)))

    def setting(child: str, usual: str) -> str:
        found = element.find(f"{M}{name}Pr/{M}{child}")
        return usual if found is None else found.get(f"{M}val", "")

    def each(child: str, between: str) -> str:
        return between.join(text_of(one).strip() for one in element.iterchildren(M + child))

    match name:
        case "t":
            return element.text or ""
        case "r" if any(local_name(one) == "strike" and _is_on(one) for one in element.iter()):
            return ""
        case "f":
            return symbols.fraction(part("num"), part("den")) + " "
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + _marked("_", part("sub")) + _marked("^", part("sup"))
        case "sPre":
            return " " + _marked("_", part("sub")) + _marked("^", part("sup")) + " " + part("e")
        case "rad":
            return f" {_marked('^', part('deg'))}√{symbols.bracketed(part('e'))}"
        case "d":
            return (
                setting("begChr", "(") + each("e", setting("sepChr", "|")) + setting("endChr", ")")
            )
        case "nary":
            limits = _marked("_", part("sub")) + _marked("^", part("sup"))
            return f"{setting('chr', '∫')}{limits} {part('e')}"
        case "limLow" | "limUpp":
            return part("e") + _marked("_" if name == "limLow" else "^", part("lim"))
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "m":
            return each("mr", "; ")
        case "mr":
            return each("e", ", ")
        case "eqArr":
            return each("e", "; ")
        case "oMathPara":
            return each("oMath", "; ")
    return "".join(map(text_of, element))


def _marked(sign: str, term: str) -> str:
    term = term.strip()
    is_number = term.lstrip("-−").isdecimal()
    return sign + (term if is_number else symbols.bracketed(term)) if term else ""


def _is_on(setting: Any) -> bool:
    return is_true(next(iter(setting.values()), ""))
