"""Fit a mapping to seeds, choose among mappings, and see how held-out seeds fare."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.dictionary.mapping.confidence import CONTEXT, ConfidenceModel, describe_matches
from crossgloss.dictionary.mapping.method import Problem
from crossgloss.dictionary.mapping.options import MappingOptions
from crossgloss.dictionary.mapping.registry import MAPPINGS
from crossgloss.dictionary.mapping.retrieval import Retriever, measure_hubness, penalties
from crossgloss.dictionary.mapping.seeds import Seeds, mark_right
from crossgloss.dictionary.mapping.vocabulary import Projection, Vocabulary

PAPER_SEEDS = 5000

_FREQUENCY_PRIORS = (0.0, 0.005, 0.01, 0.02)
_FOLDS = 5
_WORDS_PER_FOLD = 1000
# An iterative mapping costs a whole run for each fold, so its folds stop at this many words.
_ENOUGH_HELD_OUT = 200
# Searches that are repeated look only at this many of the most frequent words.
_CHOOSING_SOURCES = 10_000
_CHOOSING_TARGETS = 50_000
_NEGATIVE_WORDS = 30_000
_SELF_LEARNING_WORDS = 10_000

Projections = tuple[Projection, Projection]


@dataclass(frozen=True)
class Learner:
    """Learns between two vocabularies. `gold` is the part of the seeds that may be held out."""

    source: Vocabulary
    target: Vocabulary
    seeds: Seeds
    gold: Seeds
    options: MappingOptions
    progress: Progress = no_progress

    def fit(self, method: str, seeds: Seeds) -> Projections:
        """Fit `method` to `seeds`, and to the pairs that self-learning adds if it is asked for."""
        return self._fit_once(method, self._grow(seeds) if self.options.self_learning else seeds)

    def compare(self) -> dict[tuple[str, float], float]:
        """Return the precision at 1, on held-out seeds, of each closed form with each prior.

        They come from the rarer half, which is more like the words that a dictionary is made for.
        """
        rarer = self.gold.words[len(self.gold.words) // 2 :]
        held_out = rarer[:: max(2, math.ceil(len(rarer) / _WORDS_PER_FOLD))]
        seeds = self.seeds.without(held_out)
        if self.options.self_learning:
            seeds = self._grow(seeds)
        gold = self.gold.where(np.isin(self.gold.sources, held_out))
        translations = gold.translations(self.target)
        wanted = [translations[word] for word in held_out.tolist()]
        offered = np.union1d(np.arange(min(_CHOOSING_TARGETS, len(self.target))), gold.targets)
        precisions = {}
        methods = [name for name, method in MAPPINGS.items() if not method.iterative]
        for done, method in enumerate(methods):
            self.progress(Step("Choosing a mapping", done, len(methods), "mappings"))
            project_source, project_target = self._fit_once(method, seeds)
            queries = project_source(self.source.at(held_out))
            targets = project_target(self.target.at(offered))
            hubness = None
            if self.options.retrieval == "csls":
                sources = project_source(self.source.at(slice(_CHOOSING_SOURCES)))
                hubness = measure_hubness(targets, sources)
            for prior in self._frequency_priors(len(held_out)):
                penalty = penalties(self.target.rows[offered], hubness, prior)
                best = (
                    Retriever(targets, self.options.retrieval, penalty).search(queries, 1).indices
                )
                precisions[method, prior] = mark_right(offered[best], self.target, wanted).mean()
        return precisions

    def calibrate(self, method: str, penalty: Floats) -> ConfidenceModel:
        """Translate each fold with a mapping fitted to the others, and learn what marks a hit.

        The folds borrow the final mapping's `penalty`, as hubness costs a search of all by all.
        """
        translations = self.gold.translations(self.target)
        iterative = self.options.self_learning or MAPPINGS[method].iterative
        described, right = [], []
        for done, held_out in enumerate(self._folds()):
            self.progress(Step("Testing on held-out seeds", done, _FOLDS, "folds"))
            project_source, project_target = self.fit(method, self.seeds.without(held_out))
            targets = project_target.of_rows(self.target.vectors.matrix, self.target.rows)
            retriever = Retriever(targets, self.options.retrieval, penalty)
            matches = retriever.search(project_source(self.source.at(held_out)), CONTEXT)
            del targets, retriever
            described.append(
                describe_matches(matches, self.source.rows[held_out], self.target.rows)
            )
            wanted = [translations[word] for word in held_out.tolist()]
            right.append(mark_right(matches.indices, self.target, wanted))
            if iterative and sum(map(len, right)) >= _ENOUGH_HELD_OUT:
                break
        return ConfidenceModel.fit(np.concatenate(described), np.concatenate(right))

    def _frequency_priors(self, held_out: int) -> tuple[float, ...]:
        if self.options.frequency_prior is not None:
            return (self.options.frequency_prior,)
        can_tell = held_out >= _ENOUGH_HELD_OUT and self.options.retrieval != "euclidean"
        return _FREQUENCY_PRIORS if can_tell else (0.0,)

    def _folds(self) -> Iterator[Longs]:
        """Deal the gold words out by frequency, so that each fold spans the whole range."""
        words = self.gold.words
        stride = max(_FOLDS, math.ceil(len(words) / _WORDS_PER_FOLD))
        return (words[first::stride] for first in range(min(_FOLDS, len(words))))

    def _fit_once(self, name: str, seeds: Seeds) -> Projections:
        method = MAPPINGS[name]
        if method.as_in_paper:
            seeds = seeds.first_translations()
            source, target = Projection(), Projection()
        else:
            source, target = Projection(self.source.mean), Projection(self.target.mean)

        def negatives() -> tuple[Floats, Floats]:
            frequent = slice(_NEGATIVE_WORDS)
            return source(self.source.at(frequent)), target(self.target.at(frequent))

        left, right = source(self.source.at(seeds.sources)), target(self.target.at(seeds.targets))
        if not method.iterative:
            # Each source word has one vote, however many translations it lists.
            weights = np.bincount(seeds.sources)[seeds.sources, None].astype(np.float32) ** -0.5
            left, right = left * weights, right * weights
        matrices = method.fit(Problem(left, right, negatives, self.options.rounds, self.progress))
        return Projection(source.mean, matrices[0]), Projection(target.mean, matrices[1])

    def _grow(self, seeds: Seeds) -> Seeds:
        """Add the frequent words that are each other's best match, refit, and repeat."""
        frequent = slice(_SELF_LEARNING_WORDS)
        grown = seeds
        for done in range(self.options.rounds):
            note = f"{len(grown):,} pairs"
            self.progress(Step("Self-learning", done, self.options.rounds, "rounds", note))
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
        return retriever.search(queries, 1).indices[:, 0]

    forward, backward = best(sources, targets), best(targets, sources)
    indices = np.arange(len(sources))
    return Seeds(indices, forward).where(backward[forward] == indices)
