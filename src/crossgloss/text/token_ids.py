"""Text as numbered words, and the same with its phrases joined and its words as lemmas."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from crossgloss.core.arrays import Ints, Longs
from crossgloss.text.lemmas import Lemmatizer

# A phrase is two words that meet this often, and far more often than by chance.
_LEAST_MEETINGS = 8
_LEAST_NPMI = 0.5
_COMMONEST = 80
_UNINFLECTED_SHARE = 0.15


@dataclass(frozen=True, eq=False)
class Numbered:
    """Sentence `i` is `tokens[ends[i]:ends[i + 1]]`, and token `n` is `words[n]`."""

    words: Sequence[str]
    tokens: Ints
    ends: Longs

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each word's number."""
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def counts(self) -> Longs:
        """How often each word occurs."""
        return np.bincount(self.tokens, minlength=len(self.words))

    def respelt(self, spellings: Sequence[str]) -> "Numbered":
        """Spell each word anew. Those that then agree become one."""
        numbers = {word: at for at, word in enumerate(dict.fromkeys(spellings))}
        table = np.array([numbers[word] for word in spellings], np.int32)
        return Numbered(list(numbers), table[self.tokens], self.ends)

    def joined(self, phrases: Collection[str], lemmatize: Lemmatizer) -> "Numbered":
        """Make one token of each phrase, the longest first. Its last word may be inflected."""
        words, tokens, kept = list(self.words), self.tokens.copy(), np.ones(len(self.tokens), bool)
        by_last = defaultdict(list)
        for number, lemma in enumerate(lemmatize(self.words)):
            by_last[lemma].append(number)
        order = np.argsort(self.tokens, kind="stable").astype(np.int32)
        firsts = np.concatenate([[0], self.counts.cumsum()])
        for phrase in sorted(phrases, key=lambda phrase: (-phrase.count(" "), phrase)):
            *leading, last = phrase.split(" ")
            numbers = [self.numbers.get(word, -1) for word in leading]
            if not numbers or -1 in numbers:
                continue
            starts = order[firsts[numbers[0]] : firsts[numbers[0] + 1]]
            limits = self.ends[self.ends.searchsorted(starts, "right")]
            places = starts[starts + len(numbers) < limits, None] + np.arange(len(numbers) + 1)
            endings = [*by_last[last], self.numbers.get(last, -1)]
            fits = (tokens[places[:, :-1]] == numbers).all(axis=1) & kept[places].all(axis=1)
            places = places[fits & np.isin(tokens[places[:, -1]], endings)]
            if len(places):
                tokens[places[:, 0]], kept[places[:, 1:]] = len(words), False
                words.append(phrase)
        before = np.concatenate([[0], kept.cumsum()])
        return Numbered(words, tokens[kept], before[self.ends])


class SentenceNumbering:
    """Collects sentences of words as numbers."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._tokens, self._ends = array("i"), array("q", [0])

    def add(self, words: Iterable[str]) -> None:
        """Append one sentence."""
        self._tokens.extend(map(self._numbers.__getitem__, words))
        self._ends.append(len(self._tokens))

    def finish(self) -> Numbered:
        """Return all that was added."""
        return Numbered(list(self._numbers), np.asarray(self._tokens), np.asarray(self._ends))


def find_phrases(text: Numbered, lemmatize: Lemmatizer) -> list[str]:
    """List the pairs of words that keep together, by normalised PMI (Bouma 2009)."""
    lemmas = text.respelt(lemmatize(text.words))
    size = len(lemmas.words)
    usable = np.array([word.isalpha() and len(word) > 2 for word in lemmas.words], bool)
    usable[np.argsort(-lemmas.counts)[: min(_COMMONEST, size // 100)]] = False
    fits = (usable & (lemmas.counts >= _LEAST_MEETINGS))[lemmas.tokens]
    meet = fits[:-1] & fits[1:]
    meet[text.ends[(text.ends > 0) & (text.ends < len(fits))] - 1] = False
    keys = text.tokens[:-1][meet].astype(np.int64) * size + lemmas.tokens[1:][meet]
    is_lemma = np.array([word in lemmas.numbers for word in text.words], bool)
    keys, which, meetings = np.unique(keys, return_inverse=True, return_counts=True)
    # A phrase is listed with its last word's lemma, so it must really be said that way.
    meetings[
        np.bincount(which, is_lemma[text.tokens[1:][meet]]) < _UNINFLECTED_SHARE * meetings
    ] = 0
    first, second = np.divmod(keys[meetings >= _LEAST_MEETINGS], size)
    joint = meetings[meetings >= _LEAST_MEETINGS] / max(len(fits), 1)
    chance = text.counts[first] * (lemmas.counts[second] / max(len(fits), 1) ** 2)
    is_phrase = np.log(joint / chance) >= -_LEAST_NPMI * np.log(joint)
    pairs = zip(first[is_phrase], second[is_phrase], strict=True)
    return [
        f"{text.words[a]} {lemmas.words[b]}" for a, b in pairs if text.words[a] != lemmas.words[b]
    ]
