"""Find the lemmas that are two words, such as Hungarian `vár`, and share their tokens out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.special import softmax

from crossgloss.core.arrays import Doubles
from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.dictionary.morphology.lemma_text import (
    SURE,
    LemmaText,
    fewest_occurrences,
    homograph_key,
)
from crossgloss.dictionary.morphology.revision import Revision
from crossgloss.dictionary.morphology.tagger import CLASSES, Labels, hunspells_classes
from crossgloss.dictionary.token_file import Tier
from crossgloss.text.words import fold

_INFLECTING = ("noun", "verb", "adjective", "numeral")
# A text shows a class by this many forms, each this much likelier in it, with this share of uses.
_FEWEST_FORMS, _TELLING, _LEAST_SHARE = 4, np.log(50), 0.02
_UNSEEN, _LISTED = 1e-5, np.log(1000)


def split_homographs(
    text: LemmaText, classes: Labels, listed: Mapping[str, Collection[PartOfSpeech]]
) -> tuple[LemmaText, Labels]:
    """Split the lemmas that are `listed` in several classes, or inflect as verbs and otherwise.

    Naive Bayes gives each token its class, by its ending and its neighbours. It learns from the
    tokens of all the lemmas that have `classes`.

    Returns:
        The text, and the class of each homograph.
    """
    endings = _Endings(text, classes)
    shown = {}
    for lemma, pos in classes.items():
        both = [CLASSES.index("verb"), CLASSES.index("noun" if pos == "verb" else pos)]
        if pos in _INFLECTING and endings.shows_both(lemma, pos, both):
            shown[lemma] = both
    homographs = shown | {lemma: [*map(CLASSES.index, each)] for lemma, each in listed.items()}
    forms = [form for lemma in homographs for form in text.paradigm(lemma)]
    hunspells, by_context = hunspells_classes(text, forms), _by_context(text, classes)
    revision, labels = Revision(text), dict[str, PartOfSpeech]()
    for lemma, options in homographs.items():
        at = text.lemmas.ids.get(lemma)
        positions = np.zeros(0, np.int64) if at is None else text.lemmas.positions(at)
        readings, which = np.unique(text.tokens.ids[positions], return_inverse=True)
        spelt = [text.forms.words[at] for at in text.forms.of[readings].tolist()]
        by_form = np.array([endings.scores(lemma, form, hunspells[form]) for form in spelt])
        scores = by_form.reshape(-1, len(CLASSES))[:, options][which]
        scores += sum(by_context[:, options][each] for each in text.neighbours.at(positions))
        prior = softmax(scores, axis=1).sum(axis=0) + 1
        shares = softmax(scores + np.log(prior), axis=1)
        chosen = shares.argmax(axis=1)
        commonest = np.bincount(chosen, minlength=len(options)).argmax()
        names = [homograph_key(lemma, CLASSES[at]) for at in options]
        names[commonest] = lemma
        labels |= {name: CLASSES[at] for name, at in zip(names, options, strict=True)}
        shape = len(readings), len(options), 2
        cells = np.ravel_multi_index((which, chosen, shares.max(axis=1) >= SURE), shape)
        ids = np.zeros(shape, np.int64)
        for old, name, is_sure in zip(*np.unravel_index(np.unique(cells), shape), strict=True):
            ids[old, name, is_sure] = revision.reading(
                [readings[old]], names[name], is_sure=bool(is_sure)
            )
        revision.put(positions, ids.ravel()[cells])
    return revision.finish(), labels


def split_nouns(text: LemmaText) -> tuple[LemmaText, Labels]:
    """Split off the nouns that only a capital tells from another word, as `Weg` from `weg`."""
    lemmas = text.lemmas
    nouns = lemmas.summed(text.tokens.counts * text.has_capital)
    rarer = np.minimum(nouns, lemmas.counts - nouns)
    is_split = rarer >= np.maximum(fewest_occurrences(text.tokens), _LEAST_SHARE * lemmas.counts)
    keys = {w: homograph_key(w, "noun") for w in compress(lemmas.words, is_split)}
    pairs = zip(map(lemmas.words.__getitem__, lemmas.of.tolist()), text.has_capital, strict=True)
    respelt = Tier.spelling(text.tokens, (keys.get(w, w) if is_noun else w for w, is_noun in pairs))
    capitals = {lemma: spelt for lemma, spelt in text.capitals.items() if lemma not in keys}
    capitals |= {key: lemma.capitalize() for lemma, key in keys.items()}
    return replace(text, lemmas=respelt, capitals=capitals), dict.fromkeys(keys.values(), "noun")


class _Endings:
    """How likely each ending is in each class, as a mean over its lemmas."""

    def __init__(self, text: LemmaText, classes: Labels) -> None:
        self._text = text
        self._shares: dict[str, Doubles] = defaultdict(lambda: np.zeros(len(CLASSES)))
        for lemma, pos in classes.items():
            paradigm, column = text.paradigm(lemma), CLASSES.index(pos)
            total = sum(paradigm.values())
            for form, count in paradigm.items():
                self._shares[_suffix(lemma, form)][column] += count / total
        sizes = Counter(classes.values())
        self._sizes = np.array([sizes[pos] + 1 for pos in CLASSES])
        self._annotated: dict[tuple[str, str], set[PartOfSpeech | None]] = defaultdict(set)
        annotations = text.lemmatize.annotations
        for words in (*annotations.sentences, *annotations.table.values()):
            for word in words:
                self._annotated[fold(word.lemma), fold(word.form)].add(word.pos)

    def scores(self, lemma: str, form: str, allowed: set[PartOfSpeech]) -> Doubles:
        """Give a form's log probability in each class, raised where a list has it in that class."""
        annotated = self._annotated.get((lemma, form), set()) if form != lemma else set()
        listings = [(pos in allowed) + (pos in annotated) for pos in CLASSES]
        by_ending = np.log(self._shares[_suffix(lemma, form)] / self._sizes + _UNSEEN)
        return np.asarray(by_ending + _LISTED * np.array(listings))

    def shows_both(self, lemma: str, pos: PartOfSpeech, classes: Sequence[int]) -> bool:
        """Say whether the forms of a lemma that was counted as a `pos` tell of two classes."""
        paradigm = self._text.paradigm(lemma)
        if len(paradigm) < 2 * _FEWEST_FORMS:
            return False
        own = np.array(list(paradigm.values())) / sum(paradigm.values())
        shares = np.array([self._shares[_suffix(lemma, form)] for form in paradigm])
        shares[:, CLASSES.index(pos)] -= own
        first, second = np.log(shares.clip(min=0) / self._sizes + _UNSEEN).T[classes]
        telling = first - second > _TELLING, second - first > _TELLING
        return all(t.sum() >= _FEWEST_FORMS and own[t].sum() >= _LEAST_SHARE for t in telling)


def _suffix(lemma: str, form: str) -> str:
    """Name a form's ending. Where the stem changes, as in `nyúl` and `nyulak`, take two letters."""
    return form.removeprefix(lemma) if form.startswith(lemma) else f"~{form[-2:]}"


def _by_context(text: LemmaText, classes: Labels) -> Doubles:
    """Give the logarithm of each context's probability, in each class."""
    of_lemma = np.full(len(text.lemmas.words), len(CLASSES), np.int32)
    for lemma in classes.keys() & text.lemmas.ids.keys():
        of_lemma[text.lemmas.ids[lemma]] = CLASSES.index(classes[lemma])
    counts = text.neighbours.counts(of_lemma[text.lemmas.of], len(CLASSES) + 1).toarray()[:-1] + 1
    # Each token has two contexts.
    return np.asarray(np.log(2 * counts.T / counts.sum(axis=1)))
