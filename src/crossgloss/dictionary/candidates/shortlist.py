"""Pool each word's candidates from all the generators, and describe the most promising."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress, Step, batches, no_progress
from crossgloss.dictionary.candidates.base import CandidateGenerator, Features
from crossgloss.dictionary.lexicon import NONE, Lexicon
from crossgloss.dictionary.mapping.retrieval import log_rank

SHORTLIST = 16

_FOLDS = 5
_WORDS_SEARCHED, _WORDS_DESCRIBED = 16_384, 1024
# The part of the estimate that is no generator's own.
_WEIGHTS = {"target.log_rank": (-0.45, 0.0), "target.phrase": (-1.0, 0.0)}
_ENCODERS_LARGEST_SAY = 3.6


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Some `words`, their `candidates`, (words, k), and the features, (words, k, `names`)."""

    words: Sequence[str]
    candidates: Longs
    names: tuple[str, ...]
    values: Floats

    def __getitem__(self, name: str) -> Floats:
        if name not in self.names:
            return np.full(self.candidates.shape, np.nan, np.float32)
        return self.values[..., self.names.index(name)]


@dataclass(frozen=True, eq=False)
class CandidatePool:
    """All the generators, and the two lexicons between which they translate."""

    generators: Sequence[CandidateGenerator]
    source: Lexicon
    target: Lexicon

    def shortlists(
        self, words: Sequence[str], size: int, progress: Progress
    ) -> Iterator[Shortlist]:
        """Yield the best `size` candidates by the estimate, for a block of words at a time."""
        targets = self._describe_targets()
        for searched in batches(len(words), _WORDS_SEARCHED):
            asked = words[searched]
            proposals = {each.name: each.propose(asked, progress) for each in self.generators}
            proposed = np.sort(np.hstack([each.candidates for each in proposals.values()]), axis=1)
            proposed[:, 1:][proposed[:, 1:] == proposed[:, :-1]] = NONE
            sources = self._describe_sources(asked)
            for rows in batches(len(asked), _WORDS_DESCRIBED):
                progress(Step("Ranking", searched.start + rows.start, len(words), "words"))
                pool = proposed[rows]
                features = {name: values[pool] for name, values in targets.items()}
                features |= {name: values[rows, None] for name, values in sources.items()}
                features["rarer"] = features["target.log_rank"] - features["source.log_rank"]
                for name, (_, describe) in proposals.items():
                    features |= {f"{name}.{key}": v for key, v in describe(rows, pool).items()}
                yield self._best(asked[rows], pool, features, size)

    def held_out(self, words: Sequence[str], size: int, progress: Progress) -> Iterator[Shortlist]:
        """Do the same for seed words, fold by fold, with generators that have not seen them."""
        for fold in range(min(_FOLDS, len(words))):
            progress(Step("Holding seeds out", fold, _FOLDS, "folds"))
            held = words[fold::_FOLDS]
            blind = replace(self, generators=[each.without(held) for each in self.generators])
            yield from blind.shortlists(held, size, no_progress)

    def evidence(self, shortlist: Shortlist) -> list[list[tuple[str, ...]]]:
        """Name, for each word and candidate, the generators that back it."""
        tests = {each.name: each.backs for each in self.generators if each.backs}
        codes = np.zeros(shortlist.candidates.shape, np.int64)
        for bit, (name, (feature, least)) in enumerate(tests.items()):
            codes |= (shortlist[f"{name}.{feature}"] >= least) << bit
        named = {
            code: tuple(name for bit, name in enumerate(tests) if code >> bit & 1)
            for code in np.unique(codes).tolist()
        }
        return [[named[code] for code in row] for row in np.asarray(codes).tolist()]

    def _describe_targets(self) -> Features:
        words = self.target.words
        return {
            "target.log_rank": log_rank(np.arange(len(words))),
            "target.listed": np.array(list(map(self.target.lemmatize.knows, words)), np.float32),
            **_describe_forms("target", words, self.target.lemmas),
        }

    def _describe_sources(self, words: Sequence[str]) -> Features:
        ranks = np.array([self.source.rank(word) for word in words])
        forms = _describe_forms("source", words, self.source.lemmatize(words))
        return {"source.log_rank": log_rank(ranks), **forms}

    def _best(self, words: Sequence[str], pool: Longs, features: Features, size: int) -> Shortlist:
        weights = {f"{g.name}.{key}": w for g in self.generators for key, w in g.weights.items()}
        terms = {
            name: weight * np.nan_to_num(features[name], nan=unknown)
            for name, (weight, unknown) in (weights | _WEIGHTS).items()
        }
        # An encoder that mistakes a word is far off, and must not bury what the others found.
        encoded = np.maximum(terms.pop("encoder.margin", 0), -_ENCODERS_LARGEST_SAY)
        others = sum(terms.values(), np.where(pool == NONE, -1e4, 0).astype(np.float32))
        scores = others + encoded
        order = _best_first(-np.minimum(_ranks(scores), _ranks(others)))[:, :size]
        order = np.take_along_axis(order, _best_first(np.take_along_axis(scores, order, 1)), 1)
        ranked = np.take_along_axis(scores, order, axis=1)
        # For the best candidate, its lead over the second; for the others, their lag.
        other = np.where(np.arange(ranked.shape[1]), ranked[:, :1], ranked[:, 1:2].clip(min=-50))
        kept = {
            name: np.take_along_axis(np.broadcast_to(values, pool.shape), order, axis=1)
            for name, values in features.items()
        } | {
            "estimate": ranked,
            "estimate.log_share": ranked - logsumexp(ranked, axis=1, keepdims=True),
            "estimate.margin": ranked - other,
        }
        values = np.stack(list(kept.values()), axis=-1, dtype=np.float32)
        return Shortlist(words, np.take_along_axis(pool, order, axis=1), tuple(kept), values)


def _best_first(scores: Floats | Longs) -> Longs:
    return np.argsort(-scores, axis=1, kind="stable")


def _ranks(scores: Floats) -> Longs:
    return np.argsort(_best_first(scores), axis=1)


def _describe_forms(side: str, words: Sequence[str], lemmas: Sequence[str]) -> Features:
    return {
        f"{side}.length": np.array(list(map(len, words)), np.float32),
        f"{side}.phrase": np.array([" " in word for word in words], np.float32),
        f"{side}.lemma": np.array(list(map(str.__eq__, words, lemmas)), np.float32),
    }
