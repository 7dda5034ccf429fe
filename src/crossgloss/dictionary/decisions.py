"""A reviewer's decisions on a dictionary, as the review page or the workbook saves them."""

from collections.abc import Mapping
from os import PathLike

from crossgloss.dictionary.pairs import Pair, fold_pair
from crossgloss.errors import InputError
from crossgloss.text.files import FilePath
from crossgloss.text.records import Record, read_records
from crossgloss.text.tables import is_workbook
from crossgloss.text.words import compose, fold

Decisions = Mapping[Pair, bool]
"""True for an accepted pair, False for a rejected one."""

_ACCEPTING = {"accept", "accepted", "yes", "y", "true", "1", "ok", "+"}
_REJECTING = {"reject", "rejected", "no", "n", "false", "0", "-"}


def read_decisions(path: FilePath, *, encoding: str | None = None) -> dict[Pair, bool]:
    """Read the columns `source`, `target`, `decision` and, if it is there, `correction`.

    A correction is accepted in place of its row's target. Of two rows on a pair, the later holds.
    """
    decisions = {}
    for record in read_records(path, [["source"], ["target"], ["decision"]], encoding=encoding):
        if record.problem:
            raise InputError(record.problem, path, record.line)
        source, target, decision, correction = (
            _cell(record, name) for name in ("source", "target", "decision", "correction")
        )
        decision = fold(decision)
        if not decision and not correction:
            continue
        if decision and decision not in _ACCEPTING | _REJECTING:
            problem = f"the decision is {decision!r}; write accept or reject, or leave it empty."
            raise InputError(problem, path, record.line)
        if not source or not (target or correction):
            raise InputError("a decision needs its source and target words.", path, record.line)
        if target:
            decisions[source, target] = decision in _ACCEPTING
        if correction:
            decisions[source, correction] = True
    return decisions


def require_no_lost_review(path: FilePath, kept: Decisions) -> None:
    """Refuse to replace a workbook in which someone has made decisions beyond those `kept`."""
    if not is_workbook(path):
        return
    carried = {fold_pair(pair): right for pair, right in kept.items()}
    advice = "give it as --decisions, and write to another name."
    try:
        found = read_decisions(path).items()
    except InputError as error:
        if error.line is None:
            return
        raise InputError(f"this workbook has been edited; {advice}", path, error.line) from error
    if any(carried.get(fold_pair(pair)) != right for pair, right in found):
        raise InputError(f"this workbook holds decisions that would be lost; {advice}", path)


def as_decisions(decisions: Decisions | FilePath | None) -> Decisions:
    """Take decisions from a file, or as they are given."""
    if isinstance(decisions, str | PathLike):
        return read_decisions(decisions)
    return decisions or {}


def _cell(record: Record, name: str) -> str:
    value = record.fields.get(name)
    return "" if value is None else compose(str(value)).strip()
