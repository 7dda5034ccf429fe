"""From texts to a stored draft of a dictionary."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Annotated

from crossgloss.batch.rows import paths_among
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.core.results import OMIT_EMPTY, Result
from crossgloss.dictionary import llm_evidence
from crossgloss.dictionary.building import warn_if_poor, warn_of_untranslated
from crossgloss.dictionary.concordance import Concordancer
from crossgloss.dictionary.cutoffs import expected_precision
from crossgloss.dictionary.describing import EntryDescriber, numbered_homographs
from crossgloss.dictionary.entry import Entry, Pair, by_source
from crossgloss.dictionary.formats.pairs import Pairs, TaggedPairs, as_pairs, as_words
from crossgloss.dictionary.inputs import Material, open_bilingual, parallel_files
from crossgloss.dictionary.kept_analysis import DraftSources, analyse
from crossgloss.dictionary.lexicon import first_spellings
from crossgloss.dictionary.mapping.options import MappingOptions
from crossgloss.dictionary.mapping.vocabulary import Vocabulary, select_vocabulary
from crossgloss.dictionary.morphology.annotations import read_annotations
from crossgloss.dictionary.pipeline import Translator, learn_translator, rank_candidates
from crossgloss.dictionary.seed_lemmas import by_homograph
from crossgloss.dictionary.texts import paths_of, require_language
from crossgloss.files.opening import FilePath, require_file
from crossgloss.files.output import claiming
from crossgloss.models.encoder import EncoderSource
from crossgloss.models.llm import Llm
from crossgloss.review.entry_tables import name_of
from crossgloss.review.options import DEFAULT_ENCODER, DraftOptions
from crossgloss.review.relearning import TooFewDecisionsError, relearn
from crossgloss.review.store import read_review, require_draft_output, write_draft
from crossgloss.text.language_id import STREAM_SAMPLE, Identification
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import VectorSource, as_vectors

logger = logging.getLogger(__name__)

_CANDIDATES = 5
_VECTORS_USED = 80_000
# The ranker searches by its own CSLS. These only choose among the mappings.
_MAPPING = MappingOptions(max_words=50_000, retrieval="cosine", frequency_prior=0.01)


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
        llm: How many headwords an LLM was `asked` about, and left `unanswered`.
    """

    entries: int
    known: int
    with_examples: int
    expected_precision: float | None
    is_measured: bool
    evidence: tuple[str, ...]
    llm: Annotated[dict[str, int] | None, OMIT_EMPTY] = None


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
    llm: str | None = None,
    llm_url: str | None = None,
    source_treebank: FilePath | Sequence[FilePath] = (),
    target_treebank: FilePath | Sequence[FilePath] = (),
    lemma_table: FilePath | None = None,
    pretokenized: bool = False,
    examples_from: FilePath | Sequence[FilePath] = (),
    no_names: bool = False,
    words: FilePath | Iterable[str] | None = None,
    max_words: int = 22_000,
    offensive: FilePath | Iterable[str] | None = None,
    device: str = "cpu",
    cluster: str | None = None,
    seed: int = 0,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> DraftSummary:
    """Draft a dictionary of lemmas and phrases from whatever there is.

    The analysed texts, the vectors and the encodings are cached, so a stopped run goes on when it
    is repeated, and a rerun after a review only ranks again.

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
    judge, asked = Llm.named(options.llm, options.llm_url), None
    given_seeds = [seeds] if isinstance(seeds, str | PathLike) else list(seeds)
    corpora = paths_of(source), paths_of(target)
    treebanks = paths_of(source_treebank), paths_of(target_treebank)
    dictionaries = paths_among(*given_seeds, *chain.from_iterable(pivots))
    others = paths_among(source_vectors, target_vectors, lemma_table, words, offensive)
    files = [*chain(*corpora, paths_of(parallel), *treebanks), *dictionaries, *others]
    for path in files:
        if not Path(path).is_dir():
            require_file(path)
    require_draft_output(output, files, languages=(first, second))
    _require_evidence(options)
    preferred = _preferred(paths_of(examples_from), [*corpora[0], *parallel_files(parallel)])
    require_language(corpora[0], first, encoding)
    require_language(corpora[1], second, encoding)
    pairs, own_offensive = _read_seeds(given_seeds, options), as_words(offensive, encoding)
    wanted = as_words(options.words, encoding, first)
    annotations = (
        read_annotations(treebanks[0], lemma_table, first, encoding),
        read_annotations(treebanks[1], None, second, encoding),
    )
    vectors = [
        _given_vectors(source_vectors, first, "source", progress),
        _given_vectors(target_vectors, second, "target", progress),
    ]
    own = [side.vectors if side else None for side in vectors]
    materials = (
        Material(corpora[0], annotations[0], own[0], wanted),
        Material(corpora[1], annotations[1], own[1]),
    )
    with claiming(output):
        bilingual = open_bilingual(options, encoding)
        sources = DraftSources(
            bilingual, pairs, materials, vectors, max_words, encoding, pretokenized
        )
        resources = analyse(sources, progress)
        inputs = resources.inputs
        review, classes = read_review(output), inputs.classes
        assert classes is not None
        decisions = by_homograph(classes, review.decisions)
        translator = learn_translator(
            resources,
            vectors,
            _MAPPING,
            decisions=decisions,
            examined=by_homograph(classes, review.examined),
            seed=seed,
        )
        if words is None:
            wanted = [*(word for word, _ in inputs.seeds), *translator.headwords[:max_words]]
        else:
            wanted = [each for w in wanted for each in classes.homographs.get(fold(w), [w])]
        headwords = first_spellings(wanted)
        describe = EntryDescriber(
            inputs, translator.pool, classes.source.likeliest([*headwords]), preferred
        )
        # A reviewed word is a seed now, which would flatter its own candidates.
        reviewed = by_source(decisions)
        ranked = [
            each
            for held_out in (False, True)
            for each in rank_candidates(
                translator,
                [word for word in headwords if (word in reviewed) == held_out],
                _CANDIDATES,
                progress,
                held_out=held_out,
            )
        ]
        if judge:
            ranked, asked = llm_evidence.with_llm_evidence(
                ranked, judge, translator, (first, second), describe.sketch, progress
            )
        described = [(*describe(e, rows, headwords[e.source]), e.source) for e, rows in ranked]
        described = [each for each in described if not (no_names and each[0].name)]
        warn_of_untranslated([entry.source for entry, *_ in described if not entry.candidates])
        described = [each for each in described if each[0].candidates]
        entries = numbered_homographs([entry for entry, *_ in described])
        named, lines = (
            dict(zip(map(name_of, entries), described, strict=True)),
            Concordancer(inputs),
        )
        summary = _summary(entries, translator, asked)
        write_draft(
            output,
            entries,
            languages=(first, second),
            about={"inputs": [Path(path).name for path in files], **summary.to_dict()},
            features={name: rows for name, (_, rows, _) in named.items()},
            concordances={name: lines(lemma) for name, (*_, lemma) in named.items()},
            analysis=sources.key,
            offensive=own_offensive,
        )
        if review.was_relearnt:
            # The decisions that it learnt from may have been undone since.
            with suppress(TooFewDecisionsError):
                relearn(output)
    if judge:
        judge.require_accepted(f"{output} has been written without its answers.")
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


def _preferred(wanted: Sequence[FilePath], texts: Sequence[FilePath]) -> set[str]:
    """Find the texts to quote first, however their paths are written."""
    given = {Path(path).resolve(): str(path) for path in texts}
    for path in wanted:
        if Path(path).resolve() not in given:
            raise InputError(
                "give this file as `source` or `parallel` too, to quote from it.", path
            )
    return {given[Path(path).resolve()] for path in wanted}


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


def _summary(
    entries: Sequence[Entry], translator: Translator, asked: dict[str, int] | None
) -> DraftSummary:
    if not entries:
        raise InputError("no word could be translated; give more `parallel` text or an `encoder`.")
    warn_if_poor(expected := expected_precision(entries), translator)
    if not any(entry.pos and not entry.name for entry in entries):
        logger.info("No input tells the parts of speech; `source_treebank` or tagged `seeds` do.")
    has_llm = asked is not None and asked["asked"] > asked["unanswered"]
    return DraftSummary(
        entries=len(entries),
        known=sum(not entry.is_new for entry in entries),
        with_examples=sum(bool(entry.examples) for entry in entries),
        expected_precision=expected,
        is_measured=translator.ranker.is_measured,
        evidence=translator.evidence + (llm_evidence.EVIDENCE,) * has_llm,
        llm=asked,
    )
