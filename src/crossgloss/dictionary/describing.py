"""The pipeline's last stage in a draft: give entries senses, forms, parts of speech, examples."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.dictionary.entry import Entry, PartOfSpeech, Quotation, fold_pair
from crossgloss.dictionary.formats.pairs import TaggedPairs
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.known import KnownPairs
from crossgloss.dictionary.lemma_text import LemmaText
from crossgloss.dictionary.pipeline import Translator
from crossgloss.dictionary.texts import Quotable
from crossgloss.text.languages import primary_language
from crossgloss.text.lemmas import Lemmatizer
from crossgloss.text.words import fold, split_words, tokenize

_LEAST_CONFIDENCE = 0.06
# Two translations with this cosine, in the space of that generator, are near-synonyms.
_SAME_SENSE = {"encoder": 0.42, "vectors": 0.6}
_CAPITALISED_NOUNS = ("de", "lb")

_SHOWN = 3
_CONSIDERED = 12
_BEST_LENGTH = 8
_TRANSLATED_BONUS = 2.0
# Sentences that share more of their words are variants of each other.
_ALIKE = 0.5


class EntryDescriber:
    """Adds to ranked entries what the texts, the `seeds` and the source's pivots say of them."""

    def __init__(self, inputs: Inputs, seeds: TaggedPairs, translator: Translator) -> None:
        self._source, self._target = inputs.texts
        self._pool, self._known = translator.pool, KnownPairs(seeds, {})
        self._examples = ExampleFinder(self._source, inputs.quotable, self._target.lemmatize)
        tagged = (*(left for left, _ in inputs.pivots), seeds)
        self._tags: dict[str, dict[str, PartOfSpeech]] = defaultdict(dict)
        for pair, tag in (item for pairs in tagged for item in pairs.items()):
            if tag:
                source, target = fold_pair(pair)
                self._tags[source][target] = tag

    def __call__(self, ranked: Entry, features: Floats, typed: str) -> tuple[Entry, Floats]:
        """Describe the headword that was `typed`, and keep the features of its candidates."""
        lemma, tags = ranked.source, self._tags.get(ranked.source, {})
        listed = self._known.applied(ranked).candidates
        kept = [c for at, c in enumerate(listed) if c.confidence >= _LEAST_CONFIDENCE or not at]
        words = [fold(candidate.target) for candidate in kept]
        candidates = (
            replace(
                candidate,
                target=candidate.target if candidate.known else self._target.spelt(word),
                sense=sense,
                pos=tags.get(word),
                frequency=self._target.frequency(word),
                forms=self._target.forms_of(word),
            )
            for candidate, word, sense in zip(kept, words, self._senses(words), strict=True)
        )
        spelling = typed if typed != lemma else self._source.spelt(lemma)
        language = primary_language(self._source.lemmatize.language)
        entry = Entry(
            source=spelling,
            candidates=tuple(candidates),
            pos=tuple(dict.fromkeys(tags.values())),
            name=spelling[0].isupper() and language not in _CAPITALISED_NOUNS,
            frequency=self._source.frequency(lemma),
            forms=self._source.forms_of(lemma),
            examples=self._examples(lemma, words[0]) if words else (),
        )
        rows = {fold(candidate.target): at for at, candidate in enumerate(ranked.candidates)}
        unknown = np.full((1, features.shape[1]), np.nan, np.float32)
        return entry, np.vstack([features, unknown])[[rows.get(word, -1) for word in words]]

    def _senses(self, words: Sequence[str]) -> list[int]:
        """Put each word with the first earlier one that is near it."""
        indices = self._pool.target.indices(self._target.lemmatize(words))
        near = np.zeros((len(words), len(words)), bool)
        for generator in self._pool.generators:
            if generator.name in _SAME_SENSE and (space := getattr(generator, "space", None)):
                vectors = space.targets[indices] * (indices >= 0)[:, None]
                near |= vectors @ vectors.T >= _SAME_SENSE[generator.name]
        senses: list[int] = []
        for at in range(len(words)):
            earlier = np.flatnonzero(near[at, :at])
            senses.append(senses[earlier[0]] if len(earlier) else max(senses, default=0) + 1)
        return senses


class ExampleFinder:
    """Ranks sentences by how common their words are, and by whether they have a translation."""

    def __init__(
        self, analysed: LemmaText, quotable: Sequence[Quotable], target: Lemmatizer
    ) -> None:
        self._analysed, self._quotable, self._target = analysed, quotable, target
        text = analysed.lemmas
        numbers = np.array([sentence.at for sentence in quotable], np.int64)
        lengths = text.ends[numbers + 1] - text.ends[numbers]
        sentence_ids = np.repeat(np.arange(len(numbers)), lengths)
        positions = (
            np.arange(len(sentence_ids))
            + (text.ends[numbers] - (lengths.cumsum() - lengths))[sentence_ids]
        )
        lemmas = text.tokens[positions]
        log_ratios = np.log(text.counts.max(initial=1) / text.counts.clip(min=1)).clip(min=4)
        scores = -np.bincount(sentence_ids, log_ratios[lemmas], len(numbers)) / lengths.clip(min=1)
        scores -= 0.2 * np.abs(lengths - _BEST_LENGTH)
        scores += _TRANSLATED_BONUS * np.array([bool(each.translation) for each in quotable])
        order = np.lexsort((-scores[sentence_ids], lemmas))
        self._ranked = sentence_ids[order]
        self._firsts = lemmas[order].searchsorted(np.arange(len(text.words) + 1))

    def __call__(self, lemma: str, translation: str) -> tuple[Quotation, ...]:
        """Find examples, those first whose translation holds the word's."""
        if (number := self._analysed.lemmas.ids.get(lemma)) is None:
            return ()
        rows = self._ranked[self._firsts[number] : self._firsts[number + 1]][:_CONSIDERED]
        sentences = [self._quotable[row] for row in dict.fromkeys(rows.tolist())]
        wanted = self._lemmas_of(translation)
        sentences.sort(key=lambda each: not wanted <= self._lemmas_of(each.translation))
        chosen: list[Quotation] = []
        for example in (e for sentence in sentences for e in self._marked(sentence, lemma)):
            if len(chosen) < _SHOWN and not any(_alike(example.text, c.text) for c in chosen):
                chosen.append(example)
        return tuple(chosen)

    def _lemmas_of(self, translation: str | None) -> set[str]:
        return set(self._target(split_words(fold(translation or ""))))

    def _marked(self, sentence: Quotable, lemma: str) -> Iterator[Quotation]:
        words = [token for token in tokenize(sentence.text) if token.is_word]
        width = lemma.count(" ") + 1
        runs = [words[at : at + width] for at in range(len(words) - width + 1)]
        typed = [" ".join(fold(word.text) for word in run) for run in runs]
        for run, form, found in zip(runs, typed, self._analysed.lemmatize(typed), strict=True):
            if lemma in (form, found):
                start, end = run[0].start, run[-1].end
                yield Quotation(sentence.text, start, end, sentence.source, sentence.translation)
                return


def _alike(first: str, second: str) -> bool:
    left, right = (set(fold(text).rstrip(".!?").split()) for text in (first, second))
    return len(left & right) > _ALIKE * len(left | right)
