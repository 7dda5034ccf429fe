"""Look properties up in Word's markup, where a style stands in for whatever is not set."""

from typing import Any

from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def lineage_of(element: Any, pointer: str, styles: dict[str, Any]) -> list[Any]:
    """List an element, the style that its property `pointer` names, and those below that style."""
    lineage, name = [element], value([element], pointer)
    while name and name in styles and styles[name] not in lineage:
        lineage.append(styles[name])
        name = value(lineage[-1:], "basedOn")
    return lineage


def value(lineage: list[Any], path: str, attribute: str = "val") -> str | None:
    """Read a property from the first element that sets it. One that has no value is `1`."""
    for element in lineage:
        if (found := element.find(W + path.replace("/", f"/{W}"))) is not None:
            return str(found.get(W + attribute, "1"))
    return None


def is_on(lineage: list[Any], path: str) -> bool:
    """Read a property that is a switch."""
    return value(lineage, path) not in (None, "0", "false", "off")


def new_run(text: str) -> Any:
    """Make a run of plain text."""
    run = etree.Element(f"{W}r")
    etree.SubElement(run, f"{W}t", {_SPACE: "preserve"}).text = text
    return run
