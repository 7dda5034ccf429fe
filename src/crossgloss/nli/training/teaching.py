"""Learn from another model: its probabilities on the given pairs, and on pairs made from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress
from crossgloss.nli.classifier import Classifier, HasLimit, judge_pairs
from crossgloss.nli.data.labelled import LabelledPair
from crossgloss.nli.highlights.selection import content_words
from crossgloss.nli.labels import same_verdict
from crossgloss.nli.pairs import Pair
from crossgloss.nli.word_models.lexicon import Lexicon
from crossgloss.text.words import fold, split_words, tokenize
from crossgloss.vectors.search import top_matches
from crossgloss.vectors.vectors import Vectors, unit_length

_NEAREST = 6
_GOLD_SHARE = 0.3
# Halving the logits brings out what the teacher knows of the labels that it did not choose.
_TEMPERATURE = 2.0
# A word with this share of the text counts half in a sentence's vector (Arora et al. 2017).
_COMMON_SHARE = 1e-3


def made_pairs(pairs: Sequence[Pair], count: int, vectors: Vectors, seed: int) -> list[Pair]:
    """Make up to `count` new pairs: a hypothesis gets a like premise, or a like word."""
    if not count:
        return []
    generator, lexicon = np.random.default_rng(seed), Lexicon(vectors)
    premises = list(dict.fromkeys(pair.premise for pair in pairs))
    texts = [*premises, *(pair.hypothesis for pair in pairs)]
    words = [[fold(word) for word in split_words(text)] for text in texts]
    table, rows = lexicon.table(words)
    names = ["", *dict.fromkeys(word for sentence in words for word in sentence)]
    meanings = _sentence_vectors(table, rows)
    like_premises, _ = top_matches(meanings[len(premises) :], meanings[: len(premises)], _NEAREST)
    like_words = dict(zip(names, top_matches(table, table, _NEAREST)[0], strict=True))

    def crossed(index: int) -> Pair:
        return Pair(premises[generator.choice(like_premises[index])], pairs[index].hypothesis)

    def exchanged(index: int) -> Pair:
        text = pairs[index].hypothesis
        tokens = tokenize(text)
        if not (positions := np.flatnonzero(content_words(tokens))).size:
            return pairs[index]
        token = tokens[generator.choice(positions)]
        word = names[generator.choice(like_words.get(fold(token.text), [0]))] or token.text
        return Pair(pairs[index].premise, text[: token.start] + word + text[token.end :])

    order = np.resize(generator.permutation(len(pairs)), 2 * count).tolist()
    made = dict.fromkeys((crossed, exchanged)[generator.integers(2)](index) for index in order)
    given = set(pairs)
    return [pair for pair in made if pair not in given][:count]


def _sentence_vectors(table: Floats, rows: Sequence[Sequence[int]]) -> Floats:
    counts = np.bincount([row for sentence in rows for row in sentence], minlength=len(table))
    weighted = table * (_COMMON_SHARE / (_COMMON_SHARE + counts / max(counts.sum(), 1)))[:, None]
    return unit_length(np.array([weighted[each].sum(axis=0) for each in rows], np.float32))


def taught(
    teacher: Classifier,
    examples: Sequence[LabelledPair],
    made: Sequence[Pair],
    labels: Sequence[str],
    progress: Progress,
) -> list[LabelledPair]:
    """Give each pair a target for every label. A pair too long for the teacher keeps its own."""
    counts_as = np.array([[same_verdict(a, b) for b in labels] for a in teacher.labels], float)
    if not (counts_as.sum(axis=1) == 1).all() or not counts_as.any(axis=0).all():
        raise InputError(
            f"the teacher's labels are {', '.join(teacher.labels)}, and the pairs' are "
            f"{', '.join(labels)}; give a `teacher` that tells these apart."
        )
    pairs = [pair for pair in (*(each.pair for each in examples), *made) if _fits(teacher, pair)]
    judged = judge_pairs(teacher, pairs, progress, "Asking the teacher")
    softened = (judged @ counts_as) ** (1 / _TEMPERATURE)
    targets = dict(zip(pairs, softened / softened.sum(axis=1, keepdims=True), strict=True))
    results = []
    for example in examples:
        gold = np.array([label == example.label for label in labels], float)
        mixed = _GOLD_SHARE * gold + (1 - _GOLD_SHARE) * targets.get(example.pair, gold)
        results.append(replace(example, targets=tuple(mixed)))
    return results + [
        LabelledPair("made", pair, labels[targets[pair].argmax()], targets=tuple(targets[pair]))
        for pair in made
        if pair in targets
    ]


def _fits(teacher: Classifier, pair: Pair) -> bool:
    if not isinstance(teacher, HasLimit):
        return True
    return sum(map(teacher.count_subwords, pair.texts)) <= teacher.max_subwords
