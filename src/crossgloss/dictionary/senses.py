"""Tell a word's senses apart, where parallel text shows that it has several."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from crossgloss.dictionary.candidates.shortlist import CandidatePool
from crossgloss.dictionary.entry import Candidate, by_source
from crossgloss.dictionary.formats.base import DOUBTFUL
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.lexicon import NONE
from crossgloss.dictionary.morphology.lemma_text import bare
from crossgloss.dictionary.word_classes import agreement
from crossgloss.text.words import fold

_FEWEST_LINKS, _LEAST_SHARE = 3, 0.05
# Two translations with this cosine, in the space of that generator, are near in meaning.
_NEAR = {"encoder": 0.3, "vectors": 0.4}


class SenseFinder:
    """Two likely translations are two senses if parallel text uses both and nothing joins them.

    They are joined by a near meaning, or by another word that both translate (Dyvik 2004).
    """

    def __init__(self, inputs: Inputs, pool: CandidatePool) -> None:
        self._target, self._spaces = (
            pool.target,
            {
                each.name: space
                for each in pool.generators
                if each.name in _NEAR and (space := getattr(each, "space", None))
            },
        )
        self._tagger = pool.source.tagger
        self._used: set[tuple[str, str]] = set()
        self._translates: dict[str, set[str]] = defaultdict(set)
        for word, translations in by_source(inputs.seeds).items():
            for translation in translations:
                self._translates[translation].add(bare(word))
        if links := inputs.links.get("lemmas"):
            is_met = (links.counts >= 1) & (links.forward >= _LEAST_SHARE)
            for at in np.flatnonzero(is_met).tolist():
                word = links.source.words[links.sources[at]]
                translation = links.target.words[links.targets[at]]
                self._translates[translation].add(bare(word))
                if links.counts[at] >= _FEWEST_LINKS:
                    self._used.add((word, translation))

    def __call__(self, lemma: str, candidates: Sequence[Candidate]) -> list[int]:
        """Number each candidate's sense from 1. One that shows none joins the nearest."""
        words = [fold(each.target) for each in candidates]
        indices = self._target.indices(words)
        classes, fits = self._target.classes, np.ones(len(words))
        if self._tagger and classes is not None:
            fits = np.nan_to_num(agreement(self._tagger([lemma]), classes[indices]), nan=1)
        shown = [
            at
            for at, each in enumerate(candidates)
            if min(each.confidence, fits[at]) >= DOUBTFUL
            and indices[at] != NONE
            and (lemma, words[at]) in self._used
        ]
        if len(shown) < 2 or not self._spaces:
            return [1] * len(words)
        nearness = np.max(
            [
                space.targets[indices] @ space.targets[indices[shown]].T / _NEAR[name]
                for name, space in self._spaces.items()
            ],
            axis=0,
        )
        others = [self._translates[words[at]] - {bare(lemma)} for at in shown]
        is_joined = (nearness[shown] >= 1) | [[bool(a & b) for b in others] for a in others]
        senses = connected_components(is_joined, directed=False)[1][nearness.argmax(axis=1)]
        found = np.where(indices == NONE, senses[shown[0]], senses).tolist()
        return [[*dict.fromkeys(found)].index(sense) + 1 for sense in found]
