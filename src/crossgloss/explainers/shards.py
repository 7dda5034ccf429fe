"""Explain a few rows of a file, which is the unit of work here and on a cluster."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from crossgloss.errors import InputError
from crossgloss.explainers.explainer import Explainer
from crossgloss.highlights.explanation import Explanation, FailedRow
from crossgloss.nli.rows import PairRow
from crossgloss.nli.windows import Focus, focus

Row: TypeAlias = PairRow | FailedRow
Result: TypeAlias = Explanation | FailedRow


def explain_shard(explainer: Explainer, rows: Sequence[Row]) -> list[Result]:
    """Explain a few rows. The results depend on these rows alone, and keep their order."""
    results: dict[int, Result] = {}
    usable: list[tuple[int, PairRow, Focus]] = []
    for index, row in enumerate(rows):
        if isinstance(row, FailedRow):
            results[index] = row
            continue
        try:
            usable.append((index, row, focus(explainer.classifier, row.pair)))
        except InputError as error:
            results[index] = FailedRow(row.id, f"line {row.record.line}: {error}")
    attributions = explainer.attribute([read.pair for _, _, read in usable])
    for (index, row, read), found in zip(usable, attributions, strict=True):
        results[index] = replace(explainer.describe(row.pair, read, found), id=row.id)
    return [results[index] for index in range(len(rows))]
