"""Draft a dictionary with a mapping."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike

import numpy as np

from crossgloss.dictionary.confidence import cutoff_for_precision
from crossgloss.dictionary.decisions import Decisions, as_decisions
from crossgloss.dictionary.entries import MAX_TOP, Candidate, Dictionary, Entry, is_new
from crossgloss.dictionary.lemmas import translate_lemmas
from crossgloss.dictionary.mapping import Mapping
from crossgloss.dictionary.pairs import read_words
from crossgloss.dictionary.spelling import Speller
from crossgloss.errors import InputError, require_range
from crossgloss.progress import Progress, no_progress
from crossgloss.text.files import FilePath
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import unit_length

logger = logging.getLogger(__name__)


def build_dictionary(
    mapping: Mapping,
    *,
    top: int = 5,
    min_cosine: float | None = None,
    min_precision: float | None = None,
    words: FilePath | Iterable[str] | None = None,
    lemmas: str | None = None,
    decisions: Decisions | FilePath | None = None,
    progress: Progress = no_progress,
) -> Dictionary:
    """Give the `top` candidates of every source word, or of the given `words`.

    A cut-off keeps or drops a whole entry by its first candidate: `min_cosine` by the paper's
    measure, `min_precision` so that this share of the new entries is expected to be right.
    `lemmas` names the Hunspell dictionary whose stems become the headwords. Pairs that `decisions`
    accept come first and pass every cut-off; those that they reject are left out.
    """
    require_range("--top", top, 1, MAX_TOP)
    require_cutoff(min_cosine, min_precision)
    decided = as_decisions(decisions)
    reviews = _by_source(decided)
    listed = None
    if words is not None:
        listed = read_words(words) if isinstance(words, str | PathLike) else [*dict.fromkeys(words)]

    # Rejected candidates make room for others.
    depth = min(MAX_TOP, top + max(map(len, reviews.values()), default=0))
    if lemmas:
        entries = translate_lemmas(mapping, listed, Speller(lemmas), depth, progress)
    else:
        asked = mapping.source.words if listed is None else listed
        entries = mapping.translate(asked, top=depth, progress=progress)
    if decided:
        if listed is None:
            present = {fold(entry.source) for entry in entries}
            absent = {pair[0]: None for pair, right in decided.items() if right}
            entries += mapping.translate([w for w in absent if fold(w) not in present], top=depth)
        entries = [_reviewed(e, reviews.get(fold(e.source), {}), mapping, top) for e in entries]

    if unknown := [entry.source for entry in entries if not entry.candidates]:
        named = ", ".join(unknown[:10]) + (", ..." if len(unknown) > 10 else "")
        logger.warning("No translation for %s words: %s", f"{len(unknown):,}", named)
    entries = [entry for entry in entries if entry.candidates]
    min_confidence = None if min_precision is None else confidence_cutoff(entries, min_precision)
    kept = tuple(entry for entry in entries if passes(entry, min_cosine, min_confidence))
    if entries and not any(map(is_new, kept)) and any(map(is_new, entries)):
        logger.warning("No new entry passes the cut-off; lower it, or give more seeds.")
    elif len(kept) < len(entries):
        logger.info("The cut-off keeps %s of %s entries.", f"{len(kept):,}", f"{len(entries):,}")
    return Dictionary(kept, decided, min_confidence)


def require_cutoff(min_cosine: float | None, min_precision: float | None) -> None:
    """Refuse a cut-off that is out of range, or both at once."""
    if min_cosine is not None and min_precision is not None:
        raise InputError("give --min-cosine or --min-precision, not both.")
    require_range("--min-cosine", min_cosine or 0, -1, 1)
    require_range("--min-precision", min_precision or 0, 0, 1)


def confidence_cutoff(entries: Sequence[Entry], precision: float) -> float:
    """Find the confidence above which `precision` of the new entries are expected to be right."""
    new = [entry for entry in entries if is_new(entry)] or entries
    cutoff = cutoff_for_precision(np.array([e.candidates[0].confidence for e in new]), precision)
    return precision if cutoff is None else cutoff


def passes(entry: Entry, min_cosine: float | None, min_confidence: float | None) -> bool:
    """Say whether an entry's first candidate clears the cut-off."""
    first = entry.candidates[0]
    if first.status == "accepted" or first.cosine is None:
        return True
    if min_cosine is not None:
        return first.cosine >= min_cosine
    return first.confidence >= (min_confidence or 0)


def _by_source(decisions: Decisions) -> dict[str, dict[str, bool]]:
    reviews: dict[str, dict[str, bool]] = defaultdict(dict)
    for (source, target), right in decisions.items():
        reviews[fold(source)][target] = right
    return reviews


def _reviewed(entry: Entry, review: dict[str, bool], mapping: Mapping, top: int) -> Entry:
    found = {fold(candidate.target): candidate for candidate in entry.candidates}
    accepted = []
    for target, right in review.items():
        candidate = found.pop(fold(target), None)
        if right:
            cosine = candidate.cosine if candidate else _cosine(mapping, entry.source, target)
            accepted.append(Candidate(target, cosine, 1.0, "accepted"))
    return replace(entry, candidates=(*accepted, *found.values())[: max(top, len(accepted))])


def _cosine(mapping: Mapping, source: str, target: str) -> float | None:
    left, right = mapping.source.vectors.vector(source), mapping.target.vectors.vector(target)
    if left is None or right is None:
        return None
    project_source, project_target = mapping.projections
    images = project_source(left[None]), project_target(right[None])
    return float(np.vdot(unit_length(images[0]), unit_length(images[1])))
