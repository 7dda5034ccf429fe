"""A text as lemmas and phrases, with their forms, frequencies and spellings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from crossgloss.text.lemmas import Lemmatizer
from crossgloss.text.phrases import find_phrases, join_phrases
from crossgloss.text.token_ids import TokenIds
from crossgloss.text.words import fold

_FORMS_LISTED = 8
_NAME_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class LemmaText:
    """One language's text, analysed once.

    Attributes:
        lemmatize: The language's lemmatiser.
        forms: Each lemma's commonest forms, between spaces.
        lemmas: The whole text as lemmas, in which each phrase is one token.
        parallel: Its sentences that have a translation, as folded forms and phrases.
        capitals: The spelling of the words that keep a capital inside a sentence.
    """

    lemmatize: Lemmatizer
    forms: Mapping[str, str]
    lemmas: TokenIds
    parallel: TokenIds
    capitals: Mapping[str, str]

    @classmethod
    def of(
        cls,
        typed: TokenIds,
        lemmatize: Lemmatizer,
        listed: Iterable[str],
        *,
        translated: int,
        finds_phrases: bool,
    ) -> "LemmaText":
        """Join the `listed` phrases and perhaps those of the text, and lemmatise the rest.

        The text begins with the sentences that are `translated`.
        """
        text = typed.remapped(list(map(fold, typed.words)))
        phrases = {fold(word) for word in listed if " " in word}
        phrases.update(find_phrases(text, lemmatize) if finds_phrases else ())
        joined = join_phrases(text, phrases, lemmatize)
        capitals = _capitals(typed, text)
        capitals |= _capitals_of_phrases(typed, joined, len(text.words))
        spellings = lemmatize(text.words)
        lemmas = joined.remapped([*spellings, *joined.words[len(text.words) :]])
        forms = defaultdict(list)
        for at in np.argsort(-text.counts, kind="stable").tolist():
            forms[spellings[at]].append(text.words[at])
        # A large text has a million forms, which take far less room joined than as objects.
        listing = {lemma: " ".join(found[:_FORMS_LISTED]) for lemma, found in forms.items()}
        lemmatize.forget()
        return cls(lemmatize, listing, lemmas, joined.head(translated), capitals)

    def frequency(self, lemma: str) -> int | None:
        """Count a lemma's forms, if there is any text."""
        number = self.lemmas.ids.get(lemma)
        count = 0 if number is None else int(self.lemmas.counts[number])
        return count if len(self.lemmas.tokens) else None

    def forms_of(self, lemma: str) -> tuple[str, ...]:
        """List the commonest forms."""
        return tuple(map(self.spelt, self.forms.get(lemma, "").split()))

    def spelt(self, lemma: str) -> str:
        """Give a name its capitals."""
        return self.capitals.get(lemma) or self._by_its_forms(lemma)

    def _by_its_forms(self, lemma: str) -> str:
        """Tell a name by its commonest form, since it may occur only inflected."""
        forms = self.forms.get(lemma, lemma).split()
        is_name = lemma not in forms and forms[0] in self.capitals
        return lemma.capitalize() if is_name else lemma


def _capitals(typed: TokenIds, folded: TokenIds) -> dict[str, str]:
    """Find the words that nearly always keep a capital inside a sentence."""
    inside = typed.counts - np.bincount(typed.tokens[typed.ends[:-1]], minlength=len(typed.words))
    folded_ids = np.array([folded.ids[fold(word)] for word in typed.words], np.int64)
    is_capital = np.array([word != fold(word) for word in typed.words], bool)
    totals = np.bincount(folded_ids, inside)
    is_name = np.bincount(folded_ids, inside * is_capital) >= _NAME_SHARE * totals.clip(min=1)
    named = np.flatnonzero(is_capital & is_name[folded_ids])
    commonest_last = named[np.argsort(inside[named], kind="stable")].tolist()
    return {fold(typed.words[at]): typed.words[at] for at in commonest_last}


def _capitals_of_phrases(typed: TokenIds, joined: TokenIds, first_phrase: int) -> dict[str, str]:
    """Give each word of a phrase a capital if it mostly has one there."""
    widths = np.array([word.count(" ") + 1 for word in joined.words], np.int32)[joined.tokens]
    positions = np.flatnonzero(joined.tokens >= first_phrase)
    starts = (widths.cumsum() - widths)[positions]
    is_capital = np.array([word[0].isupper() for word in typed.words], bool)
    uses = defaultdict(list)
    for number, start in zip(joined.tokens[positions].tolist(), starts.tolist(), strict=True):
        uses[joined.words[number]].append(start)
    found = {}
    for phrase, firsts in uses.items():
        words = phrase.split(" ")
        shares = is_capital[typed.tokens[np.add.outer(firsts, np.arange(len(words)))]].mean(axis=0)
        if (shares >= _NAME_SHARE).any() and len(firsts) > 1:
            cased = zip(words, shares >= _NAME_SHARE, strict=True)
            found[phrase] = " ".join(word.capitalize() if up else word for word, up in cased)
    return found
