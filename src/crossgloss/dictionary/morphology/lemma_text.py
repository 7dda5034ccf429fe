"""A text as forms and as lemmas, token for token."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array, csr_array

from crossgloss.core.arrays import Doubles, Ints, Longs, Mask
from crossgloss.core.progress import Progress
from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.dictionary.morphology.analysers import ending
from crossgloss.dictionary.morphology.lemmatizer import Analysis, Lemmatizer
from crossgloss.dictionary.morphology.neighbours import Neighbours
from crossgloss.dictionary.token_file import Tier, TokenFile, numbered
from crossgloss.files.mapped_arrays import page_out
from crossgloss.text.languages import primary_language
from crossgloss.text.words import fold, fold_all

SURE = 0.9
"""From this probability on, a token may stand for its lemma in an example."""

_RARE = 10
_MOST_FORMS_READ = 600_000
_HOMOGRAPH = "\u2063"
# One more occurrence is asked of a word for each of these sizes that the text passes.
_TEXT_SIZES = (50_000, 1_000_000)


def homograph_key(lemma: str, pos: PartOfSpeech) -> str:
    """Name a lemma's further homograph. The commonest keeps the plain lemma as its name."""
    return lemma + _HOMOGRAPH + pos.replace(" ", "-")


def is_homograph(key: str) -> bool:
    """Tell a name that `homograph_key` gave."""
    return _HOMOGRAPH in key


def bare(key: str) -> str:
    """Undo `homograph_key`."""
    return key.partition(_HOMOGRAPH)[0]


def fewest_occurrences(tokens: TokenFile) -> int:
    """Say how often a word must occur in a text of this size to be more than a slip."""
    return 1 + sum(len(tokens) > size for size in _TEXT_SIZES)


@dataclass(frozen=True, eq=False)
class LemmaText:
    """One language's text, analysed once. It begins with the sentences that have a translation.

    The id of a token names its reading: a form, a lemma, and what is known of that lemma there.

    Attributes:
        lemmatize: The language's lemmatiser.
        forms: The text as folded forms, in which each phrase is one token.
        lemmas: The same tokens as folded lemmas.
        is_sure: For each reading, whether its lemma is beyond doubt.
        has_capital: For each reading, whether its lemma has a capital.
        capitals: The spelling of the lemmas that have a capital.
        files: The number of each file's first sentence.
        translated: How many sentences have a translation.
    """

    lemmatize: Lemmatizer
    forms: Tier
    lemmas: Tier
    is_sure: Mask
    has_capital: Mask
    capitals: Mapping[str, str]
    files: Sequence[int]
    translated: int

    @classmethod
    def of(
        cls,
        typed: Tier,
        lemmatize: Lemmatizer,
        files: Sequence[int],
        translated: int,
        progress: Progress,
    ) -> "LemmaText":
        """Lemmatise a truecased text. Its rarest forms, which are most, stay as they are."""
        forms = Tier.spelling(tokens := typed.tokens, fold_all(typed.words))
        too_rare = np.sort(forms.counts)[:-_MOST_FORMS_READ].max(initial=0)
        is_read = forms.counts[forms.of] >= max(fewest_occurrences(tokens), too_rare + 1)
        is_read &= typed.counts > 0
        is_read[tokens.ids[: tokens.ends[translated]]] = True
        table = lemmatize.annotations.table
        is_read |= np.isin(forms.of, [forms.ids[form] for form in table if form in forms.ids])
        read = [typed.words[at] for at in np.flatnonzero(is_read).tolist()]
        analyses, spellings = lemmatize.analyse(read, progress), Counter[str]()
        for at, (form, count) in enumerate(zip(read, typed.counts[is_read].tolist(), strict=True)):
            if _is_misread(form, count, analyses[at], typed):
                analyses[at] = lemmatize.overruled(form) or Analysis(form, 0.0)
            spellings[analyses[at].lemma] += count
        usual = {fold(spelling): spelling for spelling, _ in reversed(spellings.most_common())}
        lemmas = np.array(forms.words, object)[forms.of]
        lemmas[is_read] = [fold(each.lemma) for each in analyses]
        is_sure = np.zeros(len(lemmas), bool)
        is_sure[is_read] = [each.probability >= SURE for each in analyses]
        has_capital = np.array([form[:1].isupper() for form in typed.words], bool)
        has_capital[is_read] = [each.lemma[:1].isupper() for each in analyses]
        capitals = {lemma: spelling for lemma, spelling in usual.items() if lemma != spelling}
        tiers = forms, Tier.spelling(tokens, lemmas)
        return cls(lemmatize, *tiers, is_sure, has_capital, capitals, files, translated)

    @property
    def tokens(self) -> TokenFile:
        """The ids of the tokens' readings."""
        return self.forms.tokens

    @cached_property
    def neighbours(self) -> Neighbours:
        """What stands beside its tokens."""
        return Neighbours(self.forms)

    @cached_property
    def paradigms(self) -> csr_array:
        """How often each lemma, a row, has each form, a column."""
        met = np.flatnonzero(self.tokens.counts)
        cells = self.tokens.counts[met], (self.lemmas.of[met], self.forms.of[met])
        return coo_array(cells, (len(self.lemmas.words), len(self.forms.words))).tocsr()

    def paradigm(self, word: str) -> dict[str, int]:
        """Count a lemma's forms, the commonest first. A word that is only a form has itself."""
        if (row := self.lemmas.ids.get(word)) is None or not self.lemmas.counts[row]:
            count = self.forms.count(word)
            return {word: count} if count else {}
        start, end = self.paradigms.indptr[row : row + 2].tolist()
        forms, counts = self.paradigms.indices[start:end], self.paradigms.data[start:end]
        order = (-counts).argsort(kind="stable")
        spelt = map(self.forms.words.__getitem__, forms[order].tolist())
        return dict(zip(spelt, counts[order].tolist(), strict=True))

    def soundness(self, word: str) -> float:
        """Give the probability that a word is a lemma at all, and not a form such as `sírt`."""
        at = self.lemmas.ids.get(word)
        if at is None or self._is_surely_met[at] or " " in word or word != bare(word):
            return 1.0
        (found,) = self.lemmatize.of_folded([word])
        return found.probability if fold(found.lemma) == word else 1 - found.probability

    @cached_property
    def _is_surely_met(self) -> Mask:
        return self.lemmas.summed(self.tokens.counts * self.is_sure) > 0

    @property
    def capitalises_nouns(self) -> bool:
        """Whether the language gives every noun a capital, as German does."""
        return primary_language(self.lemmatize.language) in ("de", "lb")

    def frequency(self, word: str) -> int | None:
        """Count a lemma's forms, if there is any text."""
        return (self.lemmas.count(word) or self.forms.count(word)) if len(self.tokens) else None

    def forms_of(self, word: str) -> tuple[str, ...]:
        """List a lemma's forms with its capitals, the commonest first."""
        forms, spelt = self.paradigm(word), self.spelt(word)
        return tuple(forms if spelt.islower() else (_with_capitals(f, spelt) for f in forms))

    def spelt(self, word: str) -> str:
        """Give each word of a lemma or a phrase its capitals."""
        parts = bare(word).split(" ")
        return self.capitals.get(word) or " ".join(self.capitals.get(p, p) for p in parts)

    def shares(self, words: Tier) -> Doubles:
        """Give the `forms` or the `lemmas` a share of the text, by its mean root over the files.

        So a large corpus does not crowd out the words of a small one, nor one book's names those
        that all use (Rosengren 1971). A tiny file counts for less.
        """
        total = np.zeros(len(words.words))
        for start, end in pairwise(self.tokens.ends[[*self.files, -1]].tolist()):
            counts = words.summed(self.tokens.counts_between(start, end))
            total += np.sqrt(counts / (end - start + _TEXT_SIZES[1]))
        return (total / max(len(self.files), 1)) ** 2


def _is_misread(form: str, count: int, analysis: Analysis, typed: Tier) -> bool:
    """Tell a name, which always has a capital, a numbered label, and a guess at a rare form."""
    is_name = analysis.lemma.islower() and count > 1 and not typed.count(form.lower())
    return is_name or form[-1].isdigit() or (analysis.probability < 0.5 and count < _RARE)


def _with_capitals(form: str, lemma: str) -> str:
    shared = len(form) - len(ending(lemma.lower(), form)[1])
    spelt = lemma[:shared] + form[shared:]
    return spelt[0].upper() + spelt[1:] if lemma[:1].isupper() else spelt


def truecased(typed: Tier) -> Tier:
    """Spell each sentence's first word, and words in capitals, as they usually are inside one."""
    tokens, folded = typed.tokens, fold_all(typed.words)
    inside = typed.counts - np.bincount(typed.at(tokens.ends[:-1]), minlength=len(folded))
    ranked = np.argsort(inside, kind="stable")
    usual = {folded[at]: typed.words[at] for at in ranked[inside[ranked] > 0].tolist()}
    spellings = list(map(usual.get, folded, folded))
    del usual, folded
    pairs, ids = zip(typed.words, spellings, strict=True), dict[str, int]()
    kept = numbered((w if w.islower() or w.istitle() else usual for w, usual in pairs), ids)
    kept, opening = kept[typed.of], numbered(spellings, ids)[typed.of]
    page_out(tokens.ids)

    def respelt() -> Iterator[tuple[Ints, Longs]]:
        for _, old, ends in tokens.blocks():
            new = kept[old]
            new[ends[:-1]] = opening[old[ends[:-1]]]
            yield new, ends

    return Tier.numbered(TokenFile.of(respelt(), len(ids)), ids, np.arange(len(ids), dtype="i4"))
