"""Make seed pairs from sentence-aligned text, with IBM Model 1 (Brown et al. 1993)."""

import logging
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from statistics import mode

import numpy as np

from crossgloss.arrays import Doubles, Longs
from crossgloss.dictionary.columns import Columns, find_columns
from crossgloss.errors import InputError, require_range
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.files import FilePath, read_lines
from crossgloss.text.tables import SAMPLE_LINES, read_table, warn_of_lines
from crossgloss.text.words import fold, split_words

logger = logging.getLogger(__name__)

_ROUNDS = 5
_MAX_SENTENCE_WORDS = 200
_LINKS_PER_BATCH = 1 << 21
# Every source sentence holds this word, to account for target words that translate nothing.
_NO_WORD = ""


@dataclass(frozen=True, slots=True)
class ExtractedPair:
    """A pair with P(target | source), and how often the model links the two words."""

    source: str
    target: str
    probability: float
    count: int


class _Side:
    """One language's sentences, as numbers."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.tokens = array("i")
        self.ends = array("q", [0])

    def add(self, words: Sequence[str]) -> None:
        self.tokens.extend(self.numbers.setdefault(word, len(self.numbers)) for word in words)
        self.ends.append(len(self.tokens))


def extract_pairs(
    parallel: Sequence[FilePath],
    *,
    columns: Columns = None,
    min_count: int = 2,
    min_probability: float = 0.2,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> list[ExtractedPair]:
    """Find word pairs in two files aligned by line, or in two columns of one table.

    `columns` maps `source` and `target` to headings, as for seed pairs, or gives their numbers.

    Pairs are in lower case, ranked by the probability of the target word given the source word.
    Raw co-occurrence would give "the" to every noun; the model shares each target word out among
    the source words of its sentence.
    """
    require_range("--min-count", min_count, 1, 10**9)
    require_range("--min-probability", min_probability, 0, 1)
    source, target = _read_sentences(parallel, columns, encoding)
    keys, probabilities, counts = _train(source, target, progress)
    counts = np.floor(counts + 0.5)
    sources, targets = np.divmod(keys, len(target.numbers))
    kept = np.flatnonzero(
        (probabilities >= min_probability)
        & (counts >= min_count)
        & (sources != source.numbers[_NO_WORD])
    )
    source_words, target_words = list(source.numbers), list(target.numbers)
    return [
        ExtractedPair(
            source_words[sources[link]],
            target_words[targets[link]],
            float(probabilities[link]),
            int(counts[link]),
        )
        for link in kept[np.argsort(-probabilities[kept], kind="stable")]
    ]


def _read_sentences(
    parallel: Sequence[FilePath], columns: Columns, encoding: str | None
) -> tuple[_Side, _Side]:
    if len(parallel) == 1:
        texts = _from_columns(parallel[0], columns, encoding)
    elif columns:
        raise InputError("columns go with one table; of two files, the first is the source.")
    elif len(parallel) == 2:
        texts = _from_two_files(parallel[0], parallel[1], encoding)
    else:
        raise InputError(f"found {len(parallel)} files; give one table, or one file a language.")
    source, target = _Side(), _Side()
    one_sided, too_long = [], []
    for line, *sentences in texts:
        left, right = (split_words(fold(sentence)) for sentence in sentences)
        if max(len(left), len(right)) > _MAX_SENTENCE_WORDS:
            too_long.append(line)
        elif left and right:
            source.add([_NO_WORD, *left])
            target.add(right)
        elif left or right:
            one_sided.append(line)
    warn_of_lines(parallel[0], one_sided, "one side has no words")
    warn_of_lines(parallel[0], too_long, f"over {_MAX_SENTENCE_WORDS} words; split into sentences")
    if not source.tokens:
        raise InputError("found no sentence pairs; check the files and --column.", parallel[0])
    logger.info("Read %s sentence pairs.", f"{len(source.ends) - 1:,}")
    return source, target


def _from_columns(
    path: FilePath, columns: Columns, encoding: str | None
) -> Iterator[tuple[int, str, str]]:
    if isinstance(columns, tuple | list) and (min(columns) < 1 or columns[0] == columns[1]):
        raise InputError(f"--columns is {columns}; give two different columns, counted from 1.")
    table = read_table(path, encoding=encoding)
    if table.separator == " ":
        raise InputError("found no columns; separate the languages by a tab, or by file.", path)
    places, rows = find_columns(table, columns, path)
    head = list(islice(rows, SAMPLE_LINES))
    width = mode([len(row.cells) for row in head] or [0])
    split = []
    for row in chain(head, rows):
        if table.separator in (",", ";") and any(row.cells[width:]):
            split.append(row.line)
            continue
        left, right = map(row.cell, places)
        yield row.line, left, right
    warn_of_lines(path, split, f"too many cells; quote a sentence that holds {table.separator!r}")


def _from_two_files(
    first: FilePath, second: FilePath, encoding: str | None
) -> Iterator[tuple[int, str, str]]:
    lines = zip_longest(read_lines(first, encoding), read_lines(second, encoding))
    for number, (left, right) in enumerate(lines, 1):
        if None in (left, right) and (left or right or "").strip():
            shorter, longer = (first, second) if left is None else (second, first)
            raise InputError(f"{shorter} has no such line; the files must align.", longer, number)
        yield number, left or "", right or ""


def _train(source: _Side, target: _Side, progress: Progress) -> tuple[Longs, Doubles, Doubles]:
    """Run EM. Gives the keys of the pairs that share a sentence, P(t | s) and expected counts."""
    keys = np.empty(0, np.int64)
    for links, _ in _link_batches(source, target):
        keys = np.sort(np.concatenate([keys, links]))
        keys = keys[np.diff(keys, prepend=-1) > 0]
    sources = keys // len(target.numbers)
    probabilities = counts = np.ones(len(keys))
    for done in range(_ROUNDS):
        progress(Step("Aligning words", done, _ROUNDS, "rounds"))
        counts = np.zeros(len(keys))
        for links, tokens in _link_batches(source, target):
            places = np.searchsorted(keys, links)
            weights = probabilities[places]
            np.add.at(counts, places, weights / np.bincount(tokens, weights)[tokens])
        probabilities = counts / np.bincount(sources, counts)[sources]
    return keys, probabilities, counts


def _link_batches(source: _Side, target: _Side) -> Iterator[tuple[Longs, Longs]]:
    """Link each target token to every source token of its sentence, a bounded batch at a time.

    Gives each link's key, `source * target vocabulary + target`, and its target token in the batch.
    """
    source_tokens, source_ends = np.asarray(source.tokens), np.asarray(source.ends)
    target_tokens, target_ends = np.asarray(target.tokens), np.asarray(target.ends)
    source_lengths, target_lengths = np.diff(source_ends), np.diff(target_ends)
    batch_of = np.cumsum(source_lengths * target_lengths) // _LINKS_PER_BATCH
    for sentences in np.split(np.arange(len(batch_of)), np.flatnonzero(np.diff(batch_of)) + 1):
        sentence_of_token = np.repeat(sentences, target_lengths[sentences])
        widths = source_lengths[sentence_of_token]
        tokens = np.repeat(np.arange(len(widths)), widths)
        offsets = np.arange(len(tokens)) - (np.cumsum(widths) - widths)[tokens]
        left = source_tokens[source_ends[sentence_of_token][tokens] + offsets].astype(np.int64)
        yield left * len(target.numbers) + target_tokens[target_ends[sentences[0]] + tokens], tokens
