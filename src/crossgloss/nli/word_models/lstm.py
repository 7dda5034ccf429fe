"""The model of Thorne et al. (2019), section 2."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from crossgloss.nli.highlights.selection import Selection
from crossgloss.nli.pairs import PREMISE
from crossgloss.nli.word_models.base import (
    Output,
    Rows,
    Sentences,
    WordNetwork,
    normalize,
    pad_rows,
)

# About the length of a GloVe vector, which is what the paper's settings were made for.
_VECTOR_LENGTH = 6.0
_DROPOUT = 0.15
_WARM_UP = 0.04
_COOL_DOWN = 0.4


@dataclass(frozen=True)
class _Encoded:
    """Each token's LSTM state, and its key: the state's projection, which is zero on padding."""

    states: Tensor
    keys: Tensor
    mask: Tensor

    @property
    def last_key(self) -> Tensor:
        last = (self.mask.sum(dim=1) - 1).clamp(min=0)
        return self.keys[torch.arange(len(last), device=last.device), last]


class LstmNetwork(WordNetwork):
    """One LSTM reads each sentence alone; each then attends against the other's last state."""

    architecture = "lstm"
    attention_selection = Selection(0.5, 0.5, "absolute", clears_neutral=False)
    default_epochs = 4
    default_rate = 0.05
    default_hidden = 200

    def __init__(self, dim: int, labels: int, tagger: bool, hidden: int) -> None:
        super().__init__(hidden, hidden, labels, tagger)
        self.lstm = nn.LSTM(dim, hidden, batch_first=True)
        self.attend = nn.Sequential(nn.Linear(hidden, hidden), nn.ReLU())
        self.classify = nn.Sequential(
            nn.Linear(2 * hidden, hidden),
            nn.ReLU(),
            nn.Linear(hidden, hidden),
            nn.ReLU(),
            nn.Linear(hidden, labels),
        )

    def forward(self, premises: Sentences, hypotheses: Sentences) -> Output:
        """Judge a batch."""
        return self._judge(self._encode(premises), self._encode(hypotheses))

    def optimizer(self, rate: float) -> torch.optim.Optimizer:
        """Adagrad, as in the paper."""
        return torch.optim.Adagrad(self.parameters(), rate)

    def rate_factor(self, done: float) -> float:
        """Rise briefly, since Adagrad's first steps are its largest; fall to zero at the end."""
        return min(done / _WARM_UP, 1, (1 - done) / _COOL_DOWN)

    def attention_scores(self, salience: Tensor) -> Tensor:
        """Compute the paper's tanh, which is held against the threshold."""
        return salience.tanh()

    def variant_logits(
        self, table: Tensor, variants: Sequence[Rows], fixed: Rows, side: int
    ) -> Tensor:
        """Encode the fixed sentence once, and each distinct prefix of the variants once."""
        changed = self._encode_prefixes(table, variants)
        other = self._encode(Sentences.look_up(table, [fixed]))
        return self._judge(*((changed, other) if side == PREMISE else (other, changed))).logits

    def _encode(self, sentences: Sentences) -> _Encoded:
        rnn, mask = nn.utils.rnn, sentences.mask
        lengths = mask.sum(dim=1).clamp(min=1).cpu()
        vectors = nn.functional.dropout(sentences.vectors, _DROPOUT, self.training)
        packed = rnn.pack_padded_sequence(
            _VECTOR_LENGTH * vectors, lengths, batch_first=True, enforce_sorted=False
        )
        # cuDNN cannot differentiate an LSTM outside training.
        with torch.backends.cudnn.flags(enabled=self.training):
            packed, _ = self.lstm(packed)
        states, _ = rnn.pad_packed_sequence(packed, batch_first=True)
        return _Encoded(states, self.attend(states) * mask[..., None], mask)

    def _encode_prefixes(self, table: Tensor, variants: Sequence[Rows]) -> _Encoded:
        """Walk the tree of prefixes level by level. Node 0 is the empty prefix, and the padding."""
        input_weights, state_weights, *biases = self.lstm.all_weights[0]
        inputs = _VECTOR_LENGTH * table @ input_weights.T + sum(biases)
        rows = pad_rows(variants)
        nodes = np.zeros_like(rows)
        parents = np.zeros(len(rows), np.int64)
        states = [table.new_zeros(1, self.lstm.hidden_size)]
        cells, seen = states[0], 1
        for step in range(max(map(len, variants))):
            alive = rows[:, step] >= 0
            edges = parents[alive] * len(table) + rows[alive, step]
            distinct, parents[alive] = np.unique(edges, return_inverse=True)
            parent, word = torch.from_numpy(np.stack(np.divmod(distinct, len(table))))
            gates = torch.addmm(inputs[word], states[-1][parent], state_weights.T)
            take, keep, new, show = gates.chunk(4, dim=1)
            cells = keep.sigmoid() * cells[parent] + take.sigmoid() * new.tanh()
            states.append(show.sigmoid() * cells.tanh())
            nodes[alive, step] = seen + parents[alive]
            seen += len(distinct)
        every_state = torch.cat(states)
        keys = self.attend(every_state)
        keys[0] = 0
        index = torch.from_numpy(nodes).to(table.device)
        gather = nn.functional.embedding
        return _Encoded(gather(index, every_state), gather(index, keys), index > 0)

    def _judge(self, premises: _Encoded, hypotheses: _Encoded) -> Output:
        """Judge a batch. A side with a single sentence meets every sentence of the other."""
        salience, summaries, states = [], [], []
        for own, other in ((premises, hypotheses), (hypotheses, premises)):
            salience.append(torch.einsum("bth,bh->bt", own.keys, other.last_key))
            weights = normalize(salience[-1])
            summaries.append(torch.einsum("bt,bth->bh", weights, own.states))
            # Times the length, the weights average 1, so that a long sentence's tags do not fade.
            scale = weights * own.mask.sum(dim=1, keepdim=True)
            states.append(scale[..., None] * own.states if self.crf else own.states)
        logits = self.classify(torch.cat(summaries, dim=1))
        return Output(logits[None], (salience[0], salience[1]), (states[0], states[1]))
