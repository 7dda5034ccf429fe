"""The analysers, each of which proposes lemmas for a form as it is typed."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice

from rapidfuzz.distance import Prefix

from crossgloss.core.progress import Progress, no_progress
from crossgloss.dictionary.morphology.annotations import Word
from crossgloss.text.hunspell import Speller
from crossgloss.text.languages import supported_language
from crossgloss.text.words import fold

Votes = list[Mapping[str, float]]
"""For each form, the lemmas that are proposed, each with the strength of its vote."""
Analyser = Callable[[Sequence[str], Progress], Votes]
Ending = tuple[str, str]
"""What a lemma loses at its end, and what it gains there, to become a form."""

_PROBES = 1000
_LONGEST_SUFFIX = 7
_RULES_TRIED = 3


def ending(lemma: str, form: str) -> Ending:
    """Cut off what two folded words share at their start."""
    shared = Prefix.similarity(lemma, form)
    return lemma[shared:], form[shared:]


class Simplemma:
    """simplemma's list of forms, which gives one lemma for each."""

    def __init__(self, code: str) -> None:
        self._code = code

    @classmethod
    @cache
    def of(cls, language: str) -> "Simplemma | None":
        """Find the language's list, if there is one. It is shared, as a pass takes seconds."""
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        code = supported_language(language, SUPPORTED_LANGUAGES)
        return cls(code) if code else None

    @property
    def listing(self) -> Mapping[str, str]:
        """Each form's lemma."""
        from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

        return DEFAULT_DICTIONARY_FACTORY.get_dictionary(self._code)

    @cached_property
    def lemmas(self) -> Counter[str]:
        """How many other forms lead to each lemma."""
        return Counter(lemma for form, lemma in self.listing.items() if form != lemma)

    @cached_property
    def lost_lemmas(self) -> float:
        """The share of its own lemmas that it also takes for forms, as Hungarian `élet`."""
        lemmas, listing = list(filter(self.inflects, self.lemmas)), self.listing
        return sum(listing.get(each, each) != each for each in lemmas) / max(len(lemmas), 1)

    @cached_property
    def probes(self) -> list[str]:
        """An even sample of the inflected forms."""
        listing = self.listing
        spread = islice(listing, 0, None, len(listing) // _PROBES + 1)
        return [form for form in spread if fold(listing[form]) != fold(form)]

    def inflects(self, word: str) -> bool:
        """Say whether a word has a paradigm of its own, as a gerund with one plural has not."""
        return self.lemmas[word] > 1

    def knows(self, form: str) -> bool:
        """Say whether the form is listed, with or without a capital."""
        from simplemma import is_known

        return bool(form) and is_known(form, self._code)

    def __call__(self, forms: Sequence[str], progress: Progress) -> Votes:
        """Look the forms up. The lemma of one that is not listed is a guess, with half a vote."""
        from simplemma import lemmatize

        votes: Votes = []
        for form in forms:
            lemma = lemmatize(form, self._code)
            if not self.knows(form):
                votes.append({lemma: 0.5} if fold(lemma) != fold(form) else {})
            elif form in self.lemmas:
                # It takes Hungarian `élet` for a form of `éle`, and yet `életet` for one of `élet`.
                votes.append({form: 0.9 if self.inflects(form) else 0.1} | {lemma: 1.0})
            else:
                votes.append({lemma: 1.0})
        return votes


class Hunspell:
    """A spelling dictionary's stems."""

    def __init__(self, speller: Speller, simplemma: Simplemma | None) -> None:
        self._speller, self._simplemma = speller, simplemma

    def __call__(self, forms: Sequence[str], progress: Progress) -> Votes:
        """Give each stem a vote."""
        return [
            {
                stem: -math.log10(self.listed_forms) if fold(stem) == fold(form) else 1.0
                for stem in stems
            }
            for form, stems in zip(forms, self._stems(forms, progress), strict=True)
        ]

    @cached_property
    def listed_forms(self) -> float:
        """The share of inflected forms that it has as stems, which weakens its vote for those."""
        return self._share_of_stems(self._simplemma.probes if self._simplemma else [])

    @property
    def lost_lemmas(self) -> float:
        """The share of the lemmas with the most forms that it does not have as stems."""
        counts = self._simplemma.lemmas if self._simplemma else Counter()
        lemmas = [lemma for lemma, _ in counts.most_common(_PROBES // 2)]
        return 1 - self._share_of_stems(lemmas)

    def _share_of_stems(self, words: Sequence[str]) -> float:
        found = zip(words, self._stems(words, no_progress), strict=True)
        is_stem = [fold(word) in map(fold, stems) for word, stems in found if stems]
        return (sum(is_stem) + 1) / (len(is_stem) + 10)

    def _stems(self, forms: Sequence[str], progress: Progress) -> list[list[str]]:
        stems = self._speller.stems(forms, progress)
        return [stems[form] for form in forms]


class Treebank:
    """The lemmas of a treebank's forms, and rules for other forms by their last letters."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._lemmas: dict[str, Counter[str]] = defaultdict(Counter)
        for word in words:
            if word.lemma:
                self._lemmas[fold(word.form)][word.lemma] += 1
        self._rules: dict[str, Counter[Ending]] = defaultdict(Counter)
        for form, lemmas in self._lemmas.items():
            for rule in {ending(fold(lemma), form): None for lemma in lemmas}:
                for length in range(max(len(rule[1]), 1), min(len(form), _LONGEST_SUFFIX) + 1):
                    self._rules[form[-length:]][rule] += 1
        self._shares: dict[str, dict[Ending, float]] = {"": {}}

    @property
    def analysers(self) -> dict[str, Analyser]:
        """Its two votes, by name."""
        return {"treebank": self._seen, "rules": self._guessed}

    def _seen(self, forms: Sequence[str], progress: Progress) -> Votes:
        found = (self._lemmas.get(fold(form), Counter()) for form in forms)
        return [{lemma: math.log1p(n) for lemma, n in each.items()} for each in found]

    def _guessed(self, forms: Sequence[str], progress: Progress) -> Votes:
        return [
            {
                form[: len(form) - len(gained)] + lost: share
                for (lost, gained), share in self._likeliest(fold(form)[-_LONGEST_SUFFIX:]).items()
                if len(gained) < len(form)
            }
            for form in forms
        ]

    def _likeliest(self, suffix: str) -> dict[Ending, float]:
        """Share a vote among the rules, and back off to a shorter suffix as Witten and Bell do."""
        if suffix not in self._shares:
            shorter = self._likeliest(suffix[1:])
            if (counts := self._rules.get(suffix)) is None:
                return shorter
            shares = {
                rule: counts[rule] + len(counts) * shorter.get(rule, 0)
                for rule in [*counts, *shorter]
            }
            best = sorted(shares, key=lambda rule: -shares[rule])[:_RULES_TRIED]
            self._shares[suffix] = {r: shares[r] / (counts.total() + len(counts)) for r in best}
        return self._shares[suffix]
