"""The pipeline's second stage: the words of each language, from the commonest down."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress
from crossgloss.dictionary.inputs import Inputs
from crossgloss.dictionary.morphology.lemma_text import LemmaText, bare, fewest_occurrences
from crossgloss.dictionary.morphology.lemmatizer import Lemmatizer
from crossgloss.dictionary.morphology.tagger import Tagger
from crossgloss.dictionary.token_file import Tier
from crossgloss.dictionary.word_classes import own_words
from crossgloss.text.words import fold, is_letters

logger = logging.getLogger(__name__)

NONE = -1
"""Stands for the index of a word that is missing."""

# Seeds with this share of lemmas among their translations ask for a dictionary of lemmas.
_LEMMA_SHARE = 0.8
_FEWEST_TARGETS = 40_000
_ENOUGH_LEMMAS, _LARGEST_RESERVE = 25_000, 50_000
_SMALL_TEXT = 50_000


@dataclass(frozen=True, eq=False)
class Lexicon:
    """One language's folded `words`, the most frequent first, which may be lemmas or any forms."""

    words: Sequence[str]
    spellings: Mapping[str, str]
    lemmatize: Lemmatizer
    is_lemmatised: bool
    tagger: Tagger | None = None

    @cached_property
    def ids(self) -> dict[str, int]:
        """Each word's index."""
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def lemmas(self) -> list[str]:
        """Each word's lemma."""
        return self.lemmatize(self.words)

    @cached_property
    def classes(self) -> Floats | None:
        """Each word's probability for each part of speech, in a draft."""
        return self.tagger(self.words) if self.tagger else None

    def rank(self, word: str) -> int:
        """Return a folded word's index. A missing word comes last."""
        return self.ids.get(word, len(self.words))

    def indices(self, words: Iterable[str]) -> Longs:
        """Find folded words, with `NONE` for those that are missing."""
        return np.array([self.ids.get(word, NONE) for word in words], np.int64)

    def extended(self, words: Iterable[str]) -> "Lexicon":
        """Add folded words at the rare end."""
        spellings = {**self.spellings} | {word: word for word in words if word not in self.ids}
        return replace(self, words=list(spellings), spellings=spellings)


def build_lexicons(
    inputs: Inputs, vector_words: Sequence[Sequence[str]], headwords: int | None, progress: Progress
) -> tuple[Lexicon, Lexicon]:
    """List the commonest `headwords` of the source, and the target words to choose among."""
    classes = inputs.classes
    taggers = (classes.source, classes.target) if classes else (None, None)
    targets = max(_FEWEST_TARGETS, 2 * headwords) if headwords and classes else None
    as_lemmas = bool(classes), bool(classes) or _seeds_are_lemmas(inputs)
    lexicons = []
    for side, (text, limit) in enumerate(zip(inputs.texts, (headwords, targets), strict=True)):
        counted = text.lemmas if as_lemmas[side] else text.forms
        shares = _shares(text, counted, vector_words[side], as_lemmas=as_lemmas[side])
        if side and (tagger := taggers[side]):
            forms = _shares(text, text.forms, vector_words[side], as_lemmas=False)
            commonest = sorted(filter(is_letters, forms), key=lambda word: -forms[word])[:limit]
            own = own_words(commonest, tagger)
            shares = {form: forms[form] for form in commonest if form in own} | shares
        words = sorted(shares, key=lambda word: -shares[word])
        if limit and classes:
            words = _real_words(text, words, limit, progress)
        else:
            spellings = first_spellings(word.replace("_", " ") for word in vector_words[side])
            words = [spellings.get(word, word) for word in words]
        words = [*words[:limit], *(word for pivot in inputs.pivots for word, _ in pivot[side])]
        if side and as_lemmas[side] and inputs.encoder:
            words += _reserve(text.lemmatize, words)
        if not side and not words:
            # With no text of the source language, the words that are asked for stand for it.
            words = [*(word for word, _ in inputs.seeds), *inputs.words]
        if not words:
            raise InputError("found no words of one language; check `languages` and their order.")
        spelt = first_spellings(words)
        lexicons.append(Lexicon([*spelt], spelt, text.lemmatize, as_lemmas[side], taggers[side]))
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


def _shares(
    text: LemmaText, counted: Tier, vector_words: Sequence[str], *, as_lemmas: bool
) -> dict[str, float]:
    """Tell how common the words of the text and of the vectors are."""
    is_common = counted.counts >= fewest_occurrences(text.tokens)
    is_met = is_common.copy()
    is_met[counted.at(slice(text.tokens.ends[text.translated]))] = True
    shares: dict[str, float] = defaultdict(float)
    columns = np.flatnonzero(is_met), is_common[is_met], text.shares(counted)[is_met]
    for at, is_attested, share in zip(*map(np.ndarray.tolist, columns), strict=True):
        word = counted.words[at]
        if word[:1].isalpha() and (is_attested or text.lemmatize.knows(word)):
            shares[word] = share
    spelt = [fold(word).replace("_", " ") for word in vector_words]
    # By Zipf's law, a word's share of its text is about a tenth over its rank.
    for rank, word in enumerate(text.lemmatize(spelt) if as_lemmas else spelt):
        shares[word] += 0.1 / (rank + 3)
    return shares


def _reserve(lemmatize: Lemmatizer, found: Collection[str]) -> list[str]:
    """List simplemma's lemmas, if the texts gave too few for most words to find theirs."""
    listed = lemmatize.simplemma.lemmas.keys() if lemmatize.simplemma else set[str]()
    if len(listed & set(found)) >= _ENOUGH_LEMMAS or len(listed) > _LARGEST_RESERVE:
        return []
    return sorted(lemma for lemma in listed if lemma.isalpha() and lemma.islower())


def _real_words(
    text: LemmaText, ranked: Sequence[str], limit: int, progress: Progress
) -> list[str]:
    """Leave out figures and what is misspelt, unless the user's own table has it."""
    wordlike = [word for word in ranked if word[:1].isalpha() and not any(map(str.isdigit, word))]
    words, lemmatize = wordlike[: 2 * limit], text.lemmatize
    parts = {part for word in words for part in bare(word).split(" ")}
    if lemmatize.speller:
        real = set(lemmatize.speller.accepted(sorted(parts), progress))
    else:
        message = "No Hunspell dictionary for %s is installed; with one, headwords are sounder."
        logger.info(message, lemmatize.language)
        real = set(filter(lemmatize.knows, parts))
        if 2 * len(real) <= len(parts) or len(text.tokens) <= _SMALL_TEXT:
            real = parts
    real.update(fold(row.lemma) for rows in lemmatize.annotations.table.values() for row in rows)
    return [word for word in words if real.issuperset(bare(word).split(" "))]
