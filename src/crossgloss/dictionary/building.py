"""Draft a dictionary with a mapping."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.decisions import Decisions, as_decisions
from crossgloss.dictionary.entries import Candidate, Dictionary, Entry, Status, is_new
from crossgloss.dictionary.formats.pairs import as_words
from crossgloss.dictionary.mapping.confidence import cutoff_for_precision
from crossgloss.dictionary.mapping.lemma_pooling import find_headwords, translate_lemmas
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.dictionary.offensive.labels import Labeller
from crossgloss.dictionary.options import MAX_TOP, CutoffOptions, TopOptions
from crossgloss.dictionary.translator import Translator
from crossgloss.files.opening import FilePath
from crossgloss.text.hunspell import Speller
from crossgloss.text.language_id import Identification
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

_POOR_PRECISION = 0.25
_FEW_SEEDS = 1000


@takes(TopOptions, CutoffOptions)
def build_dictionary(
    mapping: Mapping | Translator,
    *,
    top: int = 5,
    min_cosine: float | None = None,
    min_precision: float | None = None,
    words: FilePath | Iterable[str] | None = None,
    lemmas: str | None = None,
    decisions: Decisions | FilePath | None = None,
    offensive: FilePath | Iterable[str] | None = None,
    progress: Progress = no_progress,
) -> Dictionary:
    """Translate every source word. Seed pairs and accepted ones come first, and pass any cut-off.

    Args:
        mapping: A `Mapping`, or a `Translator` with more evidence.
        words: Translate only these, given as a file or a list.
        lemmas: The Hunspell dictionary whose stems become the headwords.
        decisions: A review. The pairs that it rejects are left out.
        offensive: Further offensive words. No guess with one is listed until a review accepts it.
        progress: Called with a `Step` as the work goes on.

    Returns:
        The entries. A cut-off keeps or drops a whole entry by its first candidate.

    Example:
        ```python
        dictionary = crossgloss.build_dictionary(mapping, min_precision=0.8)
        crossgloss.write_dictionary(dictionary, "hu-en.xlsx")
        ```
    """
    TopOptions(top=top)
    CutoffOptions.among(locals())
    decided = as_decisions(decisions)
    reviews = _by_source(decided)
    listed = None if words is None else [*dict.fromkeys(as_words(words))]

    # Rejected candidates make room for others.
    depth = min(MAX_TOP, top + max(map(len, reviews.values()), default=0))
    if lemmas and isinstance(mapping, Mapping):
        entries = translate_lemmas(mapping, listed, Speller(lemmas), depth, progress)
    else:
        asked = mapping.headwords if listed is None else listed
        if lemmas and isinstance(mapping, Translator):
            stems = find_headwords(
                asked, Speller(lemmas), mapping.pool.sources.numbers.get, progress
            )
            asked = list(dict.fromkeys(stems.values()))
        entries = mapping.translate(asked, top=depth, progress=progress)
    known = _by_source(dict.fromkeys(mapping.known, True))
    if listed is None:
        present = {fold(entry.source) for entry in entries}
        sure = [*mapping.known, *(pair for pair, right in decided.items() if right)]
        absent = {fold(source): source for source, _ in sure if fold(source) not in present}
        entries += mapping.translate(absent.values(), top=depth)
    entries = [
        _with_the_known(
            e, known.get(fold(e.source), {}), reviews.get(fold(e.source), {}), mapping, top
        )
        for e in entries
    ]

    entries = _without_offensive_guesses(entries, as_words(offensive))
    warn_of_untranslated([entry.source for entry in entries if not entry.candidates])
    entries = [entry for entry in entries if entry.candidates]
    min_confidence = None if min_precision is None else confidence_cutoff(entries, min_precision)
    kept = tuple(entry for entry in entries if passes(entry, min_cosine, min_confidence))
    if entries and not any(map(is_new, kept)) and any(map(is_new, entries)):
        logger.warning("No new entry passes the cut-off; lower it, or give more seeds.")
    elif len(kept) < len(entries):
        logger.info("The cut-off keeps %s of %s entries.", f"{len(kept):,}", f"{len(entries):,}")
    dictionary = Dictionary(kept, decided, min_confidence)
    warn_if_poor(Dictionary(tuple(entries), decided).expected_precision, mapping)
    return dictionary


def warn_of_untranslated(words: Sequence[str]) -> None:
    """Say how many words got no translation, if any, and name the first ten."""
    if words:
        named = ", ".join(words[:10]) + (", ..." if len(words) > 10 else "")
        logger.warning("No translation for %s of the words: %s", f"{len(words):,}", named)


def warn_if_poor(expected: float | None, mapping: Mapping | Translator) -> None:
    """Say when few new entries will be right, with the likeliest cause and its remedy."""
    if expected is None or expected >= _POOR_PRECISION:
        return
    kinds = mapping.evidence if isinstance(mapping, Translator) else ("vectors",)
    seed_words = len({fold(source) for source, _ in mapping.known})
    if "encoder" not in kinds and "parallel" not in kinds:
        cause = "the vectors are from too little text, or from texts on unlike subjects"
        cause = f"{seed_words:,} seed words are too few" if seed_words < _FEW_SEEDS else cause
        remedy = "add `encoder='sentence-transformers/LaBSE'`, or `parallel` text"
    else:
        cause = "the evidence says little about the rarer words"
        more = "`parallel` text" if "encoder" in kinds else "an `encoder`"
        remedy = f"add {more} or `pivots`, or keep the surest with `min_precision`"
    message = "Only about %.0f%% of all new entries will be right, probably because %s; %s."
    logger.warning(message, 100 * expected, cause, remedy)


def confidence_cutoff(entries: Sequence[Entry], precision: float) -> float:
    """Find the confidence above which `precision` of the new entries are expected to be right."""
    new = [entry for entry in entries if is_new(entry)] or entries
    cutoff = cutoff_for_precision(np.array([e.candidates[0].confidence for e in new]), precision)
    return precision if cutoff is None else cutoff


def passes(entry: Entry, min_cosine: float | None, min_confidence: float | None) -> bool:
    """Say whether an entry's first candidate clears the cut-off."""
    first = entry.candidates[0]
    if first.status:
        return True
    if min_cosine is not None:
        return first.cosine is not None and first.cosine >= min_cosine
    return first.confidence >= (min_confidence or 0)


def _without_offensive_guesses(entries: list[Entry], own: Sequence[str]) -> list[Entry]:
    """Vectors do not name their languages, so the words are asked."""
    sides = [e.source for e in entries], [c.target for e in entries for c in e.candidates]
    label = Labeller.of([Identification(words).language for words in sides], own)
    kept, withheld = [], 0
    for entry in entries:
        is_clean = entry.source not in label.source
        left = [
            c for c in entry.candidates if c.status or (is_clean and c.target not in label.target)
        ]
        withheld += len(entry.candidates) - len(left)
        if left or not entry.candidates:
            kept.append(replace(entry, candidates=tuple(left)))
    if withheld:
        logger.info("Withheld guesses with an offensive word: %s.", f"{withheld:,}")
    return kept


def _by_source(decisions: Decisions) -> dict[str, dict[str, bool]]:
    reviews: dict[str, dict[str, bool]] = defaultdict(dict)
    for (source, target), right in decisions.items():
        reviews[fold(source)][target] = right
    return reviews


def _with_the_known(
    entry: Entry,
    known: dict[str, bool],
    review: dict[str, bool],
    mapping: Mapping | Translator,
    top: int,
) -> Entry:
    """Put accepted pairs first and seed pairs next, however many, and take rejected ones out."""
    if not known and not review:
        return (
            replace(entry, candidates=entry.candidates[:top]) if entry.candidates[top:] else entry
        )
    found = {fold(candidate.target): candidate for candidate in entry.candidates}
    first, settled = [], set()
    groups: list[tuple[dict[str, bool], Status]] = [(review, "accepted"), (known, "seed")]
    for pairs, status in groups:
        for target, right in pairs.items():
            candidate = found.pop(fold(target), None)
            if right and fold(target) not in settled:
                cosine = candidate.cosine if candidate else mapping.cosine(entry.source, target)
                backers = candidate.evidence if candidate else ()
                first.append(Candidate(target, cosine, 1.0, status, backers))
            settled.add(fold(target))
    candidates = (*first, *found.values())[: max(top, len(first))]
    return replace(entry, candidates=candidates, seed=entry.seed or bool(known))
