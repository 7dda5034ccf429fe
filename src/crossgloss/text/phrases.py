"""Find the words that stand together far more often than by chance, and join them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

import numpy as np

from crossgloss.core.arrays import Longs, Mask
from crossgloss.text.token_ids import TokenIds

Lemmatize = Callable[[Sequence[str]], list[str]]

_LEAST_NPMI = 0.5
_LEAST_MEETINGS = 8
_COMMONEST = 80
_UNINFLECTED_SHARE = 0.15


def is_collocation(together: Longs, first: Longs, second: Longs, tokens: int) -> Mask:
    """Test the counts of pairs of words by normalised pointwise mutual information (Bouma 2009).

    Unlike word2phrase's score, it means the same at any size of corpus.
    """
    joint, by_chance = together / tokens, (first / tokens) * (second / tokens)
    return np.asarray(np.log(joint / by_chance) > -_LEAST_NPMI * np.log(joint))


def find_phrases(text: TokenIds, lemmatize: Lemmatize) -> list[str]:
    """List the pairs of words that keep together, with the second as its lemma."""
    lemmas = text.remapped(lemmatize(text.words))
    size = len(lemmas.words)
    usable = np.array([word.isalpha() and len(word) > 2 for word in lemmas.words], bool)
    usable[np.argsort(-lemmas.counts)[: min(_COMMONEST, size // 100)]] = False
    fits = (usable & (lemmas.counts >= _LEAST_MEETINGS))[lemmas.tokens]
    meet = fits[:-1] & fits[1:]
    meet[text.ends[(text.ends > 0) & (text.ends < len(fits))] - 1] = False
    keys = text.tokens[:-1][meet].astype(np.int64) * size + lemmas.tokens[1:][meet]
    is_lemma = np.array([word in lemmas.ids for word in text.words], bool)
    keys, which, meetings = np.unique(keys, return_inverse=True, return_counts=True)
    # A phrase is listed with its last word's lemma, so it must really be said that way.
    meetings[
        np.bincount(which, is_lemma[text.tokens[1:][meet]]) < _UNINFLECTED_SHARE * meetings
    ] = 0
    first, second = np.divmod(keys[meetings >= _LEAST_MEETINGS], size)
    together = meetings[meetings >= _LEAST_MEETINGS]
    is_phrase = is_collocation(together, text.counts[first], lemmas.counts[second], len(fits))
    pairs = zip(first[is_phrase], second[is_phrase], strict=True)
    return [
        f"{text.words[a]} {lemmas.words[b]}" for a, b in pairs if text.words[a] != lemmas.words[b]
    ]


def join_phrases(text: TokenIds, phrases: Collection[str], lemmatize: Lemmatize) -> TokenIds:
    """Make one token of each phrase, the longest first. Its last word may be inflected."""
    words, tokens, kept = list(text.words), text.tokens.copy(), np.ones(len(text.tokens), bool)
    by_last = defaultdict(list)
    for number, lemma in enumerate(lemmatize(text.words)):
        by_last[lemma].append(number)
    order = np.argsort(text.tokens, kind="stable").astype(np.int32)
    firsts = np.concatenate([[0], text.counts.cumsum()])
    for phrase in sorted(phrases, key=lambda phrase: (-phrase.count(" "), phrase)):
        *leading, last = phrase.split(" ")
        ids = [text.ids.get(word, -1) for word in leading]
        if not ids or -1 in ids:
            continue
        starts = order[firsts[ids[0]] : firsts[ids[0] + 1]]
        limits = text.ends[text.ends.searchsorted(starts, "right")]
        spans = starts[starts + len(ids) < limits, None] + np.arange(len(ids) + 1)
        endings = [*by_last[last], text.ids.get(last, -1)]
        fits = (tokens[spans[:, :-1]] == ids).all(axis=1) & kept[spans].all(axis=1)
        spans = spans[fits & np.isin(tokens[spans[:, -1]], endings)]
        if len(spans):
            tokens[spans[:, 0]], kept[spans[:, 1:]] = len(words), False
            words.append(phrase)
    before = np.concatenate([[0], kept.cumsum()])
    return TokenIds(words, tokens[kept], before[text.ends])
