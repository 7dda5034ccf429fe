"""Evidence from word vectors and a mapping between them (Makrai 2015)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from crossgloss.core.arrays import Floats
from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import NONE, Inventory
from crossgloss.dictionary.candidates.space import HUBNESS_WORDS, Neighbours, Space
from crossgloss.dictionary.mapping.learning import Learner
from crossgloss.dictionary.mapping.mapping import Mapping
from crossgloss.dictionary.mapping.projection import Projection
from crossgloss.dictionary.mapping.retrieval import rarity
from crossgloss.dictionary.options import MappingOptions
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import unit_length

_PROPOSALS = 20


@dataclass(frozen=True, eq=False)
class MappedVectors:
    """`shares[target, place]` says how much each of the mapping's words adds to a target."""

    mapping: Mapping
    project: Projection
    shares: csr_array
    space: Space
    name: str = "vectors"

    @classmethod
    def of(cls, mapping: Mapping, targets: Inventory, progress: Progress) -> "MappedVectors":
        """A form that is no target by itself counts for its lemma, by its frequency's root."""
        forms = [fold(word).replace("_", " ") for word in mapping.target.words]
        owners = targets.places(forms)
        lemmas = targets.places(targets.lemmatize(forms))
        owners = np.where(owners == NONE, lemmas, owners)
        places = np.flatnonzero(owners != NONE)
        weights = np.exp(-rarity(places) / 2), (owners[places], places)
        shares = csr_array(weights, (len(targets.words), len(forms)))
        project, project_target = mapping.projections
        sources = project(mapping.source.at(slice(HUBNESS_WORDS)))
        images = _images(mapping, project_target, shares)
        return cls(mapping, project, shares, Space.of("vectors", images, sources, progress))

    def consider(self, words: Sequence[str], progress: Progress) -> Neighbours:
        """Search near each word's image. An unseen word may have one from its subwords."""
        vectors = self.mapping.source.vectors
        raw = np.zeros((len(words), vectors.dim), np.float32)
        for at, word in enumerate(words):
            key = word.replace(" ", "_")
            if (" " not in word or key in vectors) and (found := vectors.vector(key)) is not None:
                raw[at] = found
        queries = unit_length(self.project(raw)) * raw.any(axis=1, keepdims=True)
        return self.space.search(queries, _PROPOSALS, progress)

    def without(self, words: Collection[str]) -> "MappedVectors":
        """Fit again without these seeds. Hubness, a search of all by all, is borrowed."""
        mapping = self.mapping
        places = [place for word in words if (place := mapping.source.place(word)) is not None]
        seeds = mapping.seeds.without(np.array(places, np.int64))
        if len(seeds.words) < 2:
            return self
        learner = Learner(mapping.source, mapping.target, seeds, seeds, MappingOptions())
        project, project_target = learner.fit(mapping.method, seeds)
        space = replace(self.space, targets=_images(mapping, project_target, self.shares))
        return replace(self, project=project, space=space)


def _images(mapping: Mapping, project: Projection, shares: csr_array) -> Floats:
    forms = unit_length(project.of_rows(mapping.target.vectors.matrix, mapping.target.rows))
    return unit_length(np.asarray(shares @ forms, np.float32))
