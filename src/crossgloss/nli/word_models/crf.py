"""A linear-chain CRF with two tags: a token is marked or it is not."""

import torch
from torch import Tensor, nn


class Crf(nn.Module):
    """Scores a tag sequence by its emissions, transitions, first tag and last tag.

    `emissions` is (sentences, tokens, 2) and `mask` (sentences, tokens). No sentence is empty.
    """

    def __init__(self, state_size: int, labels: int) -> None:
        super().__init__()
        self.emit = nn.Linear(state_size, 2)
        self.transitions = nn.Parameter(torch.zeros(2, 2))
        self.first = nn.Parameter(torch.zeros(2))
        self.last = nn.Parameter(torch.zeros(2))
        # For each label and tag, what is added to the weights and the bias of `emit`.
        self.by_verdict = nn.Parameter(torch.zeros(labels, state_size + 1, 2))
        self.register_load_state_dict_pre_hook(_fill_in_format_1)  # type: ignore[no-untyped-call]

    def emissions(self, states: Tensor, logits: Tensor) -> Tensor:
        """Score each token's tags in the light of the verdict, which decides what people mark."""
        change = torch.einsum("bl,lst->bst", logits.detach().softmax(dim=1), self.by_verdict)
        result: Tensor = self.emit(states) + states @ change[:, :-1] + change[:, -1:]
        return result

    def log_likelihood(self, emissions: Tensor, mask: Tensor, tags: Tensor) -> Tensor:
        """Return the log probability of each sentence's `tags`."""
        final = tags.gather(1, mask.sum(dim=1, keepdim=True) - 1)[:, 0]
        score = (emissions.gather(2, tags[..., None])[..., 0] * mask).sum(dim=1)
        # Indexing would do, but on several threads it adds up its gradient in no fixed order.
        steps = (
            self.transitions.flatten()
            .expand(len(tags), 4)
            .gather(1, 2 * tags[:, :-1] + tags[:, 1:])
        )
        score = score + (steps * mask[:, 1:]).sum(dim=1)
        score = score + self.first[tags[:, 0]] + self.last[final]
        log_total = (self._forward(emissions, mask)[:, -1] + self.last).logsumexp(dim=1)
        result: Tensor = score - log_total
        return result

    def marginals(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """Return each token's probability of being marked, by the forward-backward algorithm."""
        backward = [self.last.expand(len(emissions), 2)]
        for step in range(mask.shape[1] - 1, 0, -1):
            paths = self.transitions + (emissions[:, step] + backward[-1])[:, None]
            backward.append(torch.where(mask[:, step, None], paths.logsumexp(dim=2), backward[-1]))
        joint = self._forward(emissions, mask) + torch.stack(backward[::-1], dim=1)
        return joint.softmax(dim=2)[..., 1] * mask

    def viterbi(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """Mark the tokens that the likeliest tag sequence marks."""
        best = self.first + emissions[:, 0]
        stay = torch.arange(2, device=mask.device)
        sources = []
        for step in range(1, mask.shape[1]):
            scores, source = (best[..., None] + self.transitions).max(dim=1)
            best = torch.where(mask[:, step, None], scores + emissions[:, step], best)
            sources.append(torch.where(mask[:, step, None], source, stay))
        path = [(best + self.last).argmax(dim=1, keepdim=True)]
        for source in reversed(sources):
            path.append(source.gather(1, path[-1]))
        return torch.cat(path[::-1], dim=1).bool() & mask

    def _forward(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """Return the log total of all prefixes that end in each tag; padding repeats the last."""
        totals = [self.first + emissions[:, 0]]
        for step in range(1, mask.shape[1]):
            paths = (totals[-1][..., None] + self.transitions).logsumexp(dim=1)
            totals.append(torch.where(mask[:, step, None], paths + emissions[:, step], totals[-1]))
        return torch.stack(totals, dim=1)


def _fill_in_format_1(crf: Crf, weights: dict[str, Tensor], prefix: str, *_: object) -> None:
    """Add zero weights for the verdict, which a tagger of format 1 ignores."""
    weights.setdefault(f"{prefix}by_verdict", torch.zeros_like(crf.by_verdict))
