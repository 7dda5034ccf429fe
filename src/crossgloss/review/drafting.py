"""From texts to a stored draft of a dictionary."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path

from crossgloss.batch.rows import paths_among
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.core.results import Result
from crossgloss.dictionary.building import warn_if_poor, warn_of_untranslated
from crossgloss.dictionary.cutoffs import expected_precision
from crossgloss.dictionary.describing import EntryDescriber
from crossgloss.dictionary.entry import Entry, Pair, by_source
from crossgloss.dictionary.formats.pairs import Pairs, TaggedPairs, as_pairs, as_words
from crossgloss.dictionary.inputs import read_inputs
from crossgloss.dictionary.lexicon import first_spellings
from crossgloss.dictionary.mapping.options import MappingOptions
from crossgloss.dictionary.mapping.vocabulary import Vocabulary, select_vocabulary
from crossgloss.dictionary.pipeline import Translator, learn_translator, rank_candidates
from crossgloss.dictionary.texts import paths_of, require_language
from crossgloss.files.opening import FilePath, require_file
from crossgloss.files.output import claiming
from crossgloss.models.encoder import EncoderSource
from crossgloss.review.options import DEFAULT_ENCODER, DraftOptions
from crossgloss.review.relearning import TooFewDecisionsError, relearn
from crossgloss.review.store import read_review, require_draft_output, write_draft
from crossgloss.text.language_id import STREAM_SAMPLE, Identification
from crossgloss.vectors.vectors import VectorSource, as_vectors

_CANDIDATES = 5
_VECTORS_USED, _VECTORS_MAPPED = 80_000, 50_000


@dataclass(frozen=True)
class DraftSummary(Result):
    """What a draft holds.

    Attributes:
        entries: All that this run wrote.
        known: Those with a seed pair.
        with_examples: Those with at least one example.
        expected_precision: The share of the new entries whose first candidate should be right.
        is_measured: Whether that rests on held-out seeds, and is not just an estimate.
        evidence: The kinds of evidence that were used.
    """

    entries: int
    known: int
    with_examples: int
    expected_precision: float | None
    is_measured: bool
    evidence: tuple[str, ...]


@takes(DraftOptions)
def draft_dictionary(
    output: FilePath,
    *,
    languages: Sequence[str] | None = None,
    source: FilePath | Sequence[FilePath] = (),
    target: FilePath | Sequence[FilePath] = (),
    source_vectors: VectorSource | None = None,
    target_vectors: VectorSource | None = None,
    seeds: FilePath | Iterable[FilePath | Pair] = (),
    parallel: Sequence[FilePath] = (),
    pivots: Sequence[tuple[Pairs, Pairs]] = (),
    encoder: EncoderSource = DEFAULT_ENCODER,
    words: FilePath | Iterable[str] | None = None,
    max_words: int = 20_000,
    offensive: FilePath | Iterable[str] | None = None,
    device: str = "cpu",
    cluster: str | None = None,
    seed: int = 0,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> DraftSummary:
    """Draft a dictionary of lemmas and phrases from whatever there is.

    Vectors and encodings are cached, so a stopped run goes on when it is repeated.

    Args:
        output: The draft, one SQLite file. If it exists, every decision in it is kept, and
            the run learns from them.

    Returns:
        How many entries there are, and how many should be right.

    Example:
        ```python
        crossgloss.draft_dictionary(
            "hu-en.draft", languages=("hu", "en"), source="hu.txt", parallel=["tatoeba.tsv"]
        )
        ```
    """
    options = DraftOptions.among(locals())
    first, second = options.languages or ()
    given_seeds = [seeds] if isinstance(seeds, str | PathLike) else list(seeds)
    corpora = paths_of(source), paths_of(target)
    dictionaries = paths_among(*given_seeds, *chain.from_iterable(pivots))
    others = paths_among(source_vectors, target_vectors, words, offensive)
    files = [*corpora[0], *corpora[1], *paths_of(parallel), *dictionaries, *others]
    for path in files:
        if not Path(path).is_dir():
            require_file(path)
    require_draft_output(output, files, languages=(first, second))
    _require_evidence(options)
    require_language(corpora[0], first, encoding)
    require_language(corpora[1], second, encoding)
    pairs, own_offensive = _read_seeds(given_seeds, options), as_words(offensive, encoding)
    wanted = as_words(options.words, encoding, first)
    vectors = [
        _given_vectors(source_vectors, first, "source", progress),
        _given_vectors(target_vectors, second, "target", progress),
    ]
    with claiming(output):
        inputs = read_inputs(
            options, pairs, encoding, progress, corpora=corpora, words=wanted, is_draft=True
        )
        review = read_review(output)
        translator = learn_translator(
            inputs,
            vectors,
            MappingOptions(max_words=_VECTORS_MAPPED),
            progress,
            headwords=max_words,
            decisions=review.decisions,
            examined=review.examined,
            seed=seed,
        )
        if words is None:
            wanted = [*(word for word, _ in pairs), *translator.headwords[:max_words]]
        headwords, describe = first_spellings(wanted), EntryDescriber(inputs, pairs, translator)
        # A reviewed word is a seed now, which would flatter its own candidates.
        reviewed = by_source(review.decisions)
        groups = (
            [w for w in headwords if w not in reviewed],
            [w for w in headwords if w in reviewed],
        )
        described = [
            describe(entry, features, headwords[entry.source])
            for held_out, group in zip((False, True), groups, strict=True)
            for entry, features in rank_candidates(
                translator, group, _CANDIDATES, progress, held_out=held_out
            )
        ]
        warn_of_untranslated([entry.source for entry, _ in described if not entry.candidates])
        entries = [entry for entry, _ in described if entry.candidates]
        summary = _summary(entries, translator)
        write_draft(
            output,
            entries,
            languages=(first, second),
            about={"inputs": [Path(path).name for path in files], **summary.to_dict()},
            features={entry.source: features for entry, features in described},
            offensive=own_offensive,
        )
        if review.was_relearnt:
            # The decisions that it learnt from may have been undone since.
            with suppress(TooFewDecisionsError):
                relearn(output)
    return summary


def _require_evidence(options: DraftOptions) -> None:
    is_bilingual = options.parallel or options.pivots
    has_source = options.source or options.source_vectors is not None
    has_target = options.target or options.target_vectors is not None
    if not (is_bilingual or has_source or options.words is not None):
        raise InputError("there are no headwords; give `source` text, `parallel` text or `words`.")
    if not (is_bilingual or has_target):
        raise InputError("there are no translations to choose from; give `target` or `parallel`.")
    if not (is_bilingual or options.has_encoder or (options.seeds and has_source)):
        raise InputError("nothing joins the languages; give `seeds`, `parallel` or an `encoder`.")


def _read_seeds(given: Sequence[FilePath | Pair], options: DraftOptions) -> TaggedPairs:
    typed = [pair for pair in given if not isinstance(pair, str | PathLike)]
    pairs = as_pairs(typed, options.languages)
    for path in paths_among(*given):
        read = as_pairs(path, options.languages, options.encoding)
        pairs |= {pair: tag or pairs.get(pair) for pair, tag in read.items()}
    return pairs


def _given_vectors(
    given: VectorSource | None, language: str, side: str, progress: Progress
) -> Vocabulary | None:
    if given is None:
        return None
    vectors = as_vectors(given, max_words=_VECTORS_USED)
    Identification(vectors.words[:STREAM_SAMPLE]).require(language, "the vectors' vocabulary", None)
    return select_vocabulary(vectors, None, side, progress)


def _summary(entries: Sequence[Entry], translator: Translator) -> DraftSummary:
    if not entries:
        raise InputError("no word could be translated; give more `parallel` text or an `encoder`.")
    warn_if_poor(expected := expected_precision(entries), translator)
    return DraftSummary(
        entries=len(entries),
        known=sum(not entry.is_new for entry in entries),
        with_examples=sum(bool(entry.examples) for entry in entries),
        expected_precision=expected,
        is_measured=translator.ranker.trees is not None,
        evidence=translator.evidence,
    )
