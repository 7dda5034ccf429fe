"""Keep as many translations as leave a promised share of them right."""

from collections.abc import Iterable, Sequence

import numpy as np

from crossgloss.dictionary.entry import Entry


def cutoff_for_precision(confidences: Sequence[float], precision: float) -> float:
    """Find the cut-off that keeps the most while their mean confidence is `precision` or more.

    It lies halfway between two confidences, where rounding cannot move a word across it.
    """
    levels, counts = (each[::-1] for each in np.unique(confidences, return_counts=True))
    kept = int((np.cumsum((levels - precision) * counts) >= -1e-9).sum())
    if kept in (0, len(levels)):
        return 0.0 if kept else precision
    return float(levels[kept - 1 : kept + 1].mean())


def entry_cutoff(entries: Sequence[Entry], precision: float) -> float:
    """Find that cut-off for the first candidates of the new entries."""
    new = [entry for entry in entries if entry.is_new] or entries
    return cutoff_for_precision([entry.candidates[0].confidence for entry in new], precision)


def passes(entry: Entry, min_cosine: float | None, min_confidence: float | None) -> bool:
    """Say whether an entry's first candidate clears the cut-off."""
    first = entry.candidates[0]
    if first.status:
        return True
    if min_cosine is not None:
        return first.cosine is not None and first.cosine >= min_cosine
    return first.confidence >= (min_confidence or 0)


def expected_precision(entries: Iterable[Entry]) -> float | None:
    """Average the confidence of the new entries' first candidates."""
    new = [entry.candidates[0].confidence for entry in entries if entry.is_new]
    return sum(new) / len(new) if new else None
