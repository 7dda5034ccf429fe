"""Write an equation on one line, from Office's markup or from MathML."""

from typing import Any

from crossgloss.files.xml import local_name
from crossgloss.readers.documents.typography import bracketed, lowered, raised

# Each part is found by its name in Office's markup, and by its place in MathML.
_PARTS = {
    "f": "num den",
    "rad": "e deg",
    "sSup": "e sup",
    "sSub": "e sub",
    "sSubSup": "e sub sup",
    "limLow": "e lim",
    "limUpp": "e lim",
    "nary": "e sub sup",
    "sPre": "e sub sup",
}
_SCRIPTS = {
    **dict.fromkeys(["sSup", "limUpp", "msup", "mover"], (raised,)),
    **dict.fromkeys(["sSub", "limLow", "msub", "munder"], (lowered,)),
    **dict.fromkeys(["sSubSup", "msubsup", "munderover", "nary", "sPre"], (lowered, raised)),
}
_SEPARATORS = {"m": "; ", "eqArr": "; ", "mtable": "; ", "mr": " ", "mtr": " ", "func": " "}
_UNSEEN = {"annotation", "annotation-xml", "mphantom", "del"}


def equation_text(element: Any) -> str:
    """Write an equation as `E=mc²` or `(a+b)/2`."""
    return " ".join(_written(element).split())


def _written(element: Any) -> str:
    name = local_name(element.tag)
    if name in _UNSEEN or name.endswith("Pr"):
        return ""
    if not len(element):
        return str(element.text or "") if name in ("t", "mtext") else (element.text or "").strip()
    named = {local_name(child.tag): child for child in element}
    if name in _PARTS:
        parts = [
            equation_text(named[each]) if each in named else "" for each in _PARTS[name].split()
        ]
    else:
        parts = [_written(child) for child in element if local_name(child.tag)[-2:] != "Pr"]
    return _joined(name, element, parts)


def _joined(name: str, element: Any, parts: list[str]) -> str:
    base, second, *_ = *map(str.strip, parts), "", ""
    if name in _SCRIPTS:
        scripts = "".join(
            write(part) for write, part in zip(_SCRIPTS[name], parts[1:], strict=False)
        )
        if name == "nary":
            return f"{_setting(element, 'chr', '∫')}{scripts} {base}"
        return scripts + base if name == "sPre" else base + scripts + " " * scripts[-1:].isalpha()
    if name in ("f", "mfrac"):
        bar = "¦" if _setting(element, "type", "") == "noBar" else "/"
        return f" {bracketed(base)}{bar}{bracketed(second)} "
    if name in ("rad", "mroot"):
        return f"{raised(second)}√{bracketed(base)}"
    if name == "msqrt":
        return f"√{bracketed(''.join(parts))}"
    if name in ("d", "mfenced"):
        inside = _setting(element, "sepChr", "|" if name == "d" else ",").join(parts)
        return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
    if name == "acc":
        return base + _setting(element, "chr", "\u0302")
    return _SEPARATORS.get(name, "").join(parts)


def _setting(element: Any, name: str, default: str) -> str:
    found = element.find(f"{{*}}{local_name(element.tag)}Pr/{{*}}{name}")
    return default if found is None else "".join(found.attrib.values())
