"""Make seed pairs from sentence-aligned text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.options import ExtractionOptions
from crossgloss.dictionary.sentence_pairs import split_pairs
from crossgloss.dictionary.word_alignment import align_words
from crossgloss.files.opening import FilePath
from crossgloss.readers.columns import Columns
from crossgloss.readers.corpora.parallel import read_aligned_files, read_parallel
from crossgloss.text.token_ids import TokenIdBuilder
from crossgloss.text.words import fold


@dataclass(frozen=True, slots=True)
class ExtractedPair:
    """A pair with P(target | source), and how often the model links the two words."""

    source: str
    target: str
    probability: float
    count: int


@takes(ExtractionOptions)
def extract_pairs(
    parallel: Sequence[FilePath],
    *,
    columns: Columns = None,
    min_count: int = 2,
    min_probability: float = 0.2,
    pretokenized: bool = False,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> list[ExtractedPair]:
    """Find word pairs in parallel text, with IBM Model 1.

    Raw co-occurrence would give "the" to every noun; the model shares each target word out among
    the source words of its sentence.

    Args:
        parallel: Two files aligned by line, or one that holds both sides.
        columns: The headings of `source` and `target`, or their numbers from 1.

    Returns:
        Pairs in lower case, by falling probability of the target word given the source word.

    Example:
        ```python
        crossgloss.extract_pairs(["tatoeba-hu-en.tsv"], min_count=5)
        ```
    """
    ExtractionOptions.among(locals())
    if len(parallel) == 1:
        texts = read_parallel(parallel[0], columns=columns, encoding=encoding)
    elif columns:
        raise InputError("columns go with one table; of two files, the first is the source.")
    elif len(parallel) == 2:
        texts = read_aligned_files(parallel[0], parallel[1], encoding)
    else:
        raise InputError(f"found {len(parallel)} files; give one table, or one file a language.")
    sides = TokenIdBuilder(), TokenIdBuilder()
    for pair in split_pairs([(parallel[0], texts)], progress, pretokenized=pretokenized):
        for side, words in zip(sides, pair.words, strict=True):
            side.add(map(fold, words))
    source, target = (side.finish() for side in sides)
    links = align_words(source, target, progress)
    counts = np.floor(links.counts + 0.5)
    kept = np.flatnonzero((links.forward >= min_probability) & (counts >= min_count))
    return [
        ExtractedPair(
            source.words[links.sources[link]],
            target.words[links.targets[link]],
            float(links.forward[link]),
            int(counts[link]),
        )
        for link in kept[np.argsort(-links.forward[kept], kind="stable")]
    ]
