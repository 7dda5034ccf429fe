"""Turn ranked candidates into articles: senses, forms, parts of speech and examples."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.dictionary.articles import Article, PartOfSpeech, Translation
from crossgloss.dictionary.entries import Candidate, Entry
from crossgloss.dictionary.examples import ExampleFinder
from crossgloss.dictionary.formats.pairs import Pair, fold_pair
from crossgloss.dictionary.lexicon import LemmaText
from crossgloss.dictionary.translator import Translator
from crossgloss.text.words import fold

CANDIDATES = 5

_LEAST_CONFIDENCE = 0.06
# Two translations with this cosine, in the space of that evidence, are near-synonyms.
_SAME_SENSE = {"encoder": 0.42, "vectors": 0.6}


@dataclass(frozen=True, eq=False)
class ArticleWriter:
    """`tagged` holds the parts of speech that the inputs give, for seeds and for pivots."""

    source: LemmaText
    target: LemmaText
    translator: Translator
    examples: ExampleFinder
    known: Sequence[Pair]
    tagged: Mapping[Pair, PartOfSpeech]

    def __call__(self, entry: Entry, features: Floats) -> tuple[Article, Floats] | None:
        """Write one article, with the features of its candidates. None if it would be empty."""
        lemma = fold(entry.source)
        listed = self._known.get(lemma, {})
        rows = {fold(c.target): at for at, c in enumerate(entry.candidates)}
        new = [
            candidate
            for at, candidate in enumerate(entry.candidates)
            if fold(candidate.target) not in listed
            and (candidate.confidence >= _LEAST_CONFIDENCE or not (at or listed))
        ]
        known = [
            Candidate(target, None, 1.0, "seed", entry.candidates[rows[key]].evidence)
            if key in rows
            else Candidate(target, None, 1.0, "seed")
            for key, target in listed.items()
        ]
        if not (candidates := [*known, *new]):
            return None
        senses = self._senses([fold(candidate.target) for candidate in candidates])
        spelling = entry.source if entry.source != lemma else self.source.spelt(lemma)
        article = Article(
            source=spelling,
            candidates=tuple(map(self._translation, [lemma] * len(senses), candidates, senses)),
            pos=tuple(self._parts_of_speech.get(lemma, ())),
            name=spelling[0].isupper() and self._capitals_mark_names,
            frequency=self.source.frequency(lemma),
            forms=self.source.forms_of(lemma),
            examples=self.examples(lemma, candidates[0].target),
        )
        unknown = np.full((1, features.shape[1]), np.nan, np.float32)
        order = [rows.get(fold(candidate.target), -1) for candidate in candidates]
        return article, np.vstack([features, unknown])[order]

    def _translation(self, lemma: str, candidate: Candidate, sense: int) -> Translation:
        target = fold(candidate.target)
        is_known = target in self._known.get(lemma, ())
        return Translation(
            target=candidate.target if is_known else self.target.spelt(target),
            confidence=candidate.confidence,
            known=is_known,
            sense=sense,
            pos=self._tags.get((lemma, target)),
            frequency=self.target.frequency(target),
            forms=self.target.forms_of(target),
            evidence=candidate.evidence,
        )

    def _senses(self, words: Sequence[str]) -> list[int]:
        """Put each word with the first earlier one that is near it."""
        places = self.translator.pool.targets.places(self.target.lemmatize(words))
        near = np.zeros((len(words), len(words)), bool)
        for kind in self.translator.pool.evidence:
            if space := getattr(kind, "space", None):
                vectors = space.targets[places] * (places >= 0)[:, None]
                near |= vectors @ vectors.T >= _SAME_SENSE[kind.name]
        senses: list[int] = []
        for at in range(len(words)):
            earlier = np.flatnonzero(near[at, :at])
            senses.append(senses[earlier[0]] if len(earlier) else max(senses, default=0) + 1)
        return senses

    @property
    def _capitals_mark_names(self) -> bool:
        return self.source.language not in ("de", "lb")

    @cached_property
    def _known(self) -> dict[str, dict[str, str]]:
        known: dict[str, dict[str, str]] = defaultdict(dict)
        for source, target in self.known:
            known[fold(source)].setdefault(fold(target), target)
        return dict(known)

    @cached_property
    def _tags(self) -> dict[Pair, PartOfSpeech]:
        return {fold_pair(pair): tag for pair, tag in self.tagged.items()}

    @cached_property
    def _parts_of_speech(self) -> dict[str, Iterable[PartOfSpeech]]:
        found: dict[str, dict[PartOfSpeech, None]] = defaultdict(dict)
        for (source, _), tag in self._tags.items():
            found[source][tag] = None
        return dict(found)
