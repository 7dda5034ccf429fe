"""The lemmas and phrases of one language, with their forms, frequencies and spellings."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress
from crossgloss.text.hunspell import Speller
from crossgloss.text.lemmas import Lemmatizer
from crossgloss.text.token_ids import Numbered, find_phrases
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

_FORMS_LISTED = 8
_NAME_SHARE = 0.8
# One more occurrence is asked of a lemma for each of these sizes that the text passes.
_TEXT_SIZES = (50_000, 1_000_000)


@dataclass(frozen=True, eq=False)
class LemmaText:
    """A text as `lemmas`, in which each phrase is one token, and each lemma's commonest `forms`."""

    language: str
    lemmatize: Lemmatizer
    forms: Mapping[str, str]
    lemmas: Numbered
    capitals: Mapping[str, str]

    @classmethod
    def of(
        cls,
        language: str,
        lemmatize: Lemmatizer,
        typed: Numbered,
        listed: Iterable[str],
    ) -> "LemmaText":
        """Join the phrases that are found in the text or `listed`, and lemmatise the rest."""
        text = typed.respelt(list(map(fold, typed.words)))
        phrases = {fold(word) for word in listed if " " in word}
        joined = text.joined(phrases.union(find_phrases(text, lemmatize)), lemmatize)
        capitals = _capitals(typed, text)
        capitals |= _capitals_of_phrases(typed, joined, len(text.words))
        spellings = lemmatize(text.words)
        lemmas = joined.respelt([*spellings, *joined.words[len(text.words) :]])
        forms = defaultdict(list)
        for at in np.argsort(-text.counts, kind="stable").tolist():
            forms[spellings[at]].append(text.words[at])
        # A large text has a million forms, which take far less room joined than as objects.
        listing = {lemma: " ".join(found[:_FORMS_LISTED]) for lemma, found in forms.items()}
        lemmatize.forget()
        return cls(language, lemmatize, listing, lemmas, capitals)

    @cached_property
    def phrases(self) -> list[str]:
        """The phrases that occur."""
        return [word for word in self.lemmas.words if " " in word]

    def frequency(self, lemma: str) -> int | None:
        """Count a lemma's forms, if there is any text."""
        number = self.lemmas.numbers.get(lemma)
        count = 0 if number is None else int(self.lemmas.counts[number])
        return count if len(self.lemmas.tokens) else None

    def forms_of(self, lemma: str) -> tuple[str, ...]:
        """List the commonest forms."""
        return tuple(map(self.spelt, self.forms.get(lemma, "").split()))

    def spelt(self, lemma: str) -> str:
        """Give a name its capitals."""
        return self.capitals.get(lemma) or self._by_its_forms(lemma)

    def usable(self, more: Sequence[str], limit: int, progress: Progress) -> list[str]:
        """List the commonest real lemmas: of the text, and of the ranked words `more`."""
        least = 1 + sum(len(self.lemmas.tokens) > size for size in _TEXT_SIZES)
        shares: dict[str, float] = defaultdict(float)
        for lemma, count in zip(self.lemmas.words, self.lemmas.counts.tolist(), strict=True):
            if count >= least:
                shares[lemma] = count / (len(self.lemmas.tokens) + 1e6)
        # By Zipf's law, a word's share of its text is about a tenth over its rank.
        for rank, lemma in enumerate(self.lemmatize(fold(w).replace("_", " ") for w in more)):
            shares[lemma] += 0.1 / (rank + 3)
        ranked = [w for w in sorted(shares, key=lambda w: -shares[w]) if _is_wordlike(w)][
            : 2 * limit
        ]
        real = self._real({word for lemma in ranked for word in lemma.split(" ")}, progress)
        return [lemma for lemma in ranked if real.issuperset(lemma.split(" "))][:limit]

    def _real(self, words: Collection[str], progress: Progress) -> set[str]:
        """Keep what Hunspell accepts. What simplemma does not know must be its own stem."""
        known = set(filter(self.lemmatize.knows, words))
        speller = None
        with suppress(InputError):
            speller = Speller(self.language)
        if speller is None:
            logger.info("No Hunspell dictionary for %s is installed to filter by.", self.language)
            is_enough = 2 * len(known) > len(words) and len(self.lemmas.tokens) > _TEXT_SIZES[0]
            return known if is_enough else set(words)
        # simplemma leaves some forms as they are, which shows in their having no other form.
        # Hunspell's English stems are no test of that, since they lose -ly and -ness.
        if self.language != "en":
            known = {word for word in known if self.forms.get(word, "") != word}
        stems = speller.stems(sorted(set(words) - known), progress)
        own = {word for word, found in stems.items() if word in map(fold, found)}
        return own.union(speller.accepted(sorted(known), progress))

    def _by_its_forms(self, lemma: str) -> str:
        """A name may occur only inflected."""
        forms = self.forms.get(lemma, lemma).split()
        is_name = lemma not in forms and forms[0] in self.capitals
        return lemma.capitalize() if is_name else lemma


def _capitals(typed: Numbered, folded: Numbered) -> dict[str, str]:
    """Find the words that nearly always keep a capital inside a sentence."""
    inside = typed.counts - np.bincount(typed.tokens[typed.ends[:-1]], minlength=len(typed.words))
    owners = np.array([folded.numbers[fold(word)] for word in typed.words], np.int64)
    is_capital = np.array([word != fold(word) for word in typed.words], bool)
    totals = np.bincount(owners, inside)
    is_name = np.bincount(owners, inside * is_capital) >= _NAME_SHARE * totals.clip(min=1)
    named = np.flatnonzero(is_capital & is_name[owners])
    commonest_last = named[np.argsort(inside[named], kind="stable")].tolist()
    return {fold(typed.words[at]): typed.words[at] for at in commonest_last}


def _capitals_of_phrases(typed: Numbered, joined: Numbered, first_phrase: int) -> dict[str, str]:
    """Give each word of a phrase a capital if it mostly has one there."""
    widths = np.array([word.count(" ") + 1 for word in joined.words], np.int32)[joined.tokens]
    places = np.flatnonzero(joined.tokens >= first_phrase)
    starts = (widths.cumsum() - widths)[places]
    is_capital = np.array([word[0].isupper() for word in typed.words], bool)
    uses = defaultdict(list)
    for number, start in zip(joined.tokens[places].tolist(), starts.tolist(), strict=True):
        uses[joined.words[number]].append(start)
    found = {}
    for phrase, firsts in uses.items():
        words = phrase.split(" ")
        shares = is_capital[typed.tokens[np.add.outer(firsts, np.arange(len(words)))]].mean(axis=0)
        if (shares >= _NAME_SHARE).any() and len(firsts) > 1:
            cased = zip(words, shares >= _NAME_SHARE, strict=True)
            found[phrase] = " ".join(word.capitalize() if up else word for word, up in cased)
    return found


def _is_wordlike(lemma: str) -> bool:
    return lemma[:1].isalpha() and not any(map(str.isdigit, lemma))
