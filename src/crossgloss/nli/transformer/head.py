"""A small tagger that reads the hidden states of a frozen transformer."""

import torch
from torch import Tensor, nn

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
