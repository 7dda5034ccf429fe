"""Rank the translations of every word, as `dictionary build` does."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.core.results import Result
from crossgloss.dictionary.cutoffs import entry_cutoff, expected_precision, passes
from crossgloss.dictionary.entry import Decisions, Entry, by_source, decided
from crossgloss.dictionary.formats.base import Edition
from crossgloss.dictionary.formats.decisions import as_decisions
from crossgloss.dictionary.formats.pairs import as_words
from crossgloss.dictionary.formats.writing import write_edition
from crossgloss.dictionary.known import KnownPairs
from crossgloss.dictionary.mapping.lemma_pooling import find_headwords, translate_lemmas
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.dictionary.mapping.options import MAX_TOP, TopOptions
from crossgloss.dictionary.offensive.labels import Labeller
from crossgloss.dictionary.options import CutoffOptions
from crossgloss.dictionary.pipeline import Translator
from crossgloss.files.opening import FilePath
from crossgloss.text.hunspell import Speller
from crossgloss.text.language_id import Identification
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

_POOR_PRECISION = 0.25
_FEW_SEEDS = 1000


@dataclass(frozen=True)
class Dictionary(Result):
    """Entries, with the reviewer's decisions so far and the cut-off that `min_precision` chose.

    `languages` holds the two tags, or `und` for a language that was not named.
    """

    entries: tuple[Entry, ...]
    decisions: Decisions
    min_confidence: float | None = None
    languages: tuple[str, str] = ("und", "und")

    def to_dict(self) -> dict[str, Any]:
        """Convert to JSON values."""
        entries = [entry.to_dict() for entry in self.entries]
        return {"expected_precision": self.expected_precision, "entries": entries}

    @property
    def expected_precision(self) -> float | None:
        """The mean confidence of the first candidates, over entries that are new."""
        return expected_precision(self.entries)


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
    review = as_decisions(decisions)
    known = KnownPairs(mapping.known, review, mapping.cosine)
    listed = None if words is None else [*dict.fromkeys(as_words(words))]

    # Rejected candidates make room for others.
    depth = min(MAX_TOP, top + max(map(len, known.rejected.values()), default=0))
    if lemmas and isinstance(mapping, Mapping):
        entries = translate_lemmas(mapping, listed, Speller(lemmas), depth, progress)
    else:
        asked = mapping.headwords if listed is None else listed
        if lemmas and isinstance(mapping, Translator):
            stems = find_headwords(asked, Speller(lemmas), mapping.pool.source.ids.get, progress)
            asked = list(dict.fromkeys(stems.values()))
        entries = mapping.translate(asked, top=depth, progress=progress)
    if listed is None:
        present = {fold(entry.source) for entry in entries}
        sure = [*mapping.known, *decided(review, True)]
        absent = {fold(source): source for source, _ in sure if fold(source) not in present}
        entries += mapping.translate(absent.values(), top=depth)
    entries = [known.applied(entry, top) for entry in entries]
    entries = _without_offensive_guesses(entries, as_words(offensive))
    warn_of_untranslated([entry.source for entry in entries if not entry.candidates])
    entries = [entry for entry in entries if entry.candidates]
    min_confidence = None if min_precision is None else entry_cutoff(entries, min_precision)
    kept = tuple(entry for entry in entries if passes(entry, min_cosine, min_confidence))
    if any(entry.is_new for entry in entries) and not any(entry.is_new for entry in kept):
        logger.warning("No new entry passes the cut-off; lower it, or give more seeds.")
    elif len(kept) < len(entries):
        logger.info("The cut-off keeps %s of %s entries.", f"{len(kept):,}", f"{len(entries):,}")
    warn_if_poor(expected_precision(entries), mapping)
    if isinstance(mapping, Mapping):
        return Dictionary(kept, review, min_confidence)
    source, target = (
        s.lemmatize.language or "und" for s in (mapping.pool.source, mapping.pool.target)
    )
    return Dictionary(kept, review, min_confidence, (source, target))


def write_dictionary(dictionary: Dictionary, path: FilePath) -> None:
    """Write `.tsv` or `.jsonl` for programs, `.xlsx` or `.html` to review in, or any export."""
    name, review = Path(path).stem, dictionary.decisions
    write_edition(Edition(name, dictionary.languages, dictionary.entries, review), path)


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
    seed_words = len(by_source(mapping.known))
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


def _without_offensive_guesses(entries: list[Entry], own: Sequence[str]) -> list[Entry]:
    """Leave out offensive guesses. The words tell their languages, since vectors name none."""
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
