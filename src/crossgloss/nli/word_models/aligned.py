"""A model that compares each word with its match, and whose logits are a sum over words."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from crossgloss.nli.highlights.selection import Selection
from crossgloss.nli.pairs import SIDES, Both
from crossgloss.nli.word_models.base import Output, Sentences, WordNetwork

# Chosen on e-SNLI's dev pairs. The scales bring each input to about the size of the others.
_MEMBERS = 3
_KEY_SIZE = 64
_VECTOR_LENGTH = 6.0
_COSINE_SCALE = 10.0
_CLUE_SCALE = 3.0
_NEIGHBOUR_SCALE = 3.0
_SAME_WORD_COSINE = 0.99
_DROPOUT = 0.2
_WEIGHT_DECAY = 0.05
_SPARSITY = 0.002
_WARM_UP = 0.04


@dataclass(frozen=True)
class Alignment:
    """For each side: its words' `terms` in the logits, and their `matches` in the other side."""

    terms: Both[Tensor]
    matches: Both[Tensor]
    states: Both[Tensor]

    def credit(self, side: int) -> Tensor:
        """Give each word half of its own term, and half of the terms of the words that chose it.

        Matches sum to 1, so the credits of both sentences still add up to the logits.
        """
        return (self.terms[side] + self.matches[1 - side].mT @ self.terms[1 - side]) / 2


class _Member(nn.Module):
    def __init__(self, dim: int, labels: int, hidden: int) -> None:
        super().__init__()
        self.project = nn.Linear(dim, hidden)
        self.neighbours = nn.Parameter(torch.zeros(2, hidden))
        self.key = nn.Sequential(nn.Linear(hidden, _KEY_SIZE), nn.ReLU())
        self.cosine_weight = nn.Parameter(torch.ones(()))
        self.compare = nn.Linear(4 * hidden + 4, hidden)
        self.side_bias = nn.Parameter(torch.zeros(2, hidden))
        self.refine = nn.Sequential(
            nn.ReLU(), nn.Dropout(_DROPOUT), nn.Linear(hidden, hidden), nn.ReLU()
        )
        self.vote = nn.ModuleList(nn.Linear(hidden, labels, bias=False) for _ in SIDES)
        self.bias = nn.Parameter(torch.zeros(labels))

    def forward(self, sentences: Both[Sentences], cosines: Tensor) -> Alignment:
        words = [self._encode(side) for side in sentences]
        scores = self.key(words[0]) @ self.key(words[1]).mT / 2
        scores = scores + _COSINE_SCALE * self.cosine_weight * cosines
        terms, matches, states = [], [], []
        for side, (score, cosine) in enumerate([(scores, cosines), (scores.mT, cosines.mT)]):
            mask, present = sentences[side].mask, sentences[1 - side].mask[:, None]
            match = score.masked_fill(~present, -1e4).softmax(dim=2) * present
            best = cosine.masked_fill(~present, -1).amax(dim=2)
            clues = [best, best > _SAME_WORD_COSINE, (match * cosine).sum(dim=2), match.amax(dim=2)]
            own, other = words[side][mask], (match @ words[1 - side])[mask]
            features = [own, other, (own - other).abs(), own * other]
            features.append(_CLUE_SCALE * torch.stack(clues, dim=2)[mask])
            state = self.refine(self.compare(torch.cat(features, dim=1)) + self.side_bias[side])
            states.append(_padded(state, mask))
            votes = self.vote[side](states[-1])
            terms.append(votes - votes.mean(dim=2, keepdim=True))
            matches.append(match)
        return Alignment((terms[0], terms[1]), (matches[0], matches[1]), (states[0], states[1]))

    def _encode(self, sentences: Sentences) -> Tensor:
        """Project each word, and mix in a little of the word on each side of it."""
        projected = self.project(_VECTOR_LENGTH * sentences.vectors[sentences.mask])
        words = _padded(nn.functional.dropout(projected, _DROPOUT, self.training), sentences.mask)
        wide = nn.functional.pad(words, (0, 0, 1, 1))
        left, right = _NEIGHBOUR_SCALE * self.neighbours
        result: Tensor = words + left * wide[:, :-2] + right * wide[:, 2:]
        return result


class AlignedNetwork(WordNetwork):
    """The mean of a few small members, each trained on its own loss.

    The logits are a bias plus one term for each word, so the terms are an exact account of the
    verdict. A word's salience is the length of its credit: how far it moves the logits.
    """

    architecture = "aligned"
    attention_selection = Selection(0.13, 0.16, "emphasized", entailment_weight=1.3)
    default_epochs = 6
    default_rate = 0.002
    default_hidden = 160

    def __init__(self, dim: int, labels: int, tagger: bool, hidden: int) -> None:
        super().__init__(hidden, 2 * _MEMBERS * hidden, labels, tagger)
        self.members = nn.ModuleList(_Member(dim, labels, hidden) for _ in range(_MEMBERS))

    def compare(self, premises: Sentences, hypotheses: Sentences) -> list[Alignment]:
        """Return each member's comparison of the sentences."""
        cosines = premises.vectors @ hypotheses.vectors.mT
        return [member((premises, hypotheses), cosines) for member in self.members]

    def forward(self, premises: Sentences, hypotheses: Sentences) -> Output:
        """Judge a batch."""
        found = self.compare(premises, hypotheses)
        terms = torch.stack([torch.cat(member.terms, dim=1) for member in found])
        biases = torch.stack([member.get_parameter("bias") for member in self.members])
        salience = [
            torch.stack([member.credit(side) for member in found]).mean(dim=0).norm(dim=2)
            for side in SIDES
        ]
        states = [self._tagger_states(found, side) for side in SIDES] if self.crf else salience
        return Output(
            member_logits=terms.sum(dim=2) + biases[:, None],
            salience=(salience[0], salience[1]),
            states=(states[0], states[1]),
            exchange=None if self.training else _exchange(found),
            penalty=_SPARSITY * terms.abs().sum(dim=(2, 3)).mean(),
        )

    def optimizer(self, rate: float) -> torch.optim.Optimizer:
        """AdamW."""
        return torch.optim.AdamW(self.parameters(), rate, weight_decay=_WEIGHT_DECAY, fused=True)

    def rate_factor(self, done: float) -> float:
        """Rise briefly, then fall in a line to zero."""
        return min(done / _WARM_UP, 1 - done)

    def _tagger_states(self, found: list[Alignment], side: int) -> Tensor:
        """Join a word's own comparison with those of the words that chose it."""
        own = [member.states[side] for member in found]
        received = [member.matches[1 - side].mT @ member.states[1 - side] for member in found]
        return torch.cat([*own, *received], dim=2)


def _exchange(found: list[Alignment]) -> Tensor:
    """Return the part of the terms that passes between each two words."""
    carried = [
        member.matches[0][..., None] * member.terms[0][:, :, None]
        + member.matches[1].mT[..., None] * member.terms[1][:, None]
        for member in found
    ]
    return torch.stack(carried).mean(dim=0)


def _padded(values: Tensor, mask: Tensor) -> Tensor:
    """Put one row for each real token back in its place, with zeros for the padding."""
    return values.new_zeros(*mask.shape, values.shape[1]).index_put((mask,), values)
