"""Find a text's phrases, tell those that deserve an entry, and make one token of each."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np

from crossgloss.core.arrays import Longs
from crossgloss.dictionary.morphology.annotations import Annotations
from crossgloss.dictionary.morphology.lemma_text import LemmaText, bare
from crossgloss.dictionary.morphology.translated_text import TranslatedText
from crossgloss.text.collocations import is_collocation
from crossgloss.text.words import fold, is_letters

_LEAST_MEETINGS = 8
_COMMONEST = 80
_UNINFLECTED_SHARE = 0.15
_FEWEST_TRANSLATED, _LEAST_DICE = 3, 0.3


def find_collocations(text: LemmaText) -> list[str]:
    """List the pairs of words that keep together, with the second as its lemma."""
    forms, lemmas, size = text.forms, text.lemmas, len(text.lemmas.words)
    usable = np.array([is_letters(bare(word)) and len(word) > 2 for word in lemmas.words], bool)
    usable &= lemmas.counts >= _LEAST_MEETINGS
    may_open = usable.copy()
    may_open[np.argsort(-lemmas.counts)[: min(_COMMONEST, size // 100)]] = False
    meet = may_open[lemmas.tokens[:-1]] & usable[lemmas.tokens[1:]]
    meet[forms.ends[1:-1] - 1] = False
    keys = forms.tokens[:-1][meet].astype(np.int64) * size + lemmas.tokens[1:][meet]
    keys, which, meetings = np.unique(keys, return_inverse=True, return_counts=True)
    # A phrase is listed with its last word's lemma, so it must really be said that way.
    own_forms = np.array([forms.ids.get(bare(lemma), -1) for lemma in lemmas.words], np.int64)
    is_plain = own_forms[lemmas.tokens[1:][meet]] == forms.tokens[1:][meet]
    plain = np.bincount(which, is_plain)
    is_kept = (plain >= _UNINFLECTED_SHARE * meetings) & (meetings >= _LEAST_MEETINGS)
    kept = np.flatnonzero(is_kept)[np.argsort(plain[is_kept], kind="stable")]
    first, second = np.divmod(keys[kept], size)
    is_phrase = is_collocation(
        meetings[kept], forms.counts[first], lemmas.counts[second], len(meet)
    )
    firsts = [forms.words[at] for at in first[is_phrase].tolist()]
    lasts = [bare(lemmas.words[at]) for at in second[is_phrase].tolist()]
    # Of the forms of an adjective, the one that agrees with the lemma comes last, and stays.
    pairs = zip(firsts, text.lemmatize(firsts), lasts, strict=True)
    return [*{(lemma, b): f"{a} {b}" for a, lemma, b in pairs if a != b and " " not in a}.values()]


def annotated_phrases(annotations: Annotations) -> list[str]:
    """List the fixed expressions, and the light verbs with their nouns in the usual order."""
    fixed, light, lead = list[str](), list[tuple[str, str]](), 0
    for words in annotations.sentences:
        runs = "".join(f" {w.form}" if w.relation == "fixed" else f"\n{w.form}" for w in words)
        fixed += (run for run in runs.split("\n") if " " in run)
        for at, word in enumerate(words):
            is_light = word.relation.endswith(":lvc") and word.head in range(len(words))
            if is_light and word.head is not None and words[word.head].pos == "verb":
                light.append((word.form, words[word.head].lemma))
                lead += 1 if at < word.head else -1
    return [*map(fold, fixed), *(fold(" ".join(pair[:: 1 if lead > 0 else -1])) for pair in light)]


class PhraseFinder:
    """Finds where phrases stand in a text. A word of a phrase that is a lemma may be inflected."""

    def __init__(self, text: LemmaText) -> None:
        self._text = text
        self._order = np.argsort(text.lemmas.tokens, kind="stable").astype(np.int32)
        self._firsts = np.concatenate([[0], text.lemmas.counts.cumsum()])
        self._lemmas_of_forms = text.paradigms.T.tocsr()
        self._homographs = {
            bare(key): at for at, key in enumerate(text.lemmas.words) if key != bare(key)
        }

    def spans(self, phrase: str) -> Longs:
        """Give a row of positions for each use of a phrase."""
        forms, lemmas, words = self._text.forms, self._text.lemmas, phrase.split(" ")
        rarest = min(words, key=lambda word: lemmas.counts[self.lemmas_of(word)].sum())
        found = [
            self._order[self._firsts[at] : self._firsts[at + 1]] for at in self.lemmas_of(rarest)
        ]
        starts = np.sort(np.concatenate([np.zeros(0, np.int64), *found])) - words.index(rarest)
        starts = starts[starts >= 0]
        limits = forms.ends[forms.ends.searchsorted(starts, "right")]
        spans = starts[starts + len(words) <= limits, None] + np.arange(len(words))
        for at, word in enumerate(words):
            is_form = forms.tokens[spans[:, at]] == forms.ids.get(word, -1)
            spans = spans[is_form | np.isin(lemmas.tokens[spans[:, at]], self._named(word))]
        return np.asarray(spans)

    def lemmas_of(self, word: str) -> list[int]:
        """List the lemmas that are spelt so, and those that have this form."""
        if (form := self._text.forms.ids.get(word)) is None:
            return self._named(word)
        start, end = self._lemmas_of_forms.indptr[form : form + 2]
        return [*{*self._named(word), *self._lemmas_of_forms.indices[start:end].tolist()}]

    def joined(self, phrases: Collection[str]) -> LemmaText:
        """Make one token of each phrase, the longest first."""
        ordered = sorted(phrases, key=lambda phrase: (-phrase.count(" "), phrase))
        return self._text.joined((p, span) for p in ordered for span in self.spans(p).tolist())

    def translated_as_one(
        self, phrases: Iterable[str], translated: TranslatedText
    ) -> Iterator[str]:
        """Keep the phrases that have a translation which neither of their words has alone."""
        files = self._text.forms.ends[list(self._text.files)]
        for phrase in phrases:
            starts = self.spans(phrase)[:, 0]
            sentences = translated.sentences_at(starts)
            # What only one of several files has is a formula of its own.
            is_spread = len(np.unique(files.searchsorted(starts, "right"))) >= min(
                len(files) - 1, 2
            )
            if is_spread and len(sentences) >= _FEWEST_TRANSLATED:
                dice = translated.dice(sentences)
                parts = (at for word in phrase.split(" ") for at in self.lemmas_of(word))
                apart = (np.setdiff1d(translated.sentences_with(at), sentences) for at in parts)
                best = dice.argmax()
                if dice[best] > max(_LEAST_DICE, *(translated.dice(each)[best] for each in apart)):
                    yield phrase

    def _named(self, word: str) -> list[int]:
        found = self._text.lemmas.ids.get(word), self._homographs.get(word)
        return [at for at in found if at is not None]
