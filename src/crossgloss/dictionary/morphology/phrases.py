"""Find a text's phrases, tell those that deserve an entry, and make one token of each."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np

from crossgloss.core.arrays import Longs
from crossgloss.dictionary.morphology.annotations import Annotations
from crossgloss.dictionary.morphology.lemma_text import LemmaText, bare, is_homograph
from crossgloss.dictionary.morphology.revision import joined
from crossgloss.dictionary.morphology.translated_text import TranslatedText
from crossgloss.dictionary.token_file import Block
from crossgloss.text.collocations import count_pairs, is_collocation
from crossgloss.text.words import fold, is_letters

_LEAST_MEETINGS = 8
_COMMONEST = 80
_UNINFLECTED_SHARE = 0.15
_FEWEST_TRANSLATED, _LEAST_DICE = 3, 0.3


def find_collocations(text: LemmaText) -> list[str]:
    """List the pairs of words that keep together, with the second as its lemma."""
    forms, lemmas, size = text.forms, text.lemmas, len(text.lemmas.words)
    usable, own_forms = np.zeros(size, bool), np.full(size, -1)
    for at in np.flatnonzero(lemmas.counts >= _LEAST_MEETINGS).tolist():
        word = lemmas.words[at]
        usable[at] = is_letters(bare(word)) and len(word) > 2
        own_forms[at] = forms.ids.get(bare(word), -1)
    may_open = usable.copy()
    may_open[np.argsort(-lemmas.counts)[: min(_COMMONEST, size // 100)]] = False
    # A phrase is listed with its last word's lemma, so it must really be said that way.
    closings = 2 * lemmas.of.astype(np.int64) + (own_forms[lemmas.of] == forms.of)
    opens, closes = may_open[lemmas.of], usable[lemmas.of]

    def pairs_of(block: Block) -> Longs:
        meet = opens[block.ids[:-1]] & closes[block.ids[1:]]
        meet[block.ends[1:-1] - 1] = False
        first, second = block.ids[:-1][meet], block.ids[1:][meet]
        return np.asarray(forms.of[first].astype(np.int64) * 2 * size + closings[second])

    marked, counts = count_pairs(map(pairs_of, text.tokens.blocks()))
    starts = np.flatnonzero(np.diff(marked >> 1, prepend=-1))
    keys, meetings = marked[starts] >> 1, np.add.reduceat(counts, starts)
    plain = np.add.reduceat(counts * (marked & 1), starts)
    is_kept = (plain >= _UNINFLECTED_SHARE * meetings) & (meetings >= _LEAST_MEETINGS)
    kept = np.flatnonzero(is_kept)[np.argsort(plain[is_kept], kind="stable")]
    first, second = np.divmod(keys[kept], size)
    is_phrase = is_collocation(
        meetings[kept], forms.counts[first], lemmas.counts[second], len(text.tokens)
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
        self._lemmas_of_forms = text.paradigms.T.tocsr()
        self._homographs = {
            bare(key): at for at, key in enumerate(text.lemmas.words) if is_homograph(key)
        }

    def spans(self, phrase: str) -> Longs:
        """Give a row of positions for each use of a phrase."""
        forms, lemmas, words = self._text.forms, self._text.lemmas, phrase.split(" ")
        rarest = min(words, key=lambda word: lemmas.counts[self.lemmas_of(word)].sum())
        found, tokens = map(lemmas.positions, self.lemmas_of(rarest)), self._text.tokens
        starts = np.sort(np.concatenate([np.zeros(0, np.int64), *found])) - words.index(rarest)
        spans = starts[(starts >= 0) & (starts + len(words) <= len(tokens)), None]
        spans = spans + np.arange(len(words))
        for at, word in enumerate(words):
            fits = forms.at(spans[:, at]) == forms.ids.get(word, -1)
            for lemma in self._named(word):
                fits |= lemmas.at(spans[:, at]) == lemma
            spans = spans[fits]
        return np.asarray(spans[spans[:, -1] < tokens.ends[tokens.sentences_at(spans[:, 0]) + 1]])

    def lemmas_of(self, word: str) -> list[int]:
        """List the lemmas that are spelt so, and those that have this form."""
        if (form := self._text.forms.ids.get(word)) is None:
            return self._named(word)
        start, end = self._lemmas_of_forms.indptr[form : form + 2]
        return [*{*self._named(word), *self._lemmas_of_forms.indices[start:end].tolist()}]

    def joined(self, phrases: Collection[str]) -> LemmaText:
        """Make one token of each phrase, the longest first."""
        ordered = sorted(phrases, key=lambda phrase: (-phrase.count(" "), phrase))
        return joined(self._text, ((phrase, self.spans(phrase)) for phrase in ordered))

    def translated_as_one(
        self, phrases: Iterable[str], translated: TranslatedText
    ) -> Iterator[str]:
        """Keep the phrases that have a translation which neither of their words has alone."""
        files = self._text.tokens.ends[list(self._text.files)]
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
