"""Candidates from parallel text: how often an aligner links two words."""

import numpy as np

from crossgloss.dictionary.candidates.base import Resources
from crossgloss.dictionary.candidates.links import LinkTable
from crossgloss.dictionary.lexicon import NONE
from crossgloss.dictionary.word_alignment import align_words


def aligned_lemmas(resources: Resources) -> LinkTable | None:
    """Align the lemmas of the parallel text."""
    if not resources.inputs.has_parallel:
        return None
    table = _aligned("parallel", resources, as_lemmas=True)
    table.weights, table.backs = {"strength": (4, 0), "share": (1.5, 0)}, ("share", 0.25)
    return table


def aligned_forms(resources: Resources) -> LinkTable | None:
    """Align its forms too, where the translations are to be inflected."""
    has_lemmas = resources.source.lemmatize or resources.target.lemmatize
    if not (resources.inputs.has_parallel and has_lemmas) or resources.target.is_lemmatised:
        return None
    table = _aligned("forms", resources, as_lemmas=False)
    table.weights = {"strength": (2, 0)}
    return table


def _aligned(name: str, resources: Resources, *, as_lemmas: bool) -> LinkTable:
    source, target = (
        text.parallel.remapped(text.lemmatize(text.parallel.words)) if as_lemmas else text.parallel
        for text in resources.inputs.texts
    )
    links = align_words(source, target, resources.progress, agreeing=True)
    met = source.counts[links.sources] + target.counts[links.targets]
    values = {
        "strength": np.sqrt(links.forward * links.backward) * links.counts / (links.counts + 0.5),
        "forward": links.forward,
        "backward": links.backward,
        "count": np.log1p(links.counts),
        "dice": (2 * links.counts / met).astype(np.float32),
    }
    keys = resources.target.lemmas if as_lemmas else resources.target.words
    columns = np.array([target.ids.get(word, NONE) for word in keys], np.int64)
    offered, pairs = resources.target.indices(target.words), (links.sources, links.targets)
    lemmatize = resources.source.lemmatize if as_lemmas else None
    return LinkTable(name, pairs, values, source.ids, columns, offered, source.counts, lemmatize)
