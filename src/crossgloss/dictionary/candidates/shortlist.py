"""Pool each word's candidates from all the generators, and describe the most promising."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress, Step, batches, no_progress
from crossgloss.dictionary.candidates.base import CandidateGenerator, Features
from crossgloss.dictionary.lexicon import NONE, Lexicon
from crossgloss.dictionary.mapping.retrieval import log_rank
from crossgloss.dictionary.morphology.lemma_text import bare
from crossgloss.dictionary.word_classes import agreement

SHORTLIST = 30

_FOLDS = 5
_WORDS_SEARCHED, _WORDS_DESCRIBED = 16_384, 1024
_FUSION = 2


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
        """Yield the best `size` candidates by rank fusion, for a block of words at a time."""
        for searched in batches(len(words), _WORDS_SEARCHED):
            asked = words[searched]
            proposals = {each.name: each.propose(asked, progress) for each in self.generators}
            ranks = np.array([self.source.rank(word) for word in asked])
            sources = _describe_words("source", asked, ranks, self.source)
            classes = self.source.tagger(asked) if self.source.tagger else None
            for rows in batches(len(asked), _WORDS_DESCRIBED):
                progress(Step("Ranking", searched.start + rows.start, len(words), "words"))
                pool, fused = _fuse([each.candidates[rows] for each in proposals.values()], size)
                features = {name: values[pool] for name, values in self._targets.items()}
                features |= {name: values[rows, None] for name, values in sources.items()}
                features["rarer"] = features["target.log_rank"] - features["source.log_rank"]
                features["fusion"], features["fusion.share"] = (
                    fused,
                    fused / fused[:, :1].clip(1e-6),
                )
                if classes is not None and self.target.classes is not None:
                    features["class"] = agreement(classes[rows, None], self.target.classes[pool])
                for name, (_, describe) in proposals.items():
                    features |= {f"{name}.{key}": v for key, v in describe(rows, pool).items()}
                values = [np.broadcast_to(values, pool.shape) for values in features.values()]
                stacked = np.stack(values, axis=-1, dtype=np.float32)
                yield Shortlist(asked[rows], pool, tuple(features), stacked)

    def held_out(self, words: Sequence[str], size: int, progress: Progress) -> Iterator[Shortlist]:
        """Do the same for seed words, fold by fold, with generators that have not seen them."""
        for fold in range(min(_FOLDS, len(words))):
            progress(Step("Holding seeds out", fold, _FOLDS, "folds"))
            held = words[fold::_FOLDS]
            blind = replace(self, generators=[each.without(held) for each in self.generators])
            vars(blind)["_targets"] = self._targets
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

    @cached_property
    def _targets(self) -> Features:
        words = self.target.words
        return _describe_words("target", words, np.arange(len(words)), self.target)


def _fuse(proposals: Sequence[Longs], size: int) -> tuple[Longs, Floats]:
    """Keep the best by reciprocal rank fusion (Cormack et al. 2009), with their scores."""
    proposed = np.hstack([*proposals, np.full((len(proposals[0]), size), NONE)])
    votes = np.concatenate([1 / (_FUSION + np.arange(each.shape[1])) for each in proposals])
    keys = np.arange(len(proposed))[:, None] << 32 | (proposed + 1)
    _, firsts, which = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    scores = np.zeros(proposed.shape, np.float32)
    weights = np.append(votes, np.zeros(size)) * (proposed != NONE)
    scores.flat[firsts] = np.bincount(which, weights.ravel())
    order = np.argsort(-scores, axis=1, kind="stable")[:, :size]
    scores = np.take_along_axis(scores, order, axis=1)
    return np.where(scores > 0, np.take_along_axis(proposed, order, axis=1), NONE), scores


def _describe_words(side: str, words: Sequence[str], ranks: Longs, lexicon: Lexicon) -> Features:
    plain, lemmatize = list(map(bare, words)), lexicon.lemmatize
    analyses = lemmatize.of_folded(word.rpartition(" ")[2] for word in plain)
    columns = {
        "length": list(map(len, plain)),
        "words": [word.count(" ") + 1 for word in plain],
        "listed": list(map(lemmatize.knows, plain)),
        "lemma": [
            a.may_be_lemma + word.endswith(a.lemma.lower())
            for word, a in zip(plain, analyses, strict=True)
        ],
        "capital": [analysis.lemma[:1].isupper() for analysis in analyses],
    }
    if not lemmatize.simplemma:
        del columns["listed"], columns["lemma"]
    features = {f"{side}.{name}": np.array(values, np.float32) for name, values in columns.items()}
    return features | {f"{side}.log_rank": log_rank(ranks)}
