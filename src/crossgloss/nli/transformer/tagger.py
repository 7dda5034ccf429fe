"""A small tagger on the hidden states of a frozen hub model, whose verdicts are untouched."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.pairs import SIDES, Both, Pair
from crossgloss.nli.tensors import doubles
from crossgloss.nli.transformer.checkpoints import Pretrained
from crossgloss.nli.transformer.classifier import HubClassifier
from crossgloss.nli.transformer.subwords import SubwordBatch, subword_shares

_HIDDEN = 128
_DROPOUT = 0.15


class TaggerHead(nn.Module):
    """Gives each token a logit for being marked, from its states, its context and the verdict."""

    def __init__(self, state_size: int, labels: int) -> None:
        super().__init__()
        self.read = nn.Linear(state_size, _HIDDEN)
        self.verdict = nn.Linear(labels, 2 * _HIDDEN)
        self.context = nn.GRU(_HIDDEN, _HIDDEN // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(_DROPOUT)
        self.mark = nn.Linear(2 * _HIDDEN, 2)

    def forward(self, states: list[Tensor], probabilities: Tensor, side: int) -> Tensor:
        """Take (tokens, size) for each sentence of one side; give padded (sentences, tokens)."""
        lengths = [len(sentence) for sentence in states]
        tokens = self.read(self.dropout(torch.cat(states))).split(lengths)
        padded = nn.utils.rnn.pad_sequence(list(tokens), batch_first=True)
        words = (padded + self.verdict(probabilities).chunk(2, dim=1)[side][:, None]).relu()
        packed = nn.utils.rnn.pack_padded_sequence(
            words, torch.tensor(lengths), batch_first=True, enforce_sorted=False
        )
        context, _ = nn.utils.rnn.pad_packed_sequence(self.context(packed)[0], batch_first=True)
        logits: Tensor = self.mark(self.dropout(torch.cat([words, context], dim=2)))[..., side]
        return logits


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
        return self.map_batches(lambda subwords: self.tag_features(self.features(subwords)), pairs)

    @torch.no_grad()
    def features(self, subwords: SubwordBatch) -> list[Features]:
        """Average each token's subwords in the middle layer and in the last but one."""
        logits, layers = self.look_inside(subwords)
        depth = len(layers) - 1
        states = torch.cat([layers[depth // 2], layers[depth - 1]], dim=2)

        def pooled(index: int, side: int) -> Tensor:
            shares = torch.from_numpy(subword_shares(subwords.overlaps[index][side]))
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
