"""What an explainer may ask of a model.

Every model is a `Classifier`. The other protocols are capabilities that some models add; an
explainer tests for the capability that it needs, and never for a class.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np

from crossgloss.core.arrays import Doubles, Floats
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, batches, no_progress
from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.highlights.selection import Selection
from crossgloss.nli.pairs import Both, Pair
from crossgloss.vectors.vectors import Vectors

if TYPE_CHECKING:
    from crossgloss.nli.embedded import Embedded

_PAIRS_BETWEEN_STEPS = 2048
MAX_BATCH = 64
# With vectors for a smaller share of the words, the text is likely in another language.
POOR_COVERAGE = 0.7


@dataclass(frozen=True)
class Traits:
    """Facts about a model that set an explainer's defaults.

    A call of a `costly` model takes tens of milliseconds. `unknown_word` stands for a hidden word.
    `selections` holds the rule tuned for this model under the name of each method that has one.
    `fingerprint` names its weights, where they can be read, and `arithmetic` what it computes in.
    A model `is_checker` if it was trained to check claims, so that its word is taken as it is.
    One that `is_borrowed` shares its weights with the user, who may train them further.
    """

    name: str
    costly: bool = False
    unknown_word: str = "UNK"
    selections: Mapping[str, Selection] = field(default_factory=dict)
    fingerprint: str = ""
    arithmetic: str = "float32"
    is_checker: bool = False
    is_borrowed: bool = False


@runtime_checkable
class Classifier(Protocol):
    """A model that judges sentence pairs."""

    labels: tuple[str, ...]
    traits: Traits

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Doubles:
        """Return a row for each pair and a column for each label. A sentence may be empty."""


@runtime_checkable
class HasLimit(Protocol):
    """A model that takes only so much text, counted in its own subword tokens.

    `max_subwords` is the room for both sentences together. `good_premise_subwords` is the longest
    premise that the model still reads well, which may be far less.
    """

    max_subwords: int
    good_premise_subwords: int

    def count_subwords(self, text: str) -> int:
        """Return the length of a text as the model counts it."""


@runtime_checkable
class HasGradients(Protocol):
    """A model that can be differentiated."""

    def gradients(self, pairs: Sequence[Pair], label: int | None = None) -> list[Attribution]:
        """Score tokens by the norm of the gradient of a label's margin, or else the verdict's."""

    def embed(self, pair: Pair) -> "Embedded":
        """Give a pair's input vectors, with the function from such vectors to logits."""


@runtime_checkable
class HasAttention(Protocol):
    """A model that weighs words on its way to the verdict."""

    def attention(self, pairs: Sequence[Pair]) -> list[Attribution]:
        """Score tokens by the model's own weights."""


@runtime_checkable
class HasTagger(Protocol):
    """A model that may have been trained to mark words as people do; `has_tagger` says."""

    has_tagger: bool

    def tags(self, pairs: Sequence[Pair]) -> list[Attribution]:
        """Score tokens by the probability that a person marks them."""


@dataclass(frozen=True)
class ModelOutput:
    """One pass over a pair: each label's log-probability, and what the model held inside.

    Attributes:
        log_probabilities: By label.
        states: By token of the hypothesis, depth and width.
        summary: The state of the whole, by depth and width.
        affinity: The cosines of the states, by depth, token of the hypothesis and of the premise.
    """

    log_probabilities: Doubles
    states: Floats | None = None
    summary: Floats | None = None
    affinity: Floats | None = None


@runtime_checkable
class HasStates(Protocol):
    """A model whose inner states can be read."""

    def inspect(self, pairs: Sequence[Pair]) -> list[ModelOutput]:
        """Read each pair once, with no padding and no gradient."""


@runtime_checkable
class MarksWords(Protocol):
    """A model that says of each word of a claim whether the evidence backs it."""

    def risks(self, pair: Pair, question: str | None) -> Doubles:
        """Give each token of the hypothesis the probability that it is unsupported."""


@runtime_checkable
class ScoresVariants(Protocol):
    """A model with a fast way to judge many versions of one sentence against the other."""

    def variant_scorer(self, pair: Pair, side: int) -> Callable[[Sequence[Sequence[str]]], Doubles]:
        """Make a function from token lists, each in place of sentence `side`, to probabilities."""


@runtime_checkable
class ReadsVectors(Protocol):
    """A model that sees words only through fixed `vectors`."""

    vectors: Vectors

    def with_vectors(self, vectors: Vectors) -> Classifier:
        """Return the same model, reading through other vectors that lie in the same space."""

    def unknown_words(self, words: Sequence[str]) -> list[str]:
        """Return those of the words that have no vector, and so mean nothing to the model."""


def require_room(model: HasLimit, pairs: Iterable[Both[str]]) -> list[int]:
    """Count the subwords of each pair, and refuse one that the model cannot take."""
    lengths = [sum(map(model.count_subwords, pair)) for pair in pairs]
    if max(lengths, default=0) > model.max_subwords:
        raise InputError(
            f"a pair is {max(lengths):,} tokens long, and this model takes "
            f"{model.max_subwords:,}; shorten it."
        )
    return lengths


def batches_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indices so that each batch, padded to its longest member, stays within `budget`."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) == MAX_BATCH or (len(batch) + 1) * lengths[index] > budget):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def judge_pairs(
    classifier: Classifier,
    pairs: Sequence[Pair],
    progress: Progress = no_progress,
    task: str = "Judging",
) -> Doubles:
    """Return a row of probabilities for each of any number of pairs."""
    rows = np.empty((len(pairs), len(classifier.labels)))
    for batch in batches(len(pairs), _PAIRS_BETWEEN_STEPS, progress, task, "pairs"):
        premises, hypotheses = zip(*(pair.texts for pair in pairs[batch]), strict=True)
        rows[batch] = classifier.probabilities(list(premises), list(hypotheses))
    return rows
