"""Evidence from parallel text: how often an aligner links two words."""

import numpy as np

from crossgloss.core.progress import Progress
from crossgloss.dictionary.candidates.base import Inventory
from crossgloss.dictionary.candidates.links import LinkTable
from crossgloss.dictionary.word_alignment import align_words
from crossgloss.text.lemmas import Lemmatizer
from crossgloss.text.token_ids import Numbered


def aligned_words(
    name: str,
    sides: tuple[Numbered, Numbered],
    targets: Inventory,
    progress: Progress,
    lemmatize: Lemmatizer | None = None,
) -> LinkTable:
    """Align the text as it is, or its lemmas if the source's `lemmatize` is given."""
    source, target = sides
    spellings = targets.words
    if lemmatize is not None:
        source = source.respelt(lemmatize(source.words))
        target, spellings = target.respelt(targets.lemmatize(target.words)), targets.lemmas
    links = align_words(source, target, progress, agreeing=True)
    met = source.counts[links.sources] + target.counts[links.targets]
    values = {
        "strength": np.sqrt(links.forward * links.backward) * links.counts / (links.counts + 0.5),
        "forward": links.forward,
        "backward": links.backward,
        "count": np.log1p(links.counts),
        "dice": (2 * links.counts / met).astype(np.float32),
    }
    columns = np.array([target.numbers.get(word, -1) for word in spellings], np.int64)
    offered, seen = targets.places(target.words), source.counts.astype(np.float32)
    pairs = links.sources, links.targets
    return LinkTable(name, pairs, values, source.numbers, columns, offered, seen, lemmatize)
