"""Score a mapping's translations against a test dictionary."""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from crossgloss.dictionary.building import confidence_cutoff, passes, require_cutoff
from crossgloss.dictionary.entries import Entry
from crossgloss.dictionary.learning import PAPER_SEEDS, Recipe
from crossgloss.dictionary.mapping import learn_mapping
from crossgloss.dictionary.pairs import Pair, Pairs, as_pairs
from crossgloss.dictionary.scores import RANKS, Cutoff, DictionaryEvaluation, Score
from crossgloss.dictionary.seeds import match_seeds
from crossgloss.dictionary.vocabulary import Vocabulary, select_vocabularies
from crossgloss.errors import InputError
from crossgloss.progress import Progress, no_progress
from crossgloss.text.files import FilePath
from crossgloss.text.words import fold
from crossgloss.vectors.shares import share
from crossgloss.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

_PAPER_TEST_WORDS = 1000
_COSINES = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)
_PRECISIONS = (0.9, 0.8, 0.7, 0.6, 0.5)

Gold = dict[str, list[str]]


def evaluate_dictionary(
    source: Vectors | FilePath,
    target: Vectors | FilePath,
    seeds: Pairs = (),
    *,
    test: Pairs | None = None,
    min_cosine: float | None = None,
    min_precision: float | None = None,
    max_words: int | None = None,
    spell_source: str | None = None,
    spell_target: str | None = None,
    progress: Progress = no_progress,
    **fitting: Any,
) -> DictionaryEvaluation:
    """Fit a mapping to `seeds` and score it on `test`. `fitting` takes `Mapping.fit`'s options.

    Without `test` the seeds are split as in the paper: the 5,000 most frequent source words, then
    the next 1,000, or five to one if there are fewer. A cut-off adds its row to the tables.
    """
    recipe = Recipe(**fitting)
    require_cutoff(min_cosine, min_precision)
    pairs, test_pairs = as_pairs(seeds), None if test is None else as_pairs(test)
    sides = select_vocabularies(
        source,
        target,
        max_words=max_words,
        spell_source=spell_source,
        spell_target=spell_target,
        progress=progress,
    )
    if test_pairs is None:
        test_pairs, size = _paper_split(pairs, *sides, recipe.max_seeds or PAPER_SEEDS)
        recipe = replace(recipe, max_seeds=size)
    gold: Gold = defaultdict(list)
    spellings: dict[str, str] = {}
    for word, translation in test_pairs:
        gold[spellings.setdefault(fold(word), word)].append(translation)
    places = {word: place for word in gold if (place := sides[0].place(word)) is not None}
    if not any(sides[1].place(right) is not None for word in places for right in gold[word]):
        problem = f"none of the {len(gold):,} test words has a vector and a translation with one"
        raise InputError(f"{problem}; check the direction (--reverse swaps it) and --max-words.")

    overlap = 0 if test is None else len({fold(word) for word, _ in pairs} & spellings.keys())
    if overlap:
        logger.warning("%d test words are among the seeds; they are left out of the fit.", overlap)
    training = [pair for pair in pairs if fold(pair[0]) not in spellings]
    unseen = np.array(list(places.values()), np.int64)
    mapping = learn_mapping(*sides, training, recipe, unseen=unseen, progress=progress)

    everything = mapping.translate(mapping.source.words, top=1, progress=progress)
    answers = dict(zip(places, mapping.translate(places, top=max(RANKS)), strict=True))
    tester = _Tester(gold, answers, everything, mapping.target)
    cosines = sorted({*_COSINES, *([] if min_cosine is None else [min_cosine])}, reverse=True)
    promised = sorted({*_PRECISIONS, *([min_precision] if min_precision else [])}, reverse=True)
    return DictionaryEvaluation(
        mapping,
        tester.score(gold),
        {name: tester.score(variant) for name, variant in _variants(gold).items()},
        tuple(map(tester.at_cosine, cosines)),
        tuple(map(tester.at_precision, promised)),
        overlap,
    )


@dataclass(frozen=True)
class _Tester:
    gold: Gold
    answers: dict[str, Entry]
    everything: Sequence[Entry]
    target: Vocabulary

    def score(self, gold: Gold) -> Score:
        ranks = []
        for word, translations in gold.items():
            if self._can_answer(word, translations):
                right = set(map(fold, translations))
                found = enumerate(self.answers[word].candidates, 1)
                ranks.append(next((k for k, c in found if fold(c.target) in right), math.inf))
        return Score(len(gold), len(ranks), {k: sum(rank <= k for rank in ranks) for k in RANKS})

    def at_cosine(self, cosine: float) -> Cutoff:
        return Cutoff(*self._kept(cosine, None), cosine=cosine)

    def at_precision(self, promised: float) -> Cutoff:
        confidence = confidence_cutoff(self.everything, promised)
        return Cutoff(*self._kept(None, confidence), promised=promised, confidence=confidence)

    def _kept(self, *cutoff: float | None) -> tuple[int, Score, float | None]:
        kept = {word: entry for word, entry in self.answers.items() if passes(entry, *cutoff)}
        gold = {word: self.gold[word] for word in kept}
        sure = [kept[w].candidates[0].confidence for w in kept if self._can_answer(w, gold[w])]
        vocabulary = sum(passes(entry, *cutoff) for entry in self.everything)
        return vocabulary, self.score(gold), share(sum(sure), len(sure))

    def _can_answer(self, word: str, translations: Sequence[str]) -> bool:
        return word in self.answers and any(self.target.place(t) is not None for t in translations)


def _variants(gold: Gold) -> dict[str, Gold]:
    differing = {
        word: others
        for word, translations in gold.items()
        if (others := [other for other in translations if fold(other) != fold(word)])
    }
    return {
        "first_only": {word: translations[:1] for word, translations in gold.items()},
        "without_identical": differing,
        "first_only_without_identical": {word: others[:1] for word, others in differing.items()},
    }


def _paper_split(
    pairs: Sequence[Pair], source: Vocabulary, target: Vocabulary, wanted: int
) -> tuple[list[Pair], int]:
    """Give the test pairs, and the number of seed words that come before them."""
    seeds, report = match_seeds(pairs, source, target)
    usable = seeds.words
    size = min(wanted, len(usable) - min(_PAPER_TEST_WORDS, math.ceil(len(usable) / 6)))
    if size < 2:
        advice = "Check their direction (--reverse swaps it), give more --seeds, or give --test."
        raise InputError(f"{report}: too few to split. {advice}")
    placed = [(place, pair) for pair in pairs if (place := source.place(pair[0])) is not None]
    later = sorted({place for place, _ in placed if place > usable[size - 1]})[:_PAPER_TEST_WORDS]
    logger.info("Testing on the %d words after the %d most frequent seed words.", len(later), size)
    return [pair for place, pair in placed if later[0] <= place <= later[-1]], size
