"""Candidates from word vectors and a mapping between them (Makrai 2015)."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.candidates.base import CandidateGenerator, Proposals
from crossgloss.dictionary.candidates.space import HUBNESS_WORDS, Space
from crossgloss.dictionary.lexicon import NONE, Lexicon
from crossgloss.dictionary.mapping.learning import Learner
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.dictionary.mapping.options import MappingOptions
from crossgloss.dictionary.mapping.retrieval import log_rank
from crossgloss.dictionary.mapping.vocabulary import Projection
from crossgloss.dictionary.morphology.lemma_text import bare
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import unit_length

_PROPOSALS = 20


class MappedVectors(CandidateGenerator):
    """Compares mapped vectors. A form that is no target counts for its lemma, by its frequency."""

    def __init__(self, mapping: Mapping, target: Lexicon, progress: Progress) -> None:
        forms = [fold(word).replace("_", " ") for word in mapping.target.words]
        own, lemmas = target.indices(forms), target.indices(target.lemmatize(forms))
        targets = np.where(own == NONE, lemmas, own)
        used = np.flatnonzero(targets != NONE)
        shares = np.exp(-log_rank(used) / 2), (targets[used], used)
        self._shares = csr_array(shares, (len(target.words), len(forms)))
        self._mapping, self._project = mapping, mapping.projections[0]
        sources = self._project(mapping.source.at(slice(HUBNESS_WORDS)))
        self.space = Space.of(self._images(mapping.projections[1]), sources, progress)
        self.name, self.backs = "vectors", ("margin", -0.03)
        self._precision = np.nan
        self._precision = self._held_out_precision(target)

    def propose(self, words: Sequence[str], progress: Progress) -> Proposals:
        """Search near each word's image. An unseen word may have one from its subwords."""
        vectors = self._mapping.source.vectors
        raw = np.zeros((len(words), vectors.dim), np.float32)
        for at, word in enumerate(words):
            key = (word if word in vectors else bare(word)).replace(" ", "_")
            if (" " not in word or key in vectors) and (found := vectors.vector(key)) is not None:
                raw[at] = found
        queries = unit_length(self._project(raw)) * raw.any(axis=1, keepdims=True)
        proposed, describe = self.space.search(queries, _PROPOSALS, progress)
        precision = {"precision": np.full((1, 1), self._precision, np.float32)}
        return Proposals(proposed, lambda rows, pool: describe(rows, pool) | precision)

    def without(self, words: Collection[str]) -> Self:
        """Fit again without these seeds. Hubness, a search of all by all, is borrowed."""
        mapping = self._mapping
        held = [index for word in words if (index := mapping.source.index(word)) is not None]
        seeds = mapping.seeds.without(np.array(held, np.int64))
        if len(seeds.words) < 2:
            return self
        learner = Learner(mapping.source, mapping.target, seeds, seeds, MappingOptions())
        blind = copy(self)
        blind._project, project_target = learner.fit(mapping.method, seeds)
        blind.space = replace(self.space, targets=self._images(project_target))
        return blind

    def _images(self, project: Projection) -> Floats:
        target = self._mapping.target
        forms = unit_length(project.of_rows(target.vectors.matrix, target.rows))
        return unit_length(np.asarray(self._shares @ forms, np.float32))

    def _held_out_precision(self, target: Lexicon) -> float:
        mapping = self._mapping
        translations = mapping.seeds.translations(mapping.target)
        held = mapping.seeds.words[::5][-500:].tolist()
        words = [fold(mapping.source.words[index]) for index in held]
        firsts = self.without(words).propose(words, no_progress).candidates[:, 0].tolist()
        hits = [target.words[t] in translations[s] for s, t in zip(held, firsts, strict=True)]
        return float(np.mean(hits))
