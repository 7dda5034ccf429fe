"""Learn the parts of speech of a language's words from the few that have one."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import softmax

from crossgloss.core.arrays import Floats
from crossgloss.dictionary.entry import PartOfSpeech
from crossgloss.dictionary.formats.glosses import part_of_speech
from crossgloss.dictionary.morphology.analysers import ending
from crossgloss.dictionary.morphology.lemma_text import LemmaText, bare
from crossgloss.dictionary.morphology.neighbours import CONTEXTS
from crossgloss.dictionary.token_file import Tier
from crossgloss.vectors.vectors import Vectors, unit_length

CLASSES: tuple[PartOfSpeech, ...] = get_args(PartOfSpeech)
Labels = Mapping[str, PartOfSpeech]

_FEWEST_LABELS, _MOST_LABELS = 100, 15_000
_HASHED = 1 << 15
_HUNSPELLS_NAMES = {"vrb": "verb", "con": "conj", "post": "postp", "prs": "propn", "prv": "part"}


@dataclass(eq=False)
class Tagger:
    """Logistic regression on a word's letters, its forms' endings, its neighbours and its vector.

    Attributes:
        text: The language's text.
        told: The words whose part of speech is known, which is never overruled.
        vectors: The user's own, if there are any.
        weights: For each feature, and last for the intercept, a score in each of `CLASSES`.
        tagged: The probabilities that it has given so far.
    """

    text: LemmaText
    told: Labels
    vectors: Vectors | None = None
    weights: Floats | None = None
    tagged: dict[str, Floats] = field(default_factory=dict)

    @property
    def is_trained(self) -> bool:
        """Whether it can tell the class of a word that it was not told."""
        return self.weights is not None

    def train(self, hints: Labels) -> None:
        """Learn from what it was told, and from `hints`, some of which are wrong."""
        from sklearn.linear_model import LogisticRegression

        labels = {word: pos for word, pos in {**hints, **self.told}.items() if " " not in word}
        if len(labels) >= _FEWEST_LABELS and len(set(labels.values())) > 1:
            words = list(labels)[:: len(labels) // _MOST_LABELS + 1]
            classes = [CLASSES.index(labels[word]) for word in words]
            model = LogisticRegression(C=3, solver="newton-cg", tol=1e-3)
            model.fit(self._features(words), classes)
            learnt = np.column_stack([model.coef_, model.intercept_]).T
            self.weights, self.tagged = np.zeros((len(learnt), len(CLASSES)), np.float32), {}
            self.weights[-1, np.setdiff1d(range(len(CLASSES)), classes)] = -np.inf
            # Of two classes, only the second has weights.
            self.weights[:, model.classes_[-learnt.shape[1] :]] = learnt

    def reading(self, text: LemmaText) -> "Tagger":
        """Return a tagger that knows what this one has learnt, for the text as it now is."""
        return Tagger(text, self.told, self.vectors, self.weights)

    def __call__(self, words: Sequence[str]) -> Floats:
        """Give each word its probability for each of `CLASSES`, or zeros if nothing is known.

        A phrase may have the class of its first word or of its last.
        """
        ends = [[word] if word in self.told else word.split(" ") for word in words]
        met = dict.fromkeys(word for each in ends for word in each)
        if new := [word for word in met if word not in self.tagged and word not in self.told]:
            rows = np.zeros((len(new), len(CLASSES)), np.float32)
            if self.weights is not None:
                rows = softmax(self._features(new) @ self.weights[:-1] + self.weights[-1], axis=1)
            self.tagged.update(zip(new, rows, strict=True))
        found = [np.maximum(self._row(each[0]), self._row(each[-1])) for each in ends]
        return np.array(found, np.float32).reshape(len(words), len(CLASSES))

    def likeliest(self, words: Sequence[str]) -> dict[str, PartOfSpeech]:
        """Name the class of each word that has one with a probability of a half or more."""
        rows, verb = self(words), CLASSES.index("verb")
        # A phrase with a verb in it is a verb.
        best = np.where(rows[:, verb] > 0.5, verb, rows.argmax(axis=1)).tolist()
        return {
            w: CLASSES[at] for w, row, at in zip(words, rows, best, strict=True) if row[at] > 0.5
        }

    def _row(self, word: str) -> Floats:
        if word in self.told:
            return np.array([pos == self.told[word] for pos in CLASSES], np.float32)
        return self.tagged[word]

    def _features(self, words: Sequence[str]) -> csr_array:
        from sklearn.feature_extraction import FeatureHasher

        marks = map(self._marks, words, _hunspells_tags(self.text, words))
        blocks = [FeatureHasher(_HASHED, input_type="pair").transform(marks)]
        for tier, contexts in self._contexts:
            both = contexts[[tier.ids.get(word, -1) for word in words]].astype(np.float32)
            for rows in (both[:, :CONTEXTS], both[:, CONTEXTS:]):
                blocks.append((rows / (rows.sum(axis=1)[:, None] + 3)).sqrt())
        if vectors := self.vectors:
            found = (vectors.vector(bare(word)) for word in words)
            dense = [np.zeros(vectors.dim) if each is None else each for each in found]
            blocks.append(csr_array(3 * unit_length(np.array(dense, np.float32))))
        return hstack(blocks, "csr", np.float32)

    def _marks(self, word: str, tags: set[str]) -> Iterator[tuple[str, float]]:
        lemma = bare(word)
        yield from ((f"-{lemma[-length:]}", 0.5) for length in range(1, 5))
        yield from ((tag, 1.0) for tag in tags)
        yield "capital", float(lemma in self.text.capitals)
        endings: Counter[str] = Counter()
        for form, count in self.text.paradigm(word).items():
            endings[f"+{ending(lemma, form)[1][-3:]}"] += count
        total = endings.total() + 3
        yield from ((name, 2 * (count / total) ** 0.5) for name, count in endings.items())

    @cached_property
    def _contexts(self) -> list[tuple[Tier, csr_array]]:
        """Count the neighbours of each lemma and of each form, with a last row for no word."""
        tiers, count = (self.text.lemmas, self.text.forms), self.text.neighbours.counts
        return [(tier, count(tier.of, len(tier.words) + 1)) for tier in tiers]


def hunspells_classes(
    text: LemmaText, words: Sequence[str], *, as_stems: bool = False
) -> dict[str, set[PartOfSpeech]]:
    """Read the classes out of tags such as `po:vrb` and `ds:s_ATTRIBUTE_adj`."""
    found = {}
    for word, tags in zip(words, _hunspells_tags(text, words, as_stems), strict=True):
        names = (tag.replace(":", "_").rpartition("_")[2] for tag in tags)
        found[word] = {*filter(None, (part_of_speech(_HUNSPELLS_NAMES.get(n, n)) for n in names))}
    return found


def _hunspells_tags(
    text: LemmaText, words: Sequence[str], as_stems: bool = False
) -> list[set[str]]:
    speller, spelt = text.lemmatize.speller, list(map(text.spelt, words))
    return speller.tags(spelt, as_stems=as_stems) if speller else [set() for _ in words]
