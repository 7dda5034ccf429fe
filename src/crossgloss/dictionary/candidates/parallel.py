"""Candidates from parallel text: how often an aligner links two words."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from crossgloss.dictionary.candidates.base import Resources
from crossgloss.dictionary.candidates.links import LinkTable, ScoredPairs
from crossgloss.dictionary.entry import Pair
from crossgloss.dictionary.lexicon import NONE
from crossgloss.dictionary.morphology.lemma_text import bare
from crossgloss.dictionary.word_alignment import Links


def aligned_lemmas(resources: Resources) -> LinkTable | None:
    """Look up the links between lemmas. A form has those of its lemma."""
    if (links := resources.inputs.links.get("lemmas")) is None:
        return None

    def keys(words: Sequence[str]) -> list[str]:
        is_lemmatised, lemmas = resources.source.is_lemmatised, resources.source.lemmatize(words)
        pairs = zip(words, lemmas, strict=True)
        return [w if is_lemmatised and w in links.source.ids else lemma for w, lemma in pairs]

    target = resources.target
    pairs = zip(target.words, target.lemmas, strict=True)
    columns = [word if " " in word else lemma for word, lemma in pairs]
    table = _table("parallel", links, resources, columns)
    table.keys, table.backs = keys, ("share", 0.25)
    return table


def aligned_forms(resources: Resources) -> LinkTable | None:
    """Look up the links of the words as they are spelt, which tell `tired` from `tire`."""
    if (links := resources.inputs.links.get("forms")) is None:
        return None
    table = _table("forms", links, resources, resources.target.words)
    table.keys = lambda words: list(map(bare, words))
    return table


def aligned_phrases(resources: Resources) -> ScoredPairs | None:
    """Look up the phrases that were aligned with a word as a whole.

    A word that is mostly linked `inside` such a phrase is only half of the translation.
    """
    if not (counts := resources.spans):
        return None
    met = resources.inputs.links["lemmas"].source.count
    shares, inside = defaultdict[Pair, float](float), defaultdict[Pair, float](float)
    for (word, phrase), count in counts.items():
        shares[word, phrase] = count / (met(word) + 1)
        for part in phrase.split(" "):
            shares[word, part] += 0
            inside[word, part] += shares[word, phrase]
    more: dict[str, Mapping[Pair, float]] = {"count": Counter(counts), "inside": inside}
    return ScoredPairs("phrases", shares, resources.target, more)


def _table(name: str, links: Links, resources: Resources, keys: Sequence[str]) -> LinkTable:
    source, target = links.source, links.target
    met = source.counts[links.sources] + target.counts[links.targets]
    values = {
        "strength": links.strength,
        "forward": links.forward,
        "backward": links.backward,
        "count": np.log1p(links.counts),
        "dice": (2 * links.counts / met).astype(np.float32),
    }
    columns = np.array([target.ids.get(word, NONE) for word in keys], np.int64)
    offered, pairs = resources.target.indices(target.words), (links.sources, links.targets)
    return LinkTable(name, pairs, values, source.ids, columns, offered, source.counts)
