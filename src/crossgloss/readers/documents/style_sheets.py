"""Tell which elements of a web page are hidden, struck out or raised, by their tags and by CSS."""

import re
from collections import defaultdict
from contextlib import suppress

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

_NO_CONTENT = {"script", "style", "noscript", "template", "nav", "svg", "button", "iframe", "rt"}
_STRUCK = {"del", "s", "strike"}
_PLACES = {"sup": "super", "sub": "sub"}
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|text-decoration|vertical-align)(?:-line)?\s*:\s*([^;!]*)"
)
_WORDS_OF_PROSE = 8


class Styles:
    """The styles of one page. `hides_prose` says whether something that was asked about hid any."""

    def __init__(self, page: LexborHTMLParser, style_sheet: str = "") -> None:
        self.hides_prose = False
        self._declared: dict[int, dict[str, str]] = defaultdict(dict)
        sheets = (each for each in page.css("style") if each.attributes.get("media") != "print")
        css = "\n".join([style_sheet, *(sheet.text() for sheet in sheets)])
        rules = []
        for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule" and (values := _declarations(rule.content)):
                selector = tinycss2.serialize(rule.prelude)
                rules += [(each, values) for each in re.split(r",(?![^(]*\))", selector)]
            elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
                # What any width of screen shows is read.
                inner = tinycss2.parse_rule_list(rule.content, True, True)
                shown = (each for each in inner if each.type == "qualified-rule")
                rules += [
                    (tinycss2.serialize(each.prelude), {"display": "block"})
                    for each in shown
                    if _declarations(each.content).get("display", "none") != "none"
                ]
        for selector, values in sorted(rules, key=lambda rule: _specificity(rule[0])):
            # The parser refuses some selectors, such as those of pseudo-elements.
            with suppress(SelectolaxError):
                for node in page.css(selector):
                    self._declared[node.mem_id] |= values

    def shows(self, node: LexborNode) -> bool:
        """Tell an element that is seen, and is neither struck out nor a menu."""
        is_struck = node.tag in _STRUCK or "line-through" in self._style(node, "text-decoration")
        is_menu = node.attributes.get("role") == "navigation"
        return not (node.tag in _NO_CONTENT or is_menu or is_struck or self.hides(node))

    def hides(self, node: LexborNode) -> bool:
        """Tell an element that is not drawn. A page that hides its body shows it by a script."""
        is_hidden = node.tag != "body" and (
            "hidden" in node.attributes
            or self._style(node, "display") == "none"
            or self._style(node, "visibility") == "hidden"
        )
        self.hides_prose |= is_hidden and len(node.text().split()) >= _WORDS_OF_PROSE
        return is_hidden

    def vertical_place(self, node: LexborNode) -> str:
        """Say `super` or `sub` of an element that is raised or lowered."""
        place = _PLACES.get(node.tag or "") or self._style(node, "vertical-align")
        return place if place in ("super", "sub") else ""

    def _style(self, node: LexborNode, name: str) -> str:
        own = _DECLARATION.findall((node.attributes.get("style") or "").lower())
        return str((self._declared.get(node.mem_id, {}) | dict(own)).get(name, "")).strip()


def _declarations(tokens: list[object]) -> dict[str, str]:
    return dict(_DECLARATION.findall(tinycss2.serialize(tokens).lower()))


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), sum(map(selector.count, ".[:"))
