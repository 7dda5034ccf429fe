"""The pipeline's third stage: make the generators of candidates, and the vectors' mapping."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import Resources
from crossgloss.dictionary.candidates.registry import GENERATORS
from crossgloss.dictionary.candidates.shortlist import SHORTLIST, CandidatePool
from crossgloss.dictionary.compounds import PartTranslator, attested_pairs
from crossgloss.dictionary.entry import Decisions, Pair, by_source, decided, unrejected
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.lemma_vectors import FEWEST_TOKENS, lemma_vectors
from crossgloss.dictionary.lexicon import build_lexicons
from crossgloss.dictionary.mapping.mapping import Mapping, learn_mapping
from crossgloss.dictionary.mapping.options import MappingOptions
from crossgloss.dictionary.mapping.vocabulary import Vocabulary, select_vocabulary
from crossgloss.dictionary.ranker import Ranker
from crossgloss.dictionary.spans import aligned_spans
from crossgloss.dictionary.word_alignment import SURE_LINK
from crossgloss.models.encoder import unload
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

# With fewer seed words that have vectors, the other evidence is asked for more.
_ENOUGH_FOR_A_MAPPING = 1000
_WORDS_SEARCHED_FOR_SEEDS, _MOST_FOUND = 12_000, 5000


def gather_resources(
    inputs: Inputs, vectors: Sequence[Vocabulary | None], headwords: int | None, progress: Progress
) -> Resources:
    """List both languages' words, with the phrases that aligned sentences and compounds suggest."""
    vector_words = [side.words if side else () for side in vectors]
    source, target = build_lexicons(inputs, vector_words, headwords, progress)
    links = inputs.links.get("lemmas")
    spans = aligned_spans(links, inputs.texts[1]) if links else {}
    spans = {pair: count for pair, count in spans.items() if pair[0] in source.ids}
    linked = links.best(1, SURE_LINK) if links else {}
    composed = chain.from_iterable(map(PartTranslator(inputs).composed, source.words))
    phrases = [
        *(best for word in source.words for best in linked.get(word, ()) if " " in best),
        *(phrase for _, phrase in spans),
        *attested_pairs(composed, inputs.texts[1]),
    ]
    return Resources(inputs, source, target.extended(phrases), spans, progress)


def pool_generators(resources: Resources) -> CandidatePool:
    """Make each registered generator that has something to go on."""
    generators = [made for make in GENERATORS.discover().values() if (made := make(resources))]
    return CandidatePool(generators, resources.source, resources.target)


def map_vectors(
    resources: Resources,
    pool: CandidatePool,
    vectors: Sequence[Vocabulary | None],
    options: MappingOptions,
    decisions: Decisions,
    is_unseen: Callable[[str], bool],
    seed: int,
) -> Mapping | None:
    """Map the vectors by the seeds, the accepted pairs and, if those are few, the pool's surest."""
    if not (sides := _with_trained(vectors, resources, options.max_words, seed)):
        return None
    inputs, progress = resources.inputs, resources.progress
    listed = [*unrejected(inputs.seeds, decisions), *decided(decisions, True)]
    usable = {fold(s) for s, t in listed if None not in (sides[0].index(s), sides[1].index(t))}
    if len(usable) < _ENOUGH_FOR_A_MAPPING and (inputs.encoder or inputs.links or inputs.pivots):
        taken = by_source([*listed, *decisions])
        listed += _find_seeds(pool, lambda word: word in taken or is_unseen(word), progress)
    unseen = np.flatnonzero([is_unseen(fold(word)) for word in sides[0].words])
    # Only a translator hands its mapping out, and a draft never does.
    return learn_mapping(
        *sides, listed, options, unseen=unseen, calibrated=not inputs.classes, progress=progress
    )


def _with_trained(
    vectors: Sequence[Vocabulary | None], resources: Resources, limit: int | None, seed: int
) -> tuple[Vocabulary, Vocabulary] | None:
    """Train the vectors that are missing, if both languages can have some, and keep `limit`."""
    inputs, progress = resources.inputs, resources.progress
    sizes = [len(text.tokens) for text, own in zip(inputs.texts, vectors, strict=True) if not own]
    if min(sizes, default=FEWEST_TOKENS) < FEWEST_TOKENS:
        problem = f"vectors need {FEWEST_TOKENS:,} words a language, not {min(sizes):,}"
        if not (inputs.encoder or inputs.links or inputs.pivots):
            raise InputError(f"{problem}; give more text, `parallel` text or an `encoder`.")
        logger.info("The other evidence decides: %s.", problem)
        return None
    if sizes and inputs.encoder:
        # All at once, so that the model and the training are never in memory together.
        asked = [*resources.source.words, *map(fold, inputs.words), *by_source(inputs.seeds)]
        inputs.encoder(list(map(inputs.texts[0].spelt, asked)), progress)
        unload()
    source, target = (
        own or select_vocabulary(lemma_vectors(text, seed, progress), None, side, progress)
        for own, text, side in zip(vectors, inputs.texts, ("source", "target"), strict=True)
    )
    return replace(source, rows=source.rows[:limit]), replace(target, rows=target.rows[:limit])


def _find_seeds(
    pool: CandidatePool, is_barred: Callable[[str], bool], progress: Progress
) -> list[Pair]:
    """Take the surest translations of the frequent words, with each target used only once."""
    words = [w for w in pool.source.words[:_WORDS_SEARCHED_FOR_SEEDS] if not is_barred(w)]
    ranker, best = Ranker(), list[tuple[float, int]]()
    for shortlist in pool.shortlists(words, SHORTLIST, progress):
        confidences = ranker(shortlist)
        for row, at in enumerate(confidences.argmax(axis=1).tolist()):
            best.append((confidences[row, at], shortlist.candidates[row, at]))
    found: dict[int, str] = {}
    # Relative, since the shipped ranker may be too modest about a language unlike those it knows.
    least = np.quantile([confidence for confidence, _ in best] or [0], 0.95) / 2
    for (confidence, index), word in sorted(zip(best, words, strict=True), reverse=True):
        if confidence > least and len(found) < _MOST_FOUND:
            found.setdefault(index, word)
    logger.info("Found %s seed pairs for the mapping in the other evidence.", f"{len(found):,}")
    return [(word, pool.target.words[index]) for index, word in found.items()]
