"""The pipeline's second stage: the words of each language, from the commonest down."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crossgloss.core.arrays import Longs
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.lemma_text import LemmaText
from crossgloss.text.hunspell import installed_speller
from crossgloss.text.languages import primary_language
from crossgloss.text.lemmas import Lemmatizer
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

NONE = -1
"""Stands for the index of a word that is missing."""

# Seeds with this share of lemmas among their translations ask for a dictionary of lemmas.
_LEMMA_SHARE = 0.8
# One more occurrence is asked of a word for each of these sizes that the text passes.
_TEXT_SIZES = (50_000, 1_000_000)
_FEWEST_TARGETS = 30_000


@dataclass(frozen=True, eq=False)
class Lexicon:
    """One language's folded `words`, the most frequent first, which may be lemmas or any forms."""

    words: Sequence[str]
    spellings: Mapping[str, str]
    lemmatize: Lemmatizer
    is_lemmatised: bool

    @cached_property
    def ids(self) -> dict[str, int]:
        """Each word's index."""
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def lemmas(self) -> list[str]:
        """Each word's lemma."""
        return self.lemmatize(self.words)

    def rank(self, word: str) -> int:
        """Return a folded word's index. A missing word comes last."""
        return self.ids.get(word, len(self.words))

    def indices(self, words: Iterable[str]) -> Longs:
        """Find folded words, with `NONE` for those that are missing."""
        return np.array([self.ids.get(word, NONE) for word in words], np.int64)


def build_lexicons(
    inputs: Inputs, vector_words: Sequence[Sequence[str]], headwords: int | None, progress: Progress
) -> tuple[Lexicon, Lexicon]:
    """List the commonest `headwords` of the source, and the target words to choose among."""
    targets = max(_FEWEST_TARGETS, headwords * 3 // 2) if headwords and inputs.is_draft else None
    as_lemmas = inputs.is_draft, inputs.is_draft or _seeds_are_lemmas(inputs)
    lexicons = []
    for side, (text, limit) in enumerate(zip(inputs.texts, (headwords, targets), strict=True)):
        words = _by_frequency(text, vector_words[side], as_lemmas=as_lemmas[side])
        if limit and inputs.is_draft:
            words = _real_lemmas(text, words, limit, progress)
        words = [*words[:limit], *(word for pivot in inputs.pivots for word, _ in pivot[side])]
        if side and as_lemmas[side] and inputs.encoder:
            words += text.lemmatize.reserve(words)
        if not side and not words:
            # With no text of the source language, the words that are asked for stand for it.
            words = [*(word for word, _ in inputs.seeds), *inputs.words]
        if not words:
            raise InputError("found no words of one language; check `languages` and their order.")
        spellings = first_spellings(words)
        lexicons.append(Lexicon(list(spellings), spellings, text.lemmatize, as_lemmas[side]))
    return lexicons[0], lexicons[1]


def first_spellings(words: Iterable[str]) -> dict[str, str]:
    """Give each folded word the spelling that it first has."""
    spellings: dict[str, str] = {}
    for word in words:
        spellings.setdefault(fold(word), word)
    return spellings


def _seeds_are_lemmas(inputs: Inputs) -> bool:
    targets, lemmatize = [fold(target) for _, target in inputs.seeds], inputs.texts[1].lemmatize
    own = sum(map(str.__eq__, targets, lemmatize(targets)))
    if are_lemmas := bool(lemmatize) and own > _LEMMA_SHARE * len(targets):
        logger.info("The seeds' translations are lemmas, so the candidates are lemmas too.")
    return are_lemmas


def _by_frequency(text: LemmaText, vector_words: Sequence[str], *, as_lemmas: bool) -> list[str]:
    """Rank the words of the text and of the vectors together, spelt as the vectors spell them."""
    normalise = text.lemmatize if as_lemmas else list
    counted, translated = (
        text.lemmas if as_lemmas else text.parallel,
        {*normalise(text.parallel.words)},
    )
    least = 1 + sum(len(counted.tokens) > size for size in _TEXT_SIZES)
    shares: dict[str, float] = defaultdict(float)
    for word, count in zip(counted.words, counted.counts.tolist(), strict=True):
        is_attested = count >= least or (word in translated and text.lemmatize.knows(word))
        if is_attested and word[:1].isalpha():
            shares[word] = count / (len(counted.tokens) + 1e6)
    spelt = [word.replace("_", " ") for word in vector_words]
    # By Zipf's law, a word's share of its text is about a tenth over its rank.
    for rank, word in enumerate(normalise(map(fold, spelt))):
        shares[word] += 0.1 / (rank + 3)
    spellings = first_spellings(spelt)
    return [spellings.get(word, word) for word in sorted(shares, key=lambda word: -shares[word])]


def _real_lemmas(
    text: LemmaText, ranked: Sequence[str], limit: int, progress: Progress
) -> list[str]:
    """Fold the commonest lemmas, and leave out figures and what is misspelt."""
    wordlike = [fold(w) for w in ranked if w[:1].isalpha() and not any(map(str.isdigit, w))]
    lemmas = wordlike[: 2 * limit]
    real = _well_spelt(text, {word for lemma in lemmas for word in lemma.split(" ")}, progress)
    return [lemma for lemma in lemmas if real.issuperset(lemma.split(" "))]


def _well_spelt(text: LemmaText, words: Collection[str], progress: Progress) -> set[str]:
    """Keep what Hunspell accepts. What simplemma does not know must be its own stem."""
    language, known = text.lemmatize.language, set(filter(text.lemmatize.knows, words))
    if (speller := installed_speller(language)) is None:
        logger.info("No Hunspell dictionary for %s is installed to filter by.", language)
        is_enough = 2 * len(known) > len(words) and len(text.lemmas.tokens) > _TEXT_SIZES[0]
        return known if is_enough else set(words)
    # simplemma leaves some forms as they are, which shows in their having no other form.
    # Hunspell's English stems are no test of that, since they lose -ly and -ness.
    if primary_language(language) != "en":
        known = {word for word in known if text.forms.get(word, "") != word}
    stems = speller.stems(sorted(set(words) - known), progress)
    own = {word for word, found in stems.items() if word in map(fold, found)}
    return own.union(speller.accepted(sorted(known), progress))
