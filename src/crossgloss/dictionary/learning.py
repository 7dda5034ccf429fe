"""Fit a mapping to seeds, choose among mappings, and see how held-out seeds fare."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from crossgloss.arrays import Floats, Longs
from crossgloss.dictionary.closed_forms import CLOSED_FORMS
from crossgloss.dictionary.confidence import CONTEXT, Calibration, evidence
from crossgloss.dictionary.projection import Projection
from crossgloss.dictionary.retrieval import RETRIEVALS, Retriever, handicaps, measure_hubness
from crossgloss.dictionary.seeds import Seeds, mark_right
from crossgloss.dictionary.vocabulary import Vocabulary
from crossgloss.errors import InputError, require_choice, require_range
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.vectors.vectors import MAX_WORDS

MAPPINGS = ("auto", *CLOSED_FORMS, "rcsls")
PAPER_SEEDS = 5000

_FREQUENCY_PRIORS = (0.0, 0.005, 0.01, 0.02)
_FOLDS = 5
_WORDS_PER_FOLD = 1000
# An iterative mapping costs a whole run for each fold, so its folds stop at this many words.
_ENOUGH_HELD_OUT = 200
# Searches that are repeated look only at this many of the most frequent words.
_CHOOSING_SOURCES = 10_000
_CHOOSING_TARGETS = 50_000
_RCSLS_WORDS = 30_000
_SELF_LEARNING_WORDS = 10_000

Projections = tuple[Projection, Projection]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How a mapping is learnt. `Mapping.fit` describes the options."""

    mapping: str = "auto"
    retrieval: str = "csls"
    frequency_prior: float | None = None
    self_learning: bool = False
    identical: bool = False
    rounds: int = 10
    max_seeds: int | None = None

    def __post_init__(self) -> None:
        require_choice("--mapping", self.mapping, MAPPINGS)
        require_choice("--retrieval", self.retrieval, RETRIEVALS)
        require_range("--frequency-prior", self.frequency_prior or 0, 0, 1)
        if self.frequency_prior and self.retrieval == "euclidean":
            raise InputError("--frequency-prior lowers a cosine; use --retrieval csls or cosine.")
        require_range("--rounds", self.rounds, 1, 1000)
        if self.max_seeds is not None:
            require_range("--max-seeds", self.max_seeds, 2, MAX_WORDS)


@dataclass(frozen=True)
class Learner:
    """Learns between two vocabularies. `gold` is the part of the seeds that may be held out."""

    source: Vocabulary
    target: Vocabulary
    seeds: Seeds
    gold: Seeds
    recipe: Recipe
    progress: Progress = no_progress

    def fit(self, method: str, seeds: Seeds) -> Projections:
        """Fit `method` to `seeds`, and to the pairs that self-learning adds if it is asked for."""
        return self._fit_once(method, self._grow(seeds) if self.recipe.self_learning else seeds)

    def compare(self) -> dict[tuple[str, float], float]:
        """Give the precision at 1, on held-out seeds, of each closed form with each prior.

        They come from the rarer half, which is more like the words that a dictionary is made for.
        """
        rarer = self.gold.words[len(self.gold.words) // 2 :]
        held_out = rarer[:: max(2, math.ceil(len(rarer) / _WORDS_PER_FOLD))]
        seeds = self.seeds.without(held_out)
        if self.recipe.self_learning:
            seeds = self._grow(seeds)
        gold = self.gold.where(np.isin(self.gold.sources, held_out))
        translations = gold.translations(self.target)
        wanted = [translations[word] for word in held_out.tolist()]
        offered = np.union1d(np.arange(min(_CHOOSING_TARGETS, len(self.target))), gold.targets)
        precisions = {}
        for done, method in enumerate(CLOSED_FORMS):
            self.progress(Step("Choosing a mapping", done, len(CLOSED_FORMS), "mappings"))
            project_source, project_target = self._fit_once(method, seeds)
            queries = project_source(self.source.at(held_out))
            targets = project_target(self.target.at(offered))
            hubness = None
            if self.recipe.retrieval == "csls":
                sources = project_source(self.source.at(slice(_CHOOSING_SOURCES)))
                hubness = measure_hubness(targets, sources)
            for prior in self._frequency_priors(len(held_out)):
                handicap = handicaps(self.target.rows[offered], hubness, prior)
                best = Retriever(targets, self.recipe.retrieval, handicap).search(queries, 1).places
                precisions[method, prior] = mark_right(offered[best], self.target, wanted).mean()
        return precisions

    def calibrate(self, method: str, handicap: Floats) -> Calibration:
        """Translate each fold with a mapping fitted to the others, and learn what marks a hit.

        The folds borrow the final mapping's `handicap`, as hubness costs a search of all by all.
        """
        translations = self.gold.translations(self.target)
        iterative = self.recipe.self_learning or method == "rcsls"
        described, right = [], []
        for done, held_out in enumerate(self._folds()):
            self.progress(Step("Testing on held-out seeds", done, _FOLDS, "folds"))
            project_source, project_target = self.fit(method, self.seeds.without(held_out))
            targets = project_target.of_rows(self.target.vectors.matrix, self.target.rows)
            retriever = Retriever(targets, self.recipe.retrieval, handicap)
            matches = retriever.search(project_source(self.source.at(held_out)), CONTEXT)
            del targets, retriever
            described.append(evidence(matches, self.source.rows[held_out], self.target.rows))
            wanted = [translations[word] for word in held_out.tolist()]
            right.append(mark_right(matches.places, self.target, wanted))
            if iterative and sum(map(len, right)) >= _ENOUGH_HELD_OUT:
                break
        return Calibration.fit(np.concatenate(described), np.concatenate(right))

    def _frequency_priors(self, held_out: int) -> tuple[float, ...]:
        if self.recipe.frequency_prior is not None:
            return (self.recipe.frequency_prior,)
        can_tell = held_out >= _ENOUGH_HELD_OUT and self.recipe.retrieval != "euclidean"
        return _FREQUENCY_PRIORS if can_tell else (0.0,)

    def _folds(self) -> Iterator[Longs]:
        """Deal the gold words out by frequency, so that each fold spans the whole range."""
        words = self.gold.words
        stride = max(_FOLDS, math.ceil(len(words) / _WORDS_PER_FOLD))
        return (words[first::stride] for first in range(min(_FOLDS, len(words))))

    def _fit_once(self, method: str, seeds: Seeds) -> Projections:
        if method == "least-squares":
            seeds = seeds.first_translations()
            source, target = Projection(), Projection()
        else:
            source, target = Projection(self.source.mean), Projection(self.target.mean)
        paired = source(self.source.at(seeds.sources)), target(self.target.at(seeds.targets))
        if method == "rcsls":
            from crossgloss.dictionary.rcsls import rcsls

            frequent = slice(_RCSLS_WORDS)
            rivals = source(self.source.at(frequent)), target(self.target.at(frequent))
            matrices = rcsls(paired, rivals, self.recipe.rounds, self.progress)
        else:
            # Each source word has one vote, however many translations it lists.
            weights = np.bincount(seeds.sources)[seeds.sources, None].astype(np.float32) ** -0.5
            matrices = CLOSED_FORMS[method](paired[0] * weights, paired[1] * weights)
        return Projection(source.mean, matrices[0]), Projection(target.mean, matrices[1])

    def _grow(self, seeds: Seeds) -> Seeds:
        """Add the frequent words that are each other's best match, refit, and repeat."""
        frequent = slice(_SELF_LEARNING_WORDS)
        grown = seeds
        for done in range(self.recipe.rounds):
            note = f"{len(grown):,} pairs"
            self.progress(Step("Self-learning", done, self.recipe.rounds, "rounds", note))
            project_source, project_target = self._fit_once("procrustes", grown)
            found = _mutual_matches(
                project_source(self.source.at(frequent)), project_target(self.target.at(frequent))
            )
            earlier, grown = grown, seeds + found
            if earlier.pairs() == grown.pairs():
                break
        return grown


def _mutual_matches(sources: Floats, targets: Floats) -> Seeds:
    def best(queries: Floats, candidates: Floats) -> Longs:
        retriever = Retriever(
            candidates, "csls", measure_hubness(candidates, queries) / np.float32(2)
        )
        return retriever.search(queries, 1).places[:, 0]

    forward, backward = best(sources, targets), best(targets, sources)
    places = np.arange(len(sources))
    return Seeds(places, forward).where(backward[forward] == places)
