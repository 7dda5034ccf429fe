"""Trace a transformer's subwords back to the user's own tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from crossgloss.core.arrays import Doubles, Mask
from crossgloss.nli.pairs import SIDES, Both, Pair
from crossgloss.text.words import Token, compose


@dataclass(frozen=True)
class SubwordBatch:
    """A padded batch for the model. `overlaps[pair][side]` is a mask of tokens by subwords."""

    inputs: Any
    overlaps: list[Both[Mask]]


def encode(tokenizer: Any, premises: Sequence[str], hypotheses: Sequence[str], **extra: Any) -> Any:
    """Encode a batch, in NFC, with nothing cut."""
    return tokenizer(
        list(map(compose, premises)),
        list(map(compose, hypotheses)),
        padding=len(premises) > 1,
        truncation=False,
        return_tensors="pt",
        verbose=False,
        **extra,
    )


def encode_traced(tokenizer: Any, pairs: Sequence[Pair]) -> SubwordBatch:
    """Encode a batch and find the subwords that overlap each token."""
    premises, hypotheses = zip(*(pair.texts for pair in pairs), strict=True)
    inputs = encode(tokenizer, premises, hypotheses, return_offsets_mapping=True)
    offsets = inputs.pop("offset_mapping").numpy()
    overlaps = []
    for index, pair in enumerate(pairs):
        sides = np.array(inputs.sequence_ids(index))
        starts, ends = offsets[index].T
        premise, hypothesis = (
            (sides == side) & (starts < spans[:, 1:]) & (ends > spans[:, :1])
            for side in SIDES
            for spans in [_composed_spans(pair.texts[side], pair.tokens[side])]
        )
        overlaps.append((premise, hypothesis))
    return SubwordBatch(inputs, overlaps)


def largest_of_subwords(overlaps: Mask, values: Doubles) -> Doubles:
    """Give each token the largest value among its subwords, or NaN if the tokenizer dropped it."""
    return np.where(overlaps.any(axis=1), np.where(overlaps, values, -np.inf).max(axis=1), np.nan)


def subword_shares(overlaps: Mask) -> Doubles:
    """Return the matrix that averages over each token's subwords."""
    shares: Doubles = overlaps / overlaps.sum(axis=1, keepdims=True).clip(min=1)
    return shares


def _composed_spans(text: str, tokens: Sequence[Token]) -> Any:
    """Find the tokens in the NFC form of their text, which is what the tokenizer saw."""
    if compose(text) == text:
        return np.array([(token.start, token.end) for token in tokens])
    return np.array([(len(compose(text[: t.start])), len(compose(text[: t.end]))) for t in tokens])
