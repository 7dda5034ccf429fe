"""Read a premise that is longer than a model reads well, one window at a time."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from crossgloss.core.arrays import Doubles
from crossgloss.core.errors import InputError
from crossgloss.nli.classifier import Classifier, HasLimit
from crossgloss.nli.highlights.explanation import Passage
from crossgloss.nli.labels import ENTAILMENT
from crossgloss.nli.pairs import Pair
from crossgloss.text.sentences import split_sentences
from crossgloss.text.words import fold, split_words, tokenize

# A hypothesis must leave at least this much room for the premise.
_SMALLEST_WINDOW = 16

CONTEXT = (-1, 1, -2)
"""The neighbours that join a sentence in its window, the most needed first."""


@dataclass(frozen=True)
class Focus:
    """The pair on which a verdict rests.

    For a long premise, `pair` holds only its `passage`, which was chosen among `windows` others.
    """

    pair: Pair
    passage: Passage | None = None
    windows: int = 0


def focus(classifier: Classifier, pair: Pair) -> Focus:
    """Narrow a long premise to the window that decides the verdict; leave a short one alone."""
    if not isinstance(classifier, HasLimit):
        return Focus(pair)
    size = window_size(classifier, pair.hypothesis)
    if classifier.count_subwords(pair.premise) <= size:
        return Focus(pair)
    passages = split_windows(pair.premise, classifier.count_subwords, size)
    texts = [pair.premise[passage.start : passage.end] for passage in passages]
    probabilities = classifier.probabilities(texts, [pair.hypothesis] * len(texts))
    best = deciding_window(classifier.labels, probabilities, relevance(texts, pair.hypothesis))
    return Focus(Pair(texts[best], pair.hypothesis), passages[best], len(passages))


def window_size(model: HasLimit, hypothesis: str) -> int:
    """Return how long a premise may be beside `hypothesis`, and refuse one that is too long."""
    length = model.count_subwords(hypothesis)
    longest = model.max_subwords - min(_SMALLEST_WINDOW, model.max_subwords // 2)
    if length > longest:
        raise InputError(
            f"the hypothesis is {length:,} tokens long, and this model takes at most {longest:,} "
            "beside a premise; split it into shorter claims."
        )
    return min(model.good_premise_subwords, model.max_subwords - length)


def split_windows(text: str, count_subwords: Callable[[str], int], size: int) -> list[Passage]:
    """Cover a text with the windows around its sentences, less those that lie inside another."""
    cutter = WindowCutter(text, count_subwords, size)
    parts = [part for sentence in _sentences(text) for part in cutter.parts(sentence)]
    around = {cutter.window(parts, index) for index in range(len(parts))}
    windows: list[Passage] = []
    for window in sorted(around, key=lambda window: (window.start, -window.end)):
        if not windows or window.end > windows[-1].end:
            windows.append(window)
    return windows


@dataclass(frozen=True)
class WindowCutter:
    """Cuts passages of at most `size` subword tokens from a text."""

    text: str
    count_subwords: Callable[[str], int]
    size: int

    def window(self, parts: Sequence[Passage], index: int) -> Passage:
        """Return a sentence with as much of its `CONTEXT` as fits."""
        first = last = index
        for step in CONTEXT:
            start, end = min(first, index + step), max(last, index + step)
            inside = start >= 0 and end < len(parts)
            if inside and self._length(parts[start].start, parts[end].end) <= self.size:
                first, last = start, end
        return Passage(parts[first].start, parts[last].end)

    def parts(self, sentence: Passage) -> list[Passage]:
        """Keep a sentence that fits. Cut a longer one between words, into halves of a window."""
        if self._length(sentence.start, sentence.end) <= self.size:
            return [sentence]
        tokens = tokenize(self.text[sentence.start : sentence.end])
        ends = [sentence.start + token.end for token in tokens]
        parts = []
        first = 0
        while first < len(tokens):
            start = sentence.start + tokens[first].start
            if self._length(start, ends[first]) > self.size:
                raise InputError(
                    f"there is a word of {ends[first] - start:,} characters, at offset {start:,}, "
                    "which is more than this model reads at once; remove or split it."
                )
            limit = min(len(ends), first + self.size)
            measure = partial(self._length, start)
            first = bisect_right(ends, self.size // 2, first + 1, limit, key=measure)
            parts.append(Passage(start, ends[first - 1]))
        return parts

    def _length(self, start: int, end: int) -> int:
        return self.count_subwords(self.text[start:end])


def deciding_window(labels: Sequence[str], probabilities: Doubles, relevances: Doubles) -> int:
    """Choose the window that entails most surely or, if none entails, the most relevant one.

    NLI models call most unrelated text a contradiction, so their confidence cannot choose there.
    """
    if ENTAILMENT in labels:
        column = labels.index(ENTAILMENT)
        entailing = probabilities.argmax(axis=1) == column
        if entailing.any():
            return int(np.where(entailing, probabilities[:, column], 0).argmax())
    return int(relevances.argmax())


def relevance(texts: Sequence[str], hypothesis: str) -> Doubles:
    """Sum, for each text, the inverse document frequency of the hypothesis words that it holds."""
    wanted = set(split_words(fold(hypothesis)))
    shared = [sorted(wanted.intersection(split_words(fold(text)))) for text in texts]
    holders = Counter(word for words in shared for word in words)
    return np.array(
        [sum(math.log1p(len(texts) / holders[word]) for word in words) for words in shared], float
    )


def _sentences(text: str) -> Iterator[Passage]:
    """Cut at the end of each sentence, so that every token falls into one."""
    for start, end in pairwise([0, *(span.end for span in split_sentences(text)), len(text)]):
        if tokens := tokenize(text[start:end]):
            yield Passage(start + tokens[0].start, start + tokens[-1].end)
