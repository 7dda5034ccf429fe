"""A text as forms and as lemmas, token for token."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array, csr_array

from crossgloss.core.arrays import Doubles, Ints, Mask
from crossgloss.core.progress import Progress
from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.dictionary.morphology.analysers import ending
from crossgloss.dictionary.morphology.lemmatizer import Analysis, Lemmatizer
from crossgloss.text.languages import primary_language
from crossgloss.text.token_ids import TokenIds
from crossgloss.text.words import fold

SURE = 0.9
"""From this probability on, a token may stand for its lemma in an example."""
CONTEXTS = 300
"""A token's neighbour is one of this many common forms, a sentence's edge, or anything else."""

_RARE = 10
_HOMOGRAPH = "\u2063"
# One more occurrence is asked of a word for each of these sizes that the text passes.
_TEXT_SIZES = (50_000, 1_000_000)


def homograph_key(lemma: str, pos: PartOfSpeech) -> str:
    """Name a lemma's further homograph. The commonest keeps the plain lemma as its name."""
    return lemma + _HOMOGRAPH + pos.replace(" ", "-")


def bare(key: str) -> str:
    """Undo `homograph_key`."""
    return key.partition(_HOMOGRAPH)[0]


def fewest_occurrences(text: TokenIds) -> int:
    """Say how often a word must occur in a text of this size to be more than a slip."""
    return 1 + sum(len(text.tokens) > size for size in _TEXT_SIZES)


@dataclass(frozen=True, eq=False)
class LemmaText:
    """One language's text, analysed once. It begins with the sentences that have a translation.

    Attributes:
        lemmatize: The language's lemmatiser.
        forms: The text as folded forms, in which each phrase is one token.
        lemmas: The same tokens as folded lemmas.
        is_sure: For each token, whether its lemma is beyond doubt.
        has_capital: For each token, whether its lemma has a capital there.
        capitals: The spelling of the lemmas that have a capital.
        files: The number of each file's first sentence.
        translated: How many sentences have a translation.
    """

    lemmatize: Lemmatizer
    forms: TokenIds
    lemmas: TokenIds
    is_sure: Mask
    has_capital: Mask
    capitals: Mapping[str, str]
    files: Sequence[int]
    translated: int

    @classmethod
    def of(
        cls,
        typed: TokenIds,
        lemmatize: Lemmatizer,
        files: Sequence[int],
        translated: int,
        progress: Progress,
    ) -> "LemmaText":
        """Lemmatise a truecased text. Its rarest forms, which are most, stay as they are."""
        forms = typed.remapped(list(map(fold, typed.words)))
        is_read = np.zeros(len(typed.words), bool)
        is_read[typed.tokens[(forms.counts >= fewest_occurrences(forms))[forms.tokens]]] = True
        is_read[typed.tokens[: typed.ends[translated]]] = True
        if table := lemmatize.annotations.table:
            is_read |= [fold(form) in table for form in typed.words]
        read = [typed.words[at] for at in np.flatnonzero(is_read).tolist()]
        found = dict(zip(read, lemmatize.analyse(read, progress), strict=True))
        for form in read:
            if _is_misread(form, found[form], typed):
                found[form] = lemmatize.overruled(form) or Analysis(form, 0.0)
        analyses = [found.get(form) or Analysis(form, 0.0) for form in typed.words]
        spellings: Counter[str] = Counter()
        for form, analysis in found.items():
            spellings[analysis.lemma] += int(typed.counts[typed.ids[form]])
        usual = {fold(spelling): spelling for spelling, _ in reversed(spellings.most_common())}
        return cls(
            lemmatize,
            forms,
            typed.remapped([fold(analysis.lemma) for analysis in analyses]),
            np.array([analysis.probability >= SURE for analysis in analyses], bool)[typed.tokens],
            np.array([analysis.lemma[:1].isupper() for analysis in analyses], bool)[typed.tokens],
            {lemma: spelling for lemma, spelling in usual.items() if lemma != spelling},
            files,
            translated,
        )

    def joined(self, spans: Iterable[tuple[str, Sequence[int]]]) -> "LemmaText":
        """Make one token of each lemma's positions, unless an earlier one has taken any of them."""
        is_free, is_kept = np.ones((2, len(self.is_sure)), bool)
        firsts, forms, lemmas = [], [], []
        for lemma, (first, *others) in spans:
            if is_free[first] and all(is_free[at] for at in others):
                is_free[[first, *others]] = is_kept[others] = False
                firsts.append(first)
                forms.append(" ".join(self.form_at(at) for at in (first, *others)))
                lemmas.append(lemma)
        return replace(
            self,
            forms=self.forms.respelt(firsts, forms).only(is_kept),
            lemmas=self.lemmas.respelt(firsts, lemmas).only(is_kept),
            is_sure=self.is_sure[is_kept],
            has_capital=self.has_capital[is_kept],
        )

    def form_at(self, position: int) -> str:
        """Return one token's form."""
        return self.forms.words[int(self.forms.tokens[position])]

    @cached_property
    def paradigms(self) -> csr_array:
        """How often each lemma, a row, has each form, a column."""
        cells = np.ones(len(self.is_sure), np.int32), (self.lemmas.tokens, self.forms.tokens)
        return coo_array(cells, (len(self.lemmas.words), len(self.forms.words))).tocsr()

    def paradigm(self, word: str) -> dict[str, int]:
        """Count a lemma's forms, the commonest first. A word that is only a form has itself."""
        if (row := self.lemmas.ids.get(word)) is None or not self.lemmas.counts[row]:
            count = self.forms.count(word)
            return {word: count} if count else {}
        cells = slice(*self.paradigms.indptr[row : row + 2])
        forms = (self.forms.words[at] for at in self.paradigms.indices[cells].tolist())
        counts = Counter(dict(zip(forms, self.paradigms.data[cells].tolist(), strict=True)))
        return dict(counts.most_common())

    def soundness(self, word: str) -> float:
        """Give the probability that a word is a lemma at all, and not a form such as `sírt`."""
        at = self.lemmas.ids.get(word)
        if at is None or self._is_surely_met[at] or " " in word or word != bare(word):
            return 1.0
        (found,) = self.lemmatize.of_folded([word])
        return found.probability if fold(found.lemma) == word else 1 - found.probability

    @cached_property
    def _is_surely_met(self) -> Mask:
        return np.bincount(self.lemmas.tokens[self.is_sure], minlength=len(self.lemmas.words)) > 0

    @property
    def capitalises_nouns(self) -> bool:
        """Whether the language gives every noun a capital, as German does."""
        return primary_language(self.lemmatize.language) in ("de", "lb")

    def frequency(self, word: str) -> int | None:
        """Count a lemma's forms, if there is any text."""
        return (self.lemmas.count(word) or self.forms.count(word)) if len(self.is_sure) else None

    def forms_of(self, word: str) -> tuple[str, ...]:
        """List a lemma's forms with its capitals, the commonest first."""
        return tuple(_with_capitals(form, self.spelt(word)) for form in self.paradigm(word))

    def spelt(self, word: str) -> str:
        """Give each word of a lemma or a phrase its capitals."""
        parts = bare(word).split(" ")
        return self.capitals.get(word) or " ".join(self.capitals.get(p, p) for p in parts)

    def shares(self, words: TokenIds) -> Doubles:
        """Give the `forms` or the `lemmas` a share of the text, by its mean root over the files.

        So a large corpus does not crowd out the words of a small one, nor one book's names those
        that all use (Rosengren 1971). A tiny file counts for less.
        """
        total = np.zeros(len(words.words))
        for start, end in pairwise(words.ends[[*self.files, -1]].tolist()):
            counts = np.bincount(words.tokens[start:end], minlength=len(total))
            total += np.sqrt(counts / (end - start + _TEXT_SIZES[1]))
        return (total / max(len(self.files), 1)) ** 2

    def neighbours(self, step: int) -> Ints:
        """Name the context of each token, which is the one before it or after it, by a number."""
        ranks = np.argsort(np.argsort(-self.forms.counts, kind="stable")).clip(max=CONTEXTS - 1)
        contexts = np.roll(ranks.astype(np.int32)[self.forms.tokens], -step)
        contexts[self.forms.ends[:-1] if step < 0 else self.forms.ends[1:] - 1] = CONTEXTS
        return contexts


def _is_misread(form: str, analysis: Analysis, typed: TokenIds) -> bool:
    """Tell a name, which always has a capital, a numbered label, and a guess at a rare form."""
    count = typed.count(form)
    is_name = analysis.lemma.islower() and count > 1 and not typed.count(form.lower())
    return is_name or form[-1].isdigit() or (analysis.probability < 0.5 and count < _RARE)


def _with_capitals(form: str, lemma: str) -> str:
    shared = len(form) - len(ending(lemma.lower(), form)[1])
    spelt = lemma[:shared] + form[shared:]
    return spelt[0].upper() + spelt[1:] if lemma[:1].isupper() else spelt


def truecased(typed: TokenIds) -> TokenIds:
    """Spell each sentence's first word, and words in capitals, as they usually are inside one."""
    firsts = typed.ends[:-1]
    inside = typed.counts - np.bincount(typed.tokens[firsts], minlength=len(typed.words))
    ranked = np.argsort(inside, kind="stable")
    usual = {fold(typed.words[at]): typed.words[at] for at in ranked[inside[ranked] > 0].tolist()}
    spellings = [usual.get(word, word) for word in map(fold, typed.words)]
    pairs = zip(typed.words, spellings, strict=True)
    kept = [word if word.istitle() or word.islower() else spelling for word, spelling in pairs]
    tokens = typed.tokens.copy()
    tokens[firsts] += len(kept)
    return TokenIds([*kept, *spellings], tokens, typed.ends).remapped([*kept, *spellings])
