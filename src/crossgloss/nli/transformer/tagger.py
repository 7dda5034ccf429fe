"""A hub model with a tagger head on top. The model and its verdicts are untouched."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from crossgloss.nli.highlights.attribution import SIDES, Attribution, Both
from crossgloss.nli.pairs import Pair
from crossgloss.nli.tensors import doubles
from crossgloss.nli.transformer.checkpoints import Pretrained
from crossgloss.nli.transformer.classifier import HubClassifier
from crossgloss.nli.transformer.head import TaggerHead
from crossgloss.nli.transformer.subwords import Pieces, piece_shares


@dataclass(frozen=True)
class Features:
    """All that the head needs of one pair: the model's probabilities and its tokens' states."""

    probabilities: Tensor
    states: Both[Tensor]


class TaggedHubClassifier(HubClassifier):
    """Marks words as people do, from the same forward pass that gives the verdict."""

    has_tagger = True

    def __init__(self, checkpoint: Pretrained, device: torch.device) -> None:
        super().__init__(checkpoint, device)
        size = 2 * checkpoint.model.config.hidden_size
        self.head = TaggerHead(size, len(self.labels)).to(device).eval()

    def tags(self, pairs: Sequence[Pair]) -> list[Attribution]:
        """Score tokens by the probability that a person marks them."""
        return self.map_batches(lambda pieces: self.tag_features(self.features(pieces)), pairs)

    @torch.no_grad()
    def features(self, pieces: Pieces) -> list[Features]:
        """Average each token's pieces in the middle layer and in the last but one."""
        logits, layers = self.look_inside(pieces)
        depth = len(layers) - 1
        states = torch.cat([layers[depth // 2], layers[depth - 1]], dim=2)

        def pooled(index: int, side: int) -> Tensor:
            shares = torch.from_numpy(piece_shares(pieces.owners[index][side]))
            # Half precision halves the memory of a training set, and the head learns no worse.
            return (shares.float().to(self.device) @ states[index]).half()

        return [
            Features(probabilities, (pooled(index, 0), pooled(index, 1)))
            for index, probabilities in enumerate(logits.softmax(dim=1))
        ]

    def head_logits(self, batch: Sequence[Features], side: int) -> Tensor:
        """Run the head on one side of a batch, giving padded (pairs, tokens)."""
        probabilities = torch.stack([features.probabilities for features in batch])
        states = [features.states[side].float() for features in batch]
        return self.head.forward(states, probabilities, side)

    @torch.no_grad()
    def tag_features(self, batch: Sequence[Features]) -> list[Attribution]:
        """Finish `tags` for pairs that the model has read already."""
        premises, hypotheses = (doubles(self.head_logits(batch, side).sigmoid()) for side in SIDES)
        return [
            Attribution(doubles(f.probabilities), (p[: len(f.states[0])], h[: len(f.states[1])]))
            for f, p, h in zip(batch, premises, hypotheses, strict=True)
        ]
