"""The parts of speech of both languages, by which a translation keeps its word's class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.dictionary.entry import Pair, PartOfSpeech, fold_pair
from crossgloss.dictionary.morphology.analysers import ending
from crossgloss.dictionary.morphology.lemma_text import bare
from crossgloss.dictionary.morphology.tagger import Labels, Tagger
from crossgloss.dictionary.word_alignment import SURE_LINK, Links
from crossgloss.text.words import fold

_CHANGING_SHARE = 2 / 3


@dataclass(frozen=True, eq=False)
class WordClasses:
    """A tagger for the `source` language and one for the `target`."""

    source: Tagger
    target: Tagger

    @classmethod
    def learn(
        cls, source: Tagger, target: Tagger, seeds: Iterable[Pair], links: Mapping[str, Links]
    ) -> "WordClasses":
        """Train the target's tagger, and a source's that had too few labels, by projection."""
        pairs = list(map(fold_pair, seeds))
        if links:
            pairs += ((word, best) for word, (best,) in links["forms"].best(1, SURE_LINK).items())
        # Which of a word's homographs is meant is what these classes are to tell.
        ambiguous = {bare(key) for key in source.told if key != bare(key)}
        lemmas = source.text.lemmatize(word for word, _ in pairs)
        pairs = [pair for pair, lemma in zip(pairs, lemmas, strict=True) if lemma not in ambiguous]
        target.train(_projected(source, target, pairs))
        if not source.is_trained:
            source.train(_projected(target, source, [pair[::-1] for pair in pairs]))
        return cls(source, target)

    @cached_property
    def homographs(self) -> dict[str, list[str]]:
        """The names of each source lemma's homographs, if it has several, the commonest first."""
        found: dict[str, list[str]] = {}
        for key in self.source.told:
            if key != bare(key):
                found.setdefault(bare(key), [bare(key)]).append(key)
        count = self.source.text.lemmas.count
        return {lemma: sorted(keys, key=lambda key: -count(key)) for lemma, keys in found.items()}


def own_words(forms: Sequence[str], tagger: Tagger) -> set[str]:
    """Keep the folded forms that are words in their own right, as `tired` and `meeting` are.

    The tagger is often wrong about one form, so the form's ending must mostly change the class.
    """
    analyses = tagger.text.lemmatize.of_folded(forms)
    if not tagger.is_trained:
        return {form for form, each in zip(forms, analyses, strict=True) if each.may_be_lemma}
    lemmas = [fold(analysis.lemma) for analysis in analyses]
    differs = tagger(forms).argmax(axis=1) != tagger(lemmas).argmax(axis=1)
    endings = [ending(lemma, form)[1] for lemma, form in zip(lemmas, forms, strict=True)]
    changing, met = Counter(compress(endings, differs)), Counter(endings)
    changed = compress(zip(forms, endings, strict=True), differs)
    return {form for form, end in changed if changing[end] >= _CHANGING_SHARE * met[end]}


def agreement(source: Floats, target: Floats) -> Floats:
    """Give the probability that two words have one class, or NaN if either has none."""
    same = (source * target).sum(axis=-1)
    return np.where(source.any(axis=-1) & target.any(axis=-1), same, np.float32(np.nan))


def _projected(tagger: Tagger, other: Tagger, pairs: Sequence[Pair]) -> Labels:
    """Give translations the classes of their words. Only a verb's also passes to the lemma."""
    single = [pair for pair in pairs if " " not in "".join(pair)]
    words, translations = ([pair[side] for pair in single] for side in (0, 1))
    lemmas = tagger.text.lemmatize(words), other.text.lemmatize(translations)
    classes, votes = tagger.likeliest(lemmas[0]), defaultdict[str, Counter[PartOfSpeech]](Counter)
    for word, translation, lemma, its_lemma in zip(words, translations, *lemmas, strict=True):
        if (pos := classes.get(lemma)) == "verb":
            votes[its_lemma][pos] += 1
        elif pos and word == lemma:
            votes[translation][pos] += 1
    return {word: counts.most_common(1)[0][0] for word, counts in votes.items()}
