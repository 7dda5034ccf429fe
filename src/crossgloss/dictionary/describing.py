"""The pipeline's last stage in a draft: give entries senses, forms, parts of speech, examples."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.dictionary.entry import Entry, PartOfSpeech, fold_pair
from crossgloss.dictionary.examples import ExampleFinder
from crossgloss.dictionary.formats.pairs import TaggedPairs
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.known import KnownPairs
from crossgloss.dictionary.pipeline import Translator
from crossgloss.text.languages import primary_language
from crossgloss.text.words import fold

_LEAST_CONFIDENCE = 0.06
# Two translations with this cosine, in the space of that generator, are near-synonyms.
_SAME_SENSE = {"encoder": 0.42, "vectors": 0.6}
_CAPITALISED_NOUNS = ("de", "lb")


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
