"""The pipeline's last stage in a draft: give entries senses, forms, parts of speech, examples."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from crossgloss.core.arrays import Floats
from crossgloss.dictionary.candidates.shortlist import CandidatePool
from crossgloss.dictionary.entry import Candidate, Entry, PartOfSpeech, fold_pair
from crossgloss.dictionary.examples import ExampleFinder
from crossgloss.dictionary.formats.base import DOUBTFUL
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.known import KnownPairs
from crossgloss.dictionary.morphology.lemma_text import SURE
from crossgloss.dictionary.senses import SenseFinder
from crossgloss.text.words import fold, is_letters

_FORMS_OF_A_TRANSLATION = 8


class EntryDescriber:
    """Adds to ranked entries what the texts and the seeds say of them.

    Args:
        inputs: What `read_inputs` gave.
        pool: The generators that ranked the entries.
        classes: The part of speech of each headword that has one.
        preferred: The files to take examples from before the others.
    """

    def __init__(
        self,
        inputs: Inputs,
        pool: CandidatePool,
        classes: Mapping[str, PartOfSpeech],
        preferred: Collection[str],
    ) -> None:
        self._source, self._target = inputs.texts
        self._classes, self._known = classes, KnownPairs(inputs.seeds, {})
        self._senses, self._examples = SenseFinder(inputs, pool), ExampleFinder(inputs, preferred)
        self._tags = {fold_pair(pair): tag for pair, tag in inputs.seeds.items()}
        speller = self._target.lemmatize.speller
        words = [*(word for _, word in self._tags), *pool.target.words]
        self._spellings = speller.accepted([*filter(is_letters, words)]) if speller else {}

    def __call__(self, ranked: Entry, features: Floats, typed: str) -> tuple[Entry, Floats]:
        """Describe the headword that was `typed`, and keep the features of its candidates."""
        lemma, listed = ranked.source, self._known.applied(ranked).candidates
        words = [fold(candidate.target) for candidate in listed]
        spelling = typed if typed != lemma else self._source.spelt(lemma)
        pos = self._part_of_speech(lemma, spelling)
        soundness = 1.0 if listed and listed[0].known else self._source.soundness(lemma)
        listed = tuple(replace(each, confidence=each.confidence * soundness) for each in listed)
        candidates = tuple(
            replace(
                candidate,
                target=self._spelt(candidate, of_a_name=pos == "proper noun"),
                sense=sense,
                pos=self._tags.get((lemma, word)),
                frequency=self._target.frequency(word),
                forms=self._target.forms_of(word)[:_FORMS_OF_A_TRANSLATION],
            )
            for candidate, word, sense in zip(
                listed, words, self._senses(lemma, listed), strict=True
            )
        )
        senses: dict[int, list[str]] = defaultdict(list)
        for word, each in zip(words, candidates, strict=True):
            senses[each.sense] += [word] * (each.confidence >= DOUBTFUL or not senses[each.sense])
        entry = Entry(
            source=spelling,
            candidates=candidates,
            pos=(pos,) if pos else (),
            name=pos == "proper noun",
            frequency=self._source.frequency(lemma),
            forms=self._source.forms_of(lemma),
            form_counts=tuple(self._source.paradigm(lemma).values()),
            doubtful=soundness < SURE,
            examples=self._examples(lemma, [*senses.values()]),
        )
        rows = {fold(candidate.target): at for at, candidate in enumerate(ranked.candidates)}
        unknown = np.full((1, features.shape[1]), np.nan, np.float32)
        return entry, np.vstack([features, unknown])[[rows.get(word, -1) for word in words]]

    def sketch(self, ranked: Entry) -> Entry:
        """Add only the spelling, part of speech and examples, and nothing that the seeds tell."""
        lemma, first = ranked.source, [fold(each.target) for each in ranked.candidates[:1]]
        pos = self._part_of_speech(lemma, spelling := self._source.spelt(lemma))
        examples = self._examples(lemma, [first])
        return replace(ranked, source=spelling, pos=(pos,) if pos else (), examples=examples)

    def _spelt(self, candidate: Candidate, *, of_a_name: bool) -> str:
        """Give a word in lower case the capital that the text has, or that its spelling needs."""
        word = candidate.target
        if not word.islower():
            return word
        usual = self._target.spelt(word) if of_a_name or not candidate.known else word
        return usual if usual != word else self._spellings.get(word, word)

    def _part_of_speech(self, lemma: str, spelling: str) -> PartOfSpeech | None:
        """Let the capital tell names from nouns, in a language where it can."""
        pos = self._classes.get(lemma)
        if self._source.capitalises_nouns:
            return pos or ("noun" if spelling.istitle() else None)
        if spelling[0].isupper() and pos in (None, "noun"):
            return "proper noun"
        return "noun" if spelling[0].islower() and pos == "proper noun" else pos


def numbered_homographs(entries: Sequence[Entry]) -> list[Entry]:
    """Number the entries that are spelt alike, from the commonest."""
    alike, numbered = defaultdict(list), list(entries)
    for at, entry in enumerate(entries):
        alike[fold(entry.source)].append(at)
    for found in (found for found in alike.values() if found[1:]):
        for number, at in enumerate(sorted(found, key=lambda at: -(entries[at].frequency or 0)), 1):
            numbered[at] = replace(entries[at], homograph=number)
    return numbered
