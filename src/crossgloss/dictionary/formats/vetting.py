"""Decide which rows of our own files are pairs: a review or a ranking holds wrong ones too."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from crossgloss.core.errors import InputError
from crossgloss.dictionary.formats.base import Equivalent
from crossgloss.dictionary.formats.glosses import part_of_speech
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import warn_of_lines
from crossgloss.text.words import fold

_ACCEPTING = {"accept", "accepted", "yes", "y", "true", "1", "ok", "+"}
_REJECTING = {"reject", "rejected", "no", "n", "false", "0", "-"}


def parse_decision(word: str, path: FilePath | None = None, line: int | None = None) -> bool:
    """Read a word that accepts or rejects."""
    if fold(word) not in _ACCEPTING | _REJECTING:
        problem = f"the decision is {fold(word)!r}; write accept or reject, or leave it empty."
        raise InputError(problem, path, line)
    return fold(word) in _ACCEPTING


def row_decisions(row: Mapping[str, str], path: FilePath, line: int) -> dict[tuple[str, str], bool]:
    """Read a review's row. A correction is accepted in place of the row's target."""
    source, target, decision, correction = (
        row.get(name, "") for name in ("source", "target", "decision", "correction")
    )
    if not decision and not correction:
        return {}
    right = bool(decision) and parse_decision(decision, path, line)
    if not source or not (target or correction):
        raise InputError("a decision needs its source and target words.", path, line)
    decided = {(source, target): right} if target else {}
    return decided | ({(source, correction): True} if correction else {})


def needs_vetting(keys: Collection[str]) -> bool:
    """Tell a review, a built dictionary or an export by its headings."""
    return "decision" in keys or ("rank" in keys and ("status" in keys or "known" in keys))


def vetted(rows: Sequence[tuple[int, Mapping[str, str]]], path: FilePath) -> Iterator[Equivalent]:
    """Find the pairs of a review, an export or what `build` wrote, less the rejected ones."""
    keys = rows[0][1].keys() if rows else ()
    lacking = [
        line
        for line, row in rows
        if not (row.get("source") and (row.get("target") or row.get("correction")))
    ]
    warn_of_lines(path, lacking, "a word or its translation is missing")
    pairs = {(row.get("source", ""), row.get("target", "")): row for _, row in rows}
    pairs = {pair: row for pair, row in pairs.items() if all(pair)}
    decided = {}
    # In an exported entry, `decided` marks a decision as the draft's own, and not a new one.
    for line, row in rows if "decided" not in keys else ():
        decided.update(row_decisions(row, path, line))
    if "known" in keys and "status" not in keys:
        known = {pair: True for pair, row in pairs.items() if _is_settled(row)}
        verdicts = known | decided
    elif decided or needs_vetting(keys):
        verdicts = decided or {pair: True for pair, row in pairs.items() if row.get("status")}
    else:
        verdicts = {
            pair: True for pair, row in pairs.items() if not is_unreviewed(row.get("status"))
        }
    for pair in dict.fromkeys([*pairs, *verdicts]):
        if verdicts.get(pair) is not False:
            pos = part_of_speech(pairs.get(pair, {}).get("pos"))
            yield Equivalent(*pair, pos, unreviewed=pair not in verdicts)


def _is_settled(row: Mapping[str, str]) -> bool:
    flags = fold(row.get("known", "")), fold(row.get("accepted", ""))
    return "true" in flags or row.get("decision") == "accepted"


_UNREVIEWED = re.compile(
    "|".join(
        [
            # FieldWorks
            *("tentative", "pending", "disproved"),
            # TBX and the tools that write it
            *("deprecated", "superseded", "notrecommended", "obsolete", "forbidden", "rejected"),
            *("unprocessed", "provisional", "starterelement", "workingelement"),
            # TEI
            *("draft", "unfinished", "proposed", "candidate", "withdrawn"),
            # People
            *("(?:not|non|un)(?:reviewed|approved|verified)", "needsreview", "donotuse"),
        ]
    )
)


def is_unreviewed(status: str | None) -> bool:
    """Tell a status such as `Tentative` or `deprecatedTerm-admn-sts`."""
    return bool(_UNREVIEWED.match(re.sub(r"[\W_]", "", status or "").lower()))


def withholds(category: str, value: str) -> bool:
    """Tell whether a column or a field, named by its `column_key`, denies approval by its value."""
    if category == "forbidden":
        return value.lower() in ("true", "yes", "1")
    if category == "reliabilitycode":
        return value == "1"
    return ("status" in category or "authorization" in category) and is_unreviewed(value)
