"""Find the lemmas that are two words, such as Hungarian `vár`, and share their tokens out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.special import softmax

from crossgloss.core.arrays import Doubles, Longs
from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.dictionary.morphology.lemma_text import (
    CONTEXTS,
    SURE,
    LemmaText,
    fewest_occurrences,
    homograph_key,
)
from crossgloss.dictionary.morphology.tagger import CLASSES, Labels, hunspells_classes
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
    is_split = np.zeros(len(text.lemmas.words), bool)
    is_split[[text.lemmas.ids[lemma] for lemma in homographs if lemma in text.lemmas.ids]] = True
    positions = np.flatnonzero(is_split[text.lemmas.tokens])
    by_neighbours, is_sure = _by_neighbours(text, classes, positions), text.is_sure.copy()
    used = np.unique(text.forms.tokens[positions]).tolist()
    hunspells = hunspells_classes(text, [text.forms.words[at] for at in used])
    keys, labels = np.empty(len(positions), object), dict[str, PartOfSpeech]()
    for lemma, options in homographs.items():
        own = np.flatnonzero(text.lemmas.tokens[positions] == text.lemmas.ids.get(lemma, -1))
        forms, which = np.unique(text.forms.tokens[positions[own]], return_inverse=True)
        spelt = [text.forms.words[at] for at in forms.tolist()]
        by_form = np.array([endings.scores(lemma, form, hunspells[form]) for form in spelt])
        scores = (by_form.reshape(-1, len(CLASSES))[which] + by_neighbours[own])[:, options]
        prior = softmax(scores, axis=1).sum(axis=0) + 1
        shares = softmax(scores + np.log(prior), axis=1)
        chosen = shares.argmax(axis=1)
        commonest = np.bincount(chosen, minlength=len(options)).argmax()
        names = [homograph_key(lemma, CLASSES[at]) for at in options]
        names[commonest] = lemma
        labels |= {name: CLASSES[at] for name, at in zip(names, options, strict=True)}
        keys[own] = np.array(names, object)[chosen]
        is_sure[positions[own]] &= shares.max(axis=1) >= SURE
    return replace(text, lemmas=text.lemmas.respelt(positions, [*keys]), is_sure=is_sure), labels


def split_nouns(text: LemmaText) -> tuple[LemmaText, Labels]:
    """Split off the nouns that only a capital tells from another word, as `Weg` from `weg`."""
    lemmas = text.lemmas
    nouns = np.bincount(lemmas.tokens[text.has_capital], minlength=len(lemmas.words))
    rarer = np.minimum(nouns, lemmas.counts - nouns)
    is_split = rarer >= np.maximum(fewest_occurrences(lemmas), _LEAST_SHARE * lemmas.counts)
    keys = {w: homograph_key(w, "noun") for w in compress(lemmas.words, is_split)}
    positions = np.flatnonzero(is_split[lemmas.tokens] & text.has_capital)
    respelt = lemmas.respelt(positions, [keys[lemmas.words[at]] for at in lemmas.tokens[positions]])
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


def _by_neighbours(text: LemmaText, classes: Labels, positions: Longs) -> Doubles:
    """Give the logarithm of the probability of some tokens' neighbours, in each class."""
    columns = np.full(len(text.lemmas.words), len(CLASSES), np.int32)
    for lemma in classes.keys() & text.lemmas.ids.keys():
        columns[text.lemmas.ids[lemma]] = CLASSES.index(classes[lemma])
    scores, shape = np.zeros((len(positions), len(CLASSES))), (CONTEXTS + 1, len(CLASSES) + 1)
    for contexts in map(text.neighbours, (-1, 1)):
        cells = contexts * shape[1] + columns[text.lemmas.tokens]
        counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)[:, :-1] + 1
        scores += np.log(counts / counts.sum(axis=0))[contexts[positions]]
    return scores
