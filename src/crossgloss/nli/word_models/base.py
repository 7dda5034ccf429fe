"""What the networks over word vectors have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from crossgloss.core.arrays import Longs
from crossgloss.nli.highlights.selection import Selection
from crossgloss.nli.pairs import PREMISE, Both
from crossgloss.nli.word_models.crf import Crf

# Rows of a table of vectors, one for each token of a sentence.
Rows: TypeAlias = Sequence[int]

_TINY = 1e-12


def pad_rows(sentences: Sequence[Rows]) -> Longs:
    """Stack sentences, filled out with -1. Empty sentences are still one token wide."""
    padded = np.full((len(sentences), max(1, *map(len, sentences))), -1, np.int64)
    for index, rows in enumerate(sentences):
        padded[index, : len(rows)] = rows
    return padded


@dataclass(frozen=True)
class Sentences:
    """`vectors` is (sentences, tokens, dim), and `mask` is false where they are padding."""

    vectors: Tensor
    mask: Tensor

    @classmethod
    def look_up(cls, table: Tensor, sentences: Sequence[Rows]) -> Self:
        """Gather the vectors of a batch."""
        rows = torch.from_numpy(pad_rows(sentences)).to(table.device)
        return cls(table[rows], rows >= 0)


@dataclass(frozen=True)
class Output:
    """What a network makes of a batch.

    `member_logits` is (members, pairs, labels); the verdict follows their mean. `salience` is each
    token's raw attention: at least 0, and 0 on padding. `states` are what the tagger reads.
    `exchange` is (pairs, premise tokens, hypothesis tokens, labels): what each two words add to the
    logits together. `penalty` is the architecture's own addition to the training loss.
    """

    member_logits: Tensor
    salience: Both[Tensor]
    states: Both[Tensor]
    exchange: Tensor | None = None
    penalty: Tensor | float = 0.0

    @property
    def logits(self) -> Tensor:
        """(pairs, labels)."""
        return self.member_logits.mean(dim=0)


def normalize(salience: Tensor) -> Tensor:
    """Divide each sentence's scores by their sum. Scores that are all zero stay so."""
    return salience / salience.sum(dim=-1, keepdim=True).clamp(min=_TINY)


class WordNetwork(nn.Module, ABC):
    """Judges pairs from fixed word vectors of unit length, and may carry a tagger."""

    architecture: ClassVar[str]
    attention_selection: ClassVar[Selection]
    default_epochs: ClassVar[int]
    default_rate: ClassVar[float]
    default_hidden: ClassVar[int]

    def __init__(self, hidden: int, state_size: int, labels: int, tagger: bool) -> None:
        super().__init__()
        self.hidden = hidden
        self.crf = Crf(state_size, labels) if tagger else None

    @abstractmethod
    def forward(self, premises: Sentences, hypotheses: Sentences) -> Output:
        """Judge a batch. Padding never changes a result."""

    @abstractmethod
    def optimizer(self, rate: float) -> torch.optim.Optimizer:
        """Make the optimizer that this architecture is trained with."""

    def rate_factor(self, done: float) -> float:
        """Return the share of the full rate to use when a share `done` of training has passed."""
        return 1.0

    def attention_scores(self, salience: Tensor) -> Tensor:
        """Turn raw attention into the scores that the method `attention` shows."""
        return salience

    def variant_logits(
        self, table: Tensor, variants: Sequence[Rows], fixed: Rows, side: int
    ) -> Tensor:
        """Judge each variant, in the place `side`, against one fixed sentence."""
        changed = Sentences.look_up(table, variants)
        other = Sentences.look_up(table, [fixed] * len(variants))
        return self.forward(*((changed, other) if side == PREMISE else (other, changed))).logits
