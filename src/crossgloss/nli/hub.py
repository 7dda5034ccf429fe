"""A Hugging Face model as a classifier."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from crossgloss.arrays import Doubles, Mask
from crossgloss.errors import InputError
from crossgloss.highlights.attribution import Attribution, Both
from crossgloss.highlights.links import contrasts
from crossgloss.nli.checkpoints import Checkpoint
from crossgloss.nli.classifier import DEFAULT_MODEL, Traits, batches_by_length
from crossgloss.nli.pairs import Pair
from crossgloss.nli.pieces import Pieces, encode, encode_traced, largest_of_pieces, piece_shares
from crossgloss.nli.tensors import doubles, verdict_margin
from crossgloss.text.words import compose

_Result = TypeVar("_Result")

_PIECES_PER_BATCH = 512
_USUAL_MAX_PIECES = 512
# Trained on single sentences, the default model stops seeing entailment well before its limit.
_GOOD_PREMISE_PIECES = {DEFAULT_MODEL: 100}


class HubClassifier:
    """A transformer that reads both sentences at once."""

    def __init__(self, checkpoint: Checkpoint, device: torch.device) -> None:
        self.checkpoint = checkpoint
        self.device = device
        self._tokenizer = checkpoint.tokenizer
        self._model = checkpoint.model.to(device).requires_grad_(False)
        # One parameter at the bottom keeps the graph alive; its own gradient is never computed.
        self._model.get_input_embeddings().requires_grad_(True)
        self.labels = checkpoint.labels
        self.traits = Traits(
            checkpoint.name, costly=True, unknown_word=self._tokenizer.unk_token or "UNK"
        )
        self.max_pieces = _max_length(checkpoint) - self._tokenizer.num_special_tokens_to_add(True)
        self.good_premise_pieces = _GOOD_PREMISE_PIECES.get(checkpoint.name, self.max_pieces)

    def count_pieces(self, text: str) -> int:
        """Give the number of the tokenizer's pieces in a text."""
        return len(self._tokenizer.encode(compose(text), add_special_tokens=False, verbose=False))

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Doubles:
        """Give a row for each pair and a column for each label."""
        result = np.empty((len(premises), len(self.labels)))
        for batch in self._batches(premises, hypotheses):
            texts = [premises[i] for i in batch], [hypotheses[i] for i in batch]
            with torch.no_grad():
                logits = self._model(**encode(self._tokenizer, *texts).to(self.device)).logits
            result[batch] = doubles(logits.softmax(dim=1))
        return result

    @torch.inference_mode(False)
    @torch.enable_grad()
    def gradients(self, pairs: Sequence[Pair]) -> list[Attribution]:
        """Score a token by the gradient at its strongest piece, summed over the layers.

        Each layer's norms are first scaled to sum to 1. The last layer's input is left out, since
        there nearly all of the gradient falls on the piece that the classifier reads.
        """
        return self.map_batches(self._gradients, pairs)

    def map_batches(
        self, function: Callable[[Pieces], list[_Result]], pairs: Sequence[Pair]
    ) -> list[_Result]:
        """Apply a function to encoded batches of like length, and restore the pairs' order."""
        results: dict[int, _Result] = {}
        for batch in self._batches([p.premise for p in pairs], [p.hypothesis for p in pairs]):
            pieces = encode_traced(self._tokenizer, [pairs[index] for index in batch])
            results.update(zip(batch, function(pieces), strict=True))
        return [results[index] for index in range(len(pairs))]

    def look_inside(self, pieces: Pieces) -> tuple[Tensor, Sequence[Tensor]]:
        """Run the model, giving logits and the encoder's hidden states."""
        output = self._model(**pieces.inputs.to(self.device), output_hidden_states=True)
        prefix = "encoder_" if self._model.config.is_encoder_decoder else ""
        return output.logits, output[f"{prefix}hidden_states"]

    def _batches(self, premises: Sequence[str], hypotheses: Sequence[str]) -> list[list[int]]:
        texts = zip(premises, hypotheses, strict=True)
        lengths = [sum(map(self.count_pieces, pair)) for pair in texts]
        if max(lengths, default=0) > self.max_pieces:
            raise InputError(
                f"a pair is {max(lengths):,} tokens long, and this model takes "
                f"{self.max_pieces:,}; shorten it."
            )
        return list(batches_by_length(lengths, _PIECES_PER_BATCH))

    def _gradients(self, pieces: Pieces) -> list[Attribution]:
        logits, layers = self.look_inside(pieces)
        slopes = torch.autograd.grad(
            verdict_margin(logits), layers[: max(len(layers) - 2, 1)], materialize_grads=True
        )
        norms = torch.stack([slope.norm(dim=-1) for slope in slopes])
        strengths = (norms / norms.sum(dim=-1, keepdim=True).clamp(min=1e-30)).sum(dim=0)
        # A third of the way up, a state knows its context and is still mostly its own word.
        states = layers[(len(layers) - 1) // 3]
        columns = map(doubles, (logits.softmax(dim=1), strengths, states))
        return list(map(_attribution, pieces.owners, *columns))


def _attribution(
    owners: Both[Mask], probabilities: Doubles, strengths: Doubles, states: Doubles
) -> Attribution:
    scores = largest_of_pieces(owners[0], strengths), largest_of_pieces(owners[1], strengths)
    affinity = contrasts(piece_shares(owners[0]) @ states, piece_shares(owners[1]) @ states)
    return Attribution(probabilities, scores, affinity=affinity)


def _max_length(checkpoint: Checkpoint) -> int:
    config: Any = checkpoint.model.config
    positions = getattr(config, "max_position_embeddings", None) or _USUAL_MAX_PIECES
    # RoBERTa and its kin number positions from just after the padding index.
    embeddings = getattr(checkpoint.model.base_model, "embeddings", None)
    padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
    usable = positions if padding is None else positions - padding - 1
    return int(
        min(usable if usable > 0 else _USUAL_MAX_PIECES, checkpoint.tokenizer.model_max_length)
    )
