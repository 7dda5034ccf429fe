"""Read a premise that is longer than a model reads well, one window at a time."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crossgloss.errors import InputError
from crossgloss.highlights.attribution import Doubles
from crossgloss.highlights.explanation import Passage
from crossgloss.nli.classifier import Classifier, HasLimit
from crossgloss.nli.labels import ENTAILMENT
from crossgloss.nli.pairs import Pair
from crossgloss.text.words import fold, split_words, tokenize

# A hypothesis must leave at least this much room for the premise.
_SMALLEST_WINDOW = 16
_SENTENCE_END = re.compile(r"""[.!?…]["'”’)\]]*\s+|[。！？।]\s*|\n\s*\n\s*""")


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
    if classifier.count_pieces(pair.premise) <= size:
        return Focus(pair)
    passages = split_windows(pair.premise, classifier.count_pieces, size)
    texts = [pair.premise[passage.start : passage.end] for passage in passages]
    probabilities = classifier.probabilities(texts, [pair.hypothesis] * len(texts))
    best = deciding_window(classifier.labels, probabilities, relevance(texts, pair.hypothesis))
    return Focus(Pair(texts[best], pair.hypothesis), passages[best], len(passages))


def window_size(model: HasLimit, hypothesis: str) -> int:
    """Give the pieces of premise that may go with `hypothesis`, refusing one that is too long."""
    length = model.count_pieces(hypothesis)
    longest = model.max_pieces - min(_SMALLEST_WINDOW, model.max_pieces // 2)
    if length > longest:
        raise InputError(
            f"the hypothesis is {length:,} tokens long, and this model takes at most {longest:,} "
            "beside a premise; split it into shorter claims."
        )
    return min(model.good_premise_pieces, model.max_pieces - length)


def split_windows(
    text: str,
    count_pieces: Callable[[str], int],
    size: int,
    sentences: Sequence[Passage] | None = None,
) -> list[Passage]:
    """Cover a text with windows of at most `size` pieces, each overlapping the next by half.

    Windows hold whole sentences, which are found by their punctuation unless they are given. Only
    a sentence longer than a window is cut, between words.
    """

    def fits(start: int, end: int) -> bool:
        return count_pieces(text[start:end]) <= size

    units = [
        unit
        for sentence in (_sentences(text) if sentences is None else sentences)
        for unit in _fitting_parts(text, sentence, fits)
    ]
    windows: list[Passage] = []
    first = covered = 0
    while covered < len(units):
        last = max(first, covered - 1)
        while last + 1 < len(units) and fits(units[first].start, units[last + 1].end):
            last += 1
        if last >= covered:
            windows.append(Passage(units[first].start, units[last].end))
            covered = last + 1
        first += max(1, (last + 1 - first) // 2)
    return windows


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
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        if tokens := tokenize(text[start:end]):
            yield Passage(start + tokens[0].start, start + tokens[-1].end)
        start = end


def _fitting_parts(text: str, span: Passage, fits: Callable[[int, int], bool]) -> list[Passage]:
    if fits(span.start, span.end):
        return [span]
    tokens = tokenize(text[span.start : span.end])
    parts = [Passage(span.start + token.start, span.start + token.end) for token in tokens]
    for part in parts:
        if not fits(part.start, part.end):
            raise InputError(
                f"the premise holds a word of {part.end - part.start:,} characters, at offset "
                f"{part.start:,}, which is more than this model reads at once; remove or split it."
            )
    return parts
