"""Find seeds where there are few, and hold seeds out so that the ranker can learn from them."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.dictionary.candidates.base import NONE, Inventory
from crossgloss.dictionary.candidates.mapped import MappedVectors
from crossgloss.dictionary.candidates.shortlist import SHORTLIST, Pool, Shortlist
from crossgloss.dictionary.formats.pairs import Pair, fold_pair
from crossgloss.dictionary.ranking.ranker import FEWEST_WORDS, Ranker
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

_FOLDS = 5
_MOST_WORDS = 6000
_WORDS_SEARCHED_FOR_SEEDS = 12_000
_MOST_FOUND = 5000
# The precision at 1 from which mapped vectors deserve their full weight in the estimate.
_SOUND_PRECISION = 0.35


def learn_ranker(pool: Pool, pairs: Sequence[Pair], progress: Progress) -> Ranker:
    """Describe each fold's words with evidence that has not seen them, and learn from all."""
    gold = defaultdict(set)
    for source, target in map(fold_pair, pairs):
        gold[source].add(target)
    if len(gold) < FEWEST_WORDS:
        logger.warning(
            "With %d seed words there is nothing to learn from, so the confidence is only an "
            "estimate; give %d or more as `seeds` to have it measured.",
            len(gold),
            FEWEST_WORDS,
        )
        return Ranker()
    words = sorted(gold, key=lambda word: pool.sources.numbers.get(word, len(pool.sources.words)))
    words = words[:: -(-len(words) // _MOST_WORDS)]
    lists, right = [], []
    for number in range(_FOLDS):
        progress(Step("Learning to rank", number, _FOLDS, "folds"))
        held = words[number::_FOLDS]
        blind = replace(pool, evidence=[kind.without(held) for kind in pool.evidence])
        asked = iter(held)
        for shortlist in blind.shortlists(held, SHORTLIST, no_progress):
            rows = [(row, pool.targets.places(gold[next(asked)])) for row in shortlist.candidates]
            lists.append(shortlist)
            right.append(np.array([np.isin(row, wanted) & (row != NONE) for row, wanted in rows]))
    candidates = np.vstack([each.candidates for each in lists])
    values = np.vstack([each.values for each in lists])
    return Ranker.fit(Shortlist(candidates, lists[0].names, values), np.vstack(right))


def find_seeds(pool: Pool, is_barred: Callable[[str], bool], progress: Progress) -> list[Pair]:
    """Take the surest translations of the frequent words, with each target used only once."""
    words = [w for w in pool.sources.words[:_WORDS_SEARCHED_FOR_SEEDS] if not is_barred(w)]
    estimate, best = Ranker(), list[tuple[float, int]]()
    for shortlist in pool.shortlists(words, SHORTLIST, progress):
        is_backed = np.array([set(row[0]) - {"spelling"} != set() for row in shortlist.backers()])
        sureness = estimate(shortlist)[:, 0] * is_backed
        best += zip(sureness.tolist(), shortlist.candidates[:, 0].tolist(), strict=True)
    found: dict[int, str] = {}
    for (sureness, place), word in sorted(zip(best, words, strict=True), reverse=True):
        if sureness and len(found) < _MOST_FOUND:
            found.setdefault(place, word)
    logger.info("Found %s seed pairs for the mapping in the other evidence.", f"{len(found):,}")
    return [(word, pool.targets.words[place]) for place, word in found.items()]


def trust_in(vectors: MappedVectors, targets: Inventory) -> float:
    """Say from 0 to 1 how well the mapping translates seed words that it has not seen."""
    mapping = vectors.mapping
    translations = mapping.seeds.translations(mapping.target)
    places = mapping.seeds.words[::_FOLDS][-500:].tolist()
    words = [fold(mapping.source.words[place]) for place in places]
    firsts = vectors.without(words).consider(words, no_progress).proposals[:, 0].tolist()
    hits = [targets.words[t] in translations[s] for s, t in zip(places, firsts, strict=True)]
    return min(float(np.mean(hits)) / _SOUND_PRECISION, 1)
