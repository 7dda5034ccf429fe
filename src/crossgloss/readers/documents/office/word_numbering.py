"""Number clauses as Word does, since anydoc miscounts lists that restart or skip a level."""

import re
from collections import defaultdict
from typing import Any

from crossgloss.readers.documents.office.word_markup import W, is_on, value
from crossgloss.readers.documents.opener import whole_number
from crossgloss.readers.documents.typography import numeral

_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LEVELS = 9


class Numbering:
    """The lists of a file, and how far each has counted. `roots` has its numbering part, if any."""

    def __init__(self, roots: list[Any], styles: dict[str, Any]) -> None:
        self._styles = styles
        self._lists = {e.get(f"{W}numId"): e for root in roots for e in root.iter(f"{W}num")}
        kinds = (each for root in roots for each in root.iter(f"{W}abstractNum"))
        self._kinds = {kind.get(f"{W}abstractNumId"): kind for kind in kinds}
        self._levels: dict[Any, list[list[Any]]] = {}
        # Lists of one kind count on together, unless one is told to start anew.
        self._counts: dict[Any, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[Any, int]] = set()

    def count(self, lineage: list[Any]) -> str | None:
        """Count a paragraph, which comes with its styles, and write its number if it has one."""
        listed = self._lists.get(value(lineage, "pPr/numPr/numId") or "")
        if listed is None or (kind := self._kind_of(listed)) is None:
            return None
        depth = (
            whole_number(value(lineage, "pPr/numPr/ilvl"), _linked_level(kind, lineage)) % _LEVELS
        )
        if listed not in self._levels:
            self._levels[listed] = [_level(listed, kind, at) for at in range(_LEVELS)]
        levels = self._levels[listed]
        if not levels[depth] or value(levels[depth], "numFmt") == "bullet":
            return None
        counts = self._counts[kind]
        for at, level in enumerate(levels[: depth + 1]):
            restart = None if (listed, at) in self._begun else value(level, "startOverride")
            if restart or at not in counts:
                counts[at] = whole_number(value(level, "startOverride") or value(level, "start"), 0)
            elif at == depth:
                counts[at] += 1
            self._begun.add((listed, at))
        for at in range(depth + 1, _LEVELS):
            if depth < whole_number(value(levels[at], "lvlRestart"), _LEVELS):
                counts.pop(at, None)
        is_legal = is_on(levels[depth], "isLgl")

        def written(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = "decimal" if is_legal else value(levels[at], "numFmt") or "decimal"
            number = numeral(counts.get(at, 0), _STYLES.get(style, "1"))
            return {"none": "", "decimalZero": number.zfill(2)}.get(style, number)

        label = re.sub("%([1-9])", written, value(levels[depth], "lvlText") or "")
        # `4.2.` is cited as `4.2`.
        return re.sub(r"(?<=\d)(\.\d+)\.\Z", r"\1", label.strip())

    def _kind_of(self, listed: Any) -> Any:
        kind = self._kinds.get(value([listed], "abstractNumId"))
        style = None if kind is None else self._styles.get(value([kind], "numStyleLink") or "")
        linked = None if style is None else self._lists.get(value([style], "pPr/numPr/numId"))
        return kind if linked is None else self._kinds.get(value([linked], "abstractNumId"))


def _level(listed: Any, kind: Any, depth: int) -> list[Any]:
    """List what defines a level, from the list's own changes down to its kind."""
    own = f"{W}lvlOverride[@{W}ilvl='{depth}']"
    found = listed.findall(own) + listed.findall(f"{own}/{W}lvl")
    return [*found, *kind.findall(f"{W}lvl[@{W}ilvl='{depth}']")]


def _linked_level(kind: Any, lineage: list[Any]) -> int:
    names = {style.get(f"{W}styleId") for style in lineage[1:]}
    linked = (level for level in kind.iter(f"{W}lvl") if value([level], "pStyle") in names)
    return next((whole_number(level.get(f"{W}ilvl"), 0) for level in linked), 0)
