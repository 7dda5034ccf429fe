"""From texts to a stored draft of a dictionary."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from crossgloss.batch.rows import paths_among
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.core.results import Result
from crossgloss.dictionary.articles import Article, PartOfSpeech
from crossgloss.dictionary.building import warn_if_poor, warn_of_untranslated
from crossgloss.dictionary.formats.pairs import (
    Pair,
    Pairs,
    as_pairs,
    as_words,
    read_pairs,
    read_parts_of_speech,
)
from crossgloss.dictionary.texts import paths_of, require_language
from crossgloss.dictionary.translator import Translator
from crossgloss.files.opening import PACKED_SUFFIXES, FilePath, require_file
from crossgloss.files.output import claiming
from crossgloss.models.encoder import EncoderSource
from crossgloss.review.draft_options import DEFAULT_ENCODER, DraftOptions
from crossgloss.review.learning import FEWEST_TARGETS, learn
from crossgloss.review.store import require_draft_output, write_draft
from crossgloss.review.writing import CANDIDATES
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import VectorSource

logger = logging.getLogger(__name__)

# On one core, from the runs in docs/performance.md.
_SECONDS_PER_MEGABYTE = 3.5
_SECONDS_PER_ENCODING = 0.005
_BYTES_PER_PACKED_BYTE = 3.5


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
    resume: bool = False,
    progress: Progress = no_progress,
) -> DraftSummary:
    """Draft a dictionary of lemmas and phrases from whatever there is.

    Vectors and encodings are cached, so a stopped run goes on when it is repeated.

    Args:
        output: The draft, one SQLite file. If it exists, every decision in it is kept.
        progress: Called with a `Step` as the work goes on.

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
    texts = [*paths_of(source), *paths_of(target), *paths_of(parallel)]
    dictionaries = paths_among(*given_seeds, *(each for two in pivots for each in two))
    inputs = [*texts, *dictionaries, *paths_among(source_vectors, target_vectors, words, offensive)]
    for path in inputs:
        if not Path(path).is_dir():
            require_file(path)
    require_draft_output(output, inputs, languages=(first, second))
    _require_evidence(options)
    require_language(paths_of(source), first, encoding)
    require_language(paths_of(target), second, encoding)
    pairs, tagged = _read_seeds(given_seeds, options)
    own_offensive = as_words(offensive, encoding)
    wanted = None if words is None else as_words(options.words, encoding, first)
    _tell_the_plan(options, texts, len(wanted) if wanted else max_words)
    with claiming(output):
        writer, headwords = learn(options, pairs, tagged, wanted, progress)
        ranked = writer.translator.described(headwords, CANDIDATES, progress)
        written = [found for item in ranked if (found := writer(*item))]
        summary = _summary([article for article, _ in written], writer.translator, headwords)
        write_draft(
            output,
            [article for article, _ in written],
            languages=(first, second),
            about={"inputs": [Path(path).name for path in inputs], **summary.to_dict()},
            features={article.source: features for article, features in written},
            offensive=own_offensive,
        )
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


def _read_seeds(
    given: Sequence[FilePath | Pair], options: DraftOptions
) -> tuple[list[Pair], dict[Pair, PartOfSpeech]]:
    """Read the seeds, and the parts of speech that they and the source's pivots give."""
    first, second = options.languages or ()
    pairs = as_pairs(
        [pair for pair in given if not isinstance(pair, str | PathLike)], (first, second)
    )
    tagged: dict[Pair, PartOfSpeech] = {}
    for path in paths_among(*(left for left, _ in options.pivots)):
        tagged |= read_parts_of_speech(path, encoding=options.encoding, languages=(first, None))
    for path in paths_among(*given):
        pairs += read_pairs(path, encoding=options.encoding, languages=(first, second))
        tagged |= read_parts_of_speech(path, encoding=options.encoding, languages=(first, second))
    return list(dict.fromkeys(pairs)), tagged


def _tell_the_plan(options: DraftOptions, texts: Sequence[FilePath], headwords: int) -> None:
    files = [
        file for path in map(Path, texts) for file in (path, *path.rglob("*")) if file.is_file()
    ]
    megabytes = 1e-6 * sum(
        file.stat().st_size * (_BYTES_PER_PACKED_BYTE if file.suffix in PACKED_SUFFIXES else 1)
        for file in files
    )
    steps = [f"read about {max(megabytes, 0.1):,.1f} MB of text", "find lemmas and phrases"]
    seconds = 20 + _SECONDS_PER_MEGABYTE * megabytes
    if megabytes > 2 and (options.source_vectors is None or options.target_vectors is None):
        steps.append("train word vectors")
    if options.parallel:
        steps.append("align the parallel text")
    if options.has_encoder:
        steps.append(
            f"encode the words with {getattr(options.encoder, '__name__', options.encoder)}"
        )
        has_many = megabytes > 2 or options.target_vectors is not None
        seconds += _SECONDS_PER_ENCODING * (headwords + FEWEST_TARGETS) * (1 if has_many else 0.1)
    plan = ", ".join([*steps, "rank the translations and choose examples"])
    minutes = max(round(seconds / 60), 1)
    logger.info("This will %s: about %d min on one core, less what is cached.", plan, minutes)


def _summary(
    articles: Sequence[Article], translator: Translator, headwords: Sequence[str]
) -> DraftSummary:
    if not articles:
        raise InputError("no word could be translated; give more `parallel` text or an `encoder`.")
    found = {fold(article.source) for article in articles}
    warn_of_untranslated([word for word in headwords if fold(word) not in found])
    new = [each.candidates[0].confidence for each in articles if not each.candidates[0].known]
    expected = sum(new) / len(new) if new else None
    warn_if_poor(expected, translator)
    with_examples = sum(bool(article.examples) for article in articles)
    learnt = translator.ranker.is_learnt
    return DraftSummary(
        len(articles),
        len(articles) - len(new),
        with_examples,
        expected,
        learnt,
        translator.evidence,
    )
