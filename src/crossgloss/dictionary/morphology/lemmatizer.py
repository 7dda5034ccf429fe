"""Find each form's lemma, by the analysers that do best on the user's own words."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.morphology.analysers import (
    Analyser,
    Hunspell,
    Simplemma,
    Treebank,
)
from crossgloss.dictionary.morphology.annotations import Annotations, Word
from crossgloss.dictionary.morphology.readings import VOTERS, Readings, fit_weights
from crossgloss.text.hunspell import installed_speller
from crossgloss.text.words import fold, fold_all

logger = logging.getLogger(__name__)

# The weights of the votes, until a treebank corrects them. The leading analyser's is doubled.
_PRIOR = {"treebank": 3.0, "simplemma": 1.5, "hunspell": 1.5, "rules": 1.0, "listed": 1.0}
_LISTS = VOTERS.index("rules")
_LEAST_OWN = 0.02
# Forms outnumber lemmas, so to take one for a lemma counts for more.
_FORMS_A_LEMMA = 3
_MOST_SENTENCES_FITTED = 5000


class Analysis(NamedTuple):
    """A form's `lemma` with its capitals, and how likely that is.

    A form `may_be_lemma` if some list has it as one, as with `meeting` and `tired`.
    """

    lemma: str
    probability: float = 1.0
    may_be_lemma: bool = True


class Learnt(NamedTuple):
    """A lemmatiser's weights and words, and in four columns the analyses that it has made."""

    weights: Doubles
    listed: list[str]
    usual: list[str]
    forms: list[str]
    lemmas: list[str]
    chances: Doubles
    may_be: Mask


class Lemmatizer:
    """Weighs simplemma, Hunspell and a treebank. Without a language a word is its own lemma.

    Args:
        language: Its tag.
        annotations: The user's treebanks and lemma table.
        listed: The words that the user's dictionaries have.
        commonest: The forms of the text as they are typed, the commonest first.
        learnt: What `learnt` gave for the same language and annotations, in place of the last two.
    """

    def __init__(
        self,
        language: str | None,
        annotations: Annotations | None = None,
        listed: Collection[str] = (),
        commonest: Sequence[str] = (),
        learnt: Learnt | None = None,
    ) -> None:
        self.language, self.annotations = language or "", annotations or Annotations()
        self.simplemma = Simplemma.of(language) if language else None
        self.speller = installed_speller(language) if language else None
        self._listed, self._analyses = set(map(fold, listed)), dict[str, Analysis]()
        self._usual = {fold(form): form for form in reversed(commonest)}
        self._analysers: dict[str, Analyser] = {}
        if self.simplemma:
            self._analysers["simplemma"] = self.simplemma
        if self.speller:
            self._analysers["hunspell"] = Hunspell(self.speller, self.simplemma)
        sentences = self.annotations.sentences
        if learnt:
            self._weights, self._listed = learnt.weights, set(learnt.listed)
            self._usual = dict(zip(fold_all(learnt.usual), learnt.usual, strict=True))
            found = map(Analysis, learnt.lemmas, learnt.chances.tolist(), learnt.may_be.tolist())
            self._analyses = dict(zip(learnt.forms, found, strict=True))
        else:
            leader = self._leader()
            self._weights = np.tile([_PRIOR[name] * (1 + (name == leader)) for name in VOTERS], 2)
            self._fit(sentences)
        if sentences:
            self._analysers |= Treebank(chain.from_iterable(sentences)).analysers
            self._listed |= {fold(word.lemma) for words in sentences for word in words}
        if language and not (self or learnt):
            message = "No lemmas are known for %r, so forms stay; Hunspell or a treebank helps."
            logger.warning(message, language)

    def __bool__(self) -> bool:
        return bool(self._analysers or self.annotations.table)

    def learnt(self) -> Learnt:
        """Give what took long to find."""
        found = self._analyses.values()
        return Learnt(
            *(self._weights, [*self._listed], [*self._usual.values()], [*self._analyses]),
            [each.lemma for each in found],
            np.array([each.probability for each in found]),
            np.array([each.may_be_lemma for each in found]),
        )

    def __call__(self, words: Iterable[str]) -> list[str]:
        """List the folded lemmas of folded words. In a phrase only the last word changes."""
        split = [word.rpartition(" ") for word in words]
        found = zip(split, self.of_folded([last for *_, last in split]), strict=True)
        return [first + gap + fold(analysis.lemma) for (first, gap, _), analysis in found]

    def of_folded(self, words: Iterable[str]) -> list[Analysis]:
        """Analyse words with the capitals that the text usually gives them."""
        return self.analyse([self._usual.get(word, word) for word in words])

    def analyse(self, forms: Sequence[str], progress: Progress = no_progress) -> list[Analysis]:
        """Analyse forms as they are typed inside a sentence."""
        new = [f for f in dict.fromkeys(forms) if f not in self._analyses and f[:1].isalpha()]
        if new and self:
            self._analyses.update(zip(new, self._analysed(new, progress), strict=True))
        return [self._analyses.get(form) or Analysis(form) for form in forms]

    def overruled(self, form: str) -> Analysis | None:
        """Look a form up in the user's lemma table."""
        if not (rows := self.annotations.table.get(fold(form))):
            return None
        lemma = min(rows, key=lambda row: row.form != form).lemma
        return Analysis(lemma, 1.0, fold(lemma) == fold(form))

    def knows(self, word: str) -> bool:
        """Say whether simplemma's list has the word."""
        return bool(self.simplemma and self.simplemma.knows(word))

    def _analysed(self, forms: Sequence[str], progress: Progress) -> Iterator[Analysis]:
        readings = self._readings(forms, self._analysers, self._listed, progress)
        scores = readings.features(endings=len(self._weights) > 2 * len(VOTERS)) @ self._weights
        own = readings.shares(scores)[readings.own]
        # What is itself read as a form, as `akart` is, makes a poor lemma for other forms.
        as_lemma = {fold(forms[at]): own[at] for at in np.argsort(own).tolist()}
        doubts = np.log([max(as_lemma.get(lemma, 1), _LEAST_OWN) for lemma in readings.lemmas])
        doubts[readings.own] = 0
        shares = readings.shares(scores + doubts)
        best = np.lexsort((-shares, readings.rows))[readings.own]
        is_listed = readings.votes[readings.own, :_LISTS].any(axis=1) & (own >= _LEAST_OWN)
        columns = best, shares[best], is_listed | (best == readings.own)
        for form, at, share, may_be in zip(forms, *map(np.ndarray.tolist, columns), strict=True):
            yield self.overruled(form) or Analysis(readings.spellings[at], share, may_be)

    def _leader(self) -> str | None:
        """Choose simplemma, unless it takes more lemmas for forms than Hunspell errs either way."""
        hunspell = self._analysers.get("hunspell")
        if not (self.simplemma and isinstance(hunspell, Hunspell)):
            return next(iter(self._analysers), None)
        lead = self.simplemma.lost_lemmas - _FORMS_A_LEMMA * hunspell.listed_forms
        return "hunspell" if lead > 0 and lead > hunspell.lost_lemmas else "simplemma"

    def _fit(self, sentences: Sequence[Sequence[Word]]) -> None:
        """Fit the weights on each half of a treebank, with what the other half teaches."""
        fitted = sentences[:: len(sentences) // _MOST_SENTENCES_FITTED + 1]
        halves = [
            [word for words in half for word in words if word.lemma and word.form[0].isalpha()]
            for half in (fitted[: len(fitted) // 2], fitted[len(fitted) // 2 :])
        ]
        if all(halves):
            parts = [self._labelled(*halves), self._labelled(*reversed(halves))]
            self._weights = fit_weights(parts, self._weights)

    def _labelled(self, taught: list[Word], tested: list[Word]) -> tuple[Readings, Doubles]:
        gold: dict[str, Counter[str]] = defaultdict(Counter)
        for word in tested:
            gold[word.form if word.lemma[0].isupper() else fold(word.form)][fold(word.lemma)] += 1
        listed = self._listed | {fold(word.lemma) for word in taught}
        readings = self._readings([*gold], self._analysers | Treebank(taught).analysers, listed)
        counts = list(gold.values())
        pairs = zip(readings.rows.tolist(), readings.lemmas, strict=True)
        return readings, np.array([counts[at][lemma] / counts[at].total() for at, lemma in pairs])

    @staticmethod
    def _readings(
        forms: Sequence[str],
        analysers: dict[str, Analyser],
        listed: Collection[str],
        progress: Progress = no_progress,
    ) -> Readings:
        votes = {name: analyser(forms, progress) for name, analyser in analysers.items()}
        return Readings.of(forms, votes, listed)
