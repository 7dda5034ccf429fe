"""Gather each word's candidates from all the evidence, and describe the most promising."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress, Step
from crossgloss.dictionary.candidates.base import NONE, EvidenceKind, Features, Inventory
from crossgloss.dictionary.mapping.projection import blocks
from crossgloss.dictionary.mapping.retrieval import rarity

SHORTLIST = 16

_WORDS_SEARCHED, _WORDS_DESCRIBED = 16_384, 1024
# The estimate that serves where there are too few seeds to learn from: a weight for each feature,
# and the value that stands for "not known". Set by hand, and tried on Hungarian seeds.
_ESTIMATE = {
    "vectors.behind": (14.0, -0.15),
    "encoder.behind": (18.0, -0.2),
    "parallel.strength": (4.0, 0.0),
    "parallel.share": (1.5, 0.0),
    "forms.strength": (2.0, 0.0),
    "pivot.strength": (1.5, 0.0),
    "pivot.share": (2.5, 0.0),
    "spelling.letters": (0.5, 0.0),
    "target.rarity": (-0.45, 0.0),
    "target.phrase": (-1.0, 0.0),
}
_ENCODERS_LARGEST_SAY = 3.6
# A kind of evidence speaks for a candidate if this feature of it reaches this value.
_SPEAKS_FOR = {
    "vectors": ("vectors.behind", -0.03),
    "encoder": ("encoder.behind", -0.05),
    "parallel": ("parallel.share", 0.25),
    "pivot": ("pivot.count", 1),
    "spelling": ("spelling.letters", 0.7),
}


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Some words' `candidates`, (words, k), and their features, (words, k, `names`)."""

    candidates: Longs
    names: tuple[str, ...]
    values: Floats

    def __getitem__(self, name: str) -> Floats:
        if name not in self.names:
            return np.full(self.candidates.shape, np.nan, np.float32)
        return self.values[..., self.names.index(name)]

    def backers(self) -> list[list[tuple[str, ...]]]:
        """Name, for each word and candidate, the kinds of evidence that speak for it."""
        tests = enumerate(_SPEAKS_FOR.values())
        codes = sum((self[feature] >= least) << bit for bit, (feature, least) in tests)
        named = [
            tuple(kind for bit, kind in enumerate(_SPEAKS_FOR) if code >> bit & 1)
            for code in range(1 << len(_SPEAKS_FOR))
        ]
        return [[named[code] for code in row] for row in np.asarray(codes).tolist()]


@dataclass(frozen=True, eq=False)
class Pool:
    """The evidence, and how far to trust the vectors before anything is learnt, from 0 to 1."""

    evidence: Sequence[EvidenceKind]
    sources: Inventory
    targets: Inventory
    trust_in_vectors: float

    def shortlists(
        self, words: Sequence[str], size: int, progress: Progress
    ) -> Iterator[Shortlist]:
        """Yield the best `size` candidates by the estimate, for a block of words at a time."""
        targets = self._describe_targets()
        for searched in blocks(len(words), _WORDS_SEARCHED):
            asked = words[searched]
            opinions = [kind.consider(asked, progress) for kind in self.evidence]
            proposed = np.sort(np.hstack([opinion.proposals for opinion in opinions]), axis=1)
            proposed[:, 1:][proposed[:, 1:] == proposed[:, :-1]] = NONE
            sources = self._describe_sources(asked)
            for rows in blocks(len(asked), _WORDS_DESCRIBED):
                progress(Step("Ranking", searched.start + rows.start, len(words), "words"))
                pool = proposed[rows]
                features = {name: values[pool] for name, values in targets.items()}
                features |= {name: values[rows, None] for name, values in sources.items()}
                features["rarer"] = features["target.rarity"] - features["source.rarity"]
                for opinion in opinions:
                    features |= opinion.describe(rows, pool)
                yield self._best(pool, features, size)

    def _describe_targets(self) -> Features:
        words = self.targets.words
        return {
            "target.rarity": rarity(np.arange(len(words))),
            "target.listed": np.array(list(map(self.targets.lemmatize.knows, words)), np.float32),
            **_describe_forms("target", words, self.targets.lemmas),
        }

    def _describe_sources(self, words: Sequence[str]) -> Features:
        forms = _describe_forms("source", words, self.sources.lemmatize(words))
        return {"source.rarity": self.sources.rarities(words), **forms}

    def _best(self, pool: Longs, features: Features, size: int) -> Shortlist:
        terms = {
            name: weight * np.nan_to_num(features[name], nan=unknown)
            for name, (weight, unknown) in _ESTIMATE.items()
            if name in features
        }
        # An encoder that mistakes a word is far off, and must not bury what the others found.
        encoded = np.maximum(terms.pop("encoder.behind", 0), -_ENCODERS_LARGEST_SAY)
        others = np.where(pool == NONE, -1e4, 0).astype(np.float32)
        for name, term in terms.items():
            others += term * (self.trust_in_vectors if name.startswith("vectors") else 1)
        scores = others + encoded
        order = _best_first(-np.minimum(_ranks(scores), _ranks(others)))[:, :size]
        order = np.take_along_axis(order, _best_first(np.take_along_axis(scores, order, 1)), 1)
        ranked = np.take_along_axis(scores, order, axis=1)
        # For the best candidate, its lead over the second; for the others, their lag.
        rival = np.where(np.arange(ranked.shape[1]), ranked[:, :1], ranked[:, 1:2].clip(min=-50))
        kept = {
            name: np.take_along_axis(np.broadcast_to(values, pool.shape), order, axis=1)
            for name, values in features.items()
        } | {
            "estimate": ranked,
            "estimate.log_share": ranked - logsumexp(ranked, axis=1, keepdims=True),
            "estimate.margin": ranked - rival,
        }
        values = np.stack(list(kept.values()), axis=-1, dtype=np.float32)
        return Shortlist(np.take_along_axis(pool, order, axis=1), tuple(kept), values)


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
