"""Find phrases that translate one word, such as `coat of arms`, in aligned sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from crossgloss.dictionary.entry import Pair
from crossgloss.dictionary.morphology.lemma_text import LemmaText
from crossgloss.dictionary.word_alignment import Links

_LONGEST = 4
_PHRASES_A_WORD = 3
_LEAST_SHARE = 0.15
_FEWEST_USUAL = 3
# No phrase opens with one of so many commonest words, or ends with one of half as many.
_FUNCTION_WORDS = 40


def aligned_spans(links: Links, target: LemmaText) -> dict[Pair, int]:
    """Count, for each source lemma, the runs of target words that are all linked to it.

    Runs are counted as lemmas, and spelt in the least inflected way in which any was met.
    """
    counts: dict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)
    spellings: dict[tuple[int, ...], Counter[tuple[str, ...]]] = defaultdict(Counter)
    for start, end in _runs(links):
        lemmas = tuple(links.target.tokens[start:end].tolist())
        counts[links.source.tokens[links.partners[start]]][lemmas] += 1
        spellings[lemmas][tuple(map(target.forms.word_at, range(start, end)))] += 1

    def spelt(lemmas: tuple[int, ...]) -> str:
        plain, found = [links.target.words[at] for at in lemmas], spellings[lemmas]
        return " ".join(max(found, key=lambda fs: (sum(map(str.__eq__, fs, plain)), found[fs])))

    return {
        (links.source.words[word], spelt(lemmas)): count
        for word, runs in counts.items()
        for lemmas, count in runs.most_common(_PHRASES_A_WORD)
        if count >= _LEAST_SHARE * links.source.counts[word]
    }


def usual_phrases(links: Links, target: LemmaText) -> set[str]:
    """Find the phrases that translate most uses of some word, as `index finger` does."""
    return {
        phrase
        for (word, phrase), count in aligned_spans(links, target).items()
        if count >= max(_FEWEST_USUAL, links.source.count(word) / 2)
    }


def _runs(links: Links) -> Iterator[tuple[int, int]]:
    """Find where each run starts and ends. It may have words with no partner inside."""
    text = links.target
    ranks = np.argsort(np.argsort(-text.counts, kind="stable"))[text.tokens]
    common = min(_FUNCTION_WORDS, len(text.words) // 100)
    is_word = np.array([word[0].isalpha() for word in text.words], bool)[text.tokens]
    linked = np.flatnonzero((links.partners >= 0) & is_word)
    edges = np.flatnonzero(np.diff(links.partners[linked], prepend=-1, append=-1))
    for at in np.flatnonzero(np.diff(edges) > 1).tolist():
        run = linked[edges[at] : edges[at + 1]].tolist()
        firsts = [each for each in run if ranks[each] >= common]
        lasts = [each for each in run if ranks[each] >= common // 2]
        if firsts and 0 < lasts[-1] - firsts[0] < _LONGEST:
            yield firsts[0], lasts[-1] + 1
