"""What training means for the `lstm` and `aligned` models."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step
from crossgloss.nli.classifier import POOR_COVERAGE, Traits
from crossgloss.nli.data.cases import Case, make_cases
from crossgloss.nli.data.labelled import LabelledPair
from crossgloss.nli.folders import VECTORS
from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.highlights.selection import TAGGER_SELECTION, Selection
from crossgloss.nli.labels import NEUTRAL
from crossgloss.nli.pairs import SIDES, Both, Pair
from crossgloss.nli.windows import Focus
from crossgloss.nli.word_models.base import Output, Sentences, WordNetwork, pad_rows
from crossgloss.nli.word_models.classifier import MAX_TOKENS, WordClassifier
from crossgloss.nli.word_models.lexicon import Lexicon
from crossgloss.nli.word_models.mil import regularisers
from crossgloss.text.words import tokenize
from crossgloss.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

_PAIRS_BETWEEN_STEPS = 10_000


class WordObjective:
    """Cross-entropy of the label, plus the MIL regularisers and the CRF's loss where asked for."""

    def __init__(
        self,
        network: WordNetwork,
        vectors: Vectors,
        labels: Sequence[str],
        examples: Sequence[LabelledPair],
        dev: Sequence[LabelledPair],
        mil: Mapping[str, float],
        rate: float,
        progress: Progress,
    ) -> None:
        self.module: nn.Module = network
        self.labels = labels
        self._network, self._mil, self._rate = network, mil, rate
        self._classifier = WordClassifier(network, Lexicon(vectors), labels, Traits("training"))
        self.dev: Sequence[Case] = make_cases(self._classifier, dev)
        tagger = {"tagger": TAGGER_SELECTION} if network.crf else {}
        self.selections: Mapping[str, Selection] = tagger | {
            "attention": network.attention_selection
        }
        self._examples: list[LabelledPair] = []
        table, self._rows = self._classifier.lexicon.table(self._sentences(examples, progress))
        self._table = torch.from_numpy(table).to(next(network.parameters()).device)
        self.lengths: Sequence[int] = [len(rows) for rows in self._rows[::2]]
        self._tags = {
            index: _token_tags(example)
            for index, example in enumerate(self._examples)
            if network.crf and example.highlights
        }
        self._check(len(examples))

    def optimizer(self) -> torch.optim.Optimizer:
        """Make the architecture's optimizer."""
        return self._network.optimizer(self._rate)

    def rate_factor(self, done: float) -> float:
        """Follow the architecture's schedule."""
        return self._network.rate_factor(done)

    def loss(self, batch: Sequence[int]) -> Tensor:
        """Return the mean loss of the training pairs with these indices."""
        premises, hypotheses = (
            Sentences.look_up(self._table, [self._rows[2 * index + side] for index in batch])
            for side in SIDES
        )
        masks = premises.mask, hypotheses.mask
        names = [self._examples[index].label for index in batch]
        gold = torch.tensor(list(map(self.labels.index, names)), device=self._table.device)
        output: Output = self._network(premises, hypotheses)
        logits = output.member_logits
        if self._examples[0].targets:
            gold = logits.new_tensor([self._examples[index].targets for index in batch])
        loss = nn.functional.cross_entropy(logits.flatten(0, 1), torch.cat([gold] * len(logits)))
        if self._mil:
            neutral = torch.tensor([name == NEUTRAL for name in names], device=gold.device)
            values = regularisers(output.salience, masks, neutral)
            loss = loss + sum(weight * values[name].mean() for name, weight in self._mil.items())
        return loss + output.penalty + self._tagging_loss(batch, output, masks) / len(batch)

    def attribute_dev(self, method: str) -> list[Attribution]:
        """Run `tagger` or `attention` on all dev cases."""
        run = self._classifier.tags if method == "tagger" else self._classifier.attention
        return run([case.read.pair for case in self.dev])

    def write_parts(self, folder: Path) -> dict[str, Any]:
        """Put all of the vectors into the model's folder, and give the rest of its description."""
        self._classifier.vectors.save(folder / VECTORS)
        network = self._network
        return {
            "architecture": network.architecture,
            "hidden": network.hidden,
            "tagger": network.crf is not None,
        }

    def _tagging_loss(
        self, batch: Sequence[int], output: Output, masks: Both[Tensor]
    ) -> Tensor | float:
        crf = self._network.crf
        positions = [position for position, index in enumerate(batch) if index in self._tags]
        if not positions or crf is None:
            return 0.0
        losses = []
        for side in SIDES:
            padded = pad_rows([self._tags[batch[position]][side] for position in positions]).clip(
                min=0
            )
            tags = torch.from_numpy(padded).to(self._table.device)
            real = positions, slice(tags.shape[1])
            emissions = crf.emissions(output.states[side][real], output.logits[positions])
            losses.append(-crf.log_likelihood(emissions, masks[side][real], tags).sum())
        return losses[0] + losses[1]

    def _sentences(
        self, examples: Sequence[LabelledPair], progress: Progress
    ) -> Iterator[list[str]]:
        """Yield the tokens of each pair that is short enough, without keeping their offsets."""
        for number, example in enumerate(examples):
            if not number % _PAIRS_BETWEEN_STEPS:
                progress(Step("Splitting words", number, len(examples), "pairs"))
            sides = [[token.text for token in tokenize(text)] for text in example.pair.texts]
            if sum(map(len, sides)) <= MAX_TOKENS:
                self._examples.append(example)
                yield from sides

    def _check(self, offered: int) -> None:
        if not self._examples:
            raise InputError(f"every pair has over {MAX_TOKENS:,} tokens; give shorter ones.")
        if len(self._examples) < offered:
            left_out = offered - len(self._examples)
            logger.warning("Pairs left out for passing %d tokens: %d.", MAX_TOKENS, left_out)
        known = self._table.any(dim=1).cpu().numpy()
        coverage = known[np.concatenate(self._rows)].mean()
        level = logging.WARNING if coverage < POOR_COVERAGE else logging.INFO
        logger.log(level, "%.1f%% of the training tokens have a vector.", 100 * coverage)


def _token_tags(example: LabelledPair) -> Both[list[int]]:
    # A fresh pair, so that its tokens are not kept for the whole run.
    case = Case(example, Focus(Pair(*example.pair.texts)))
    return case.gold_tokens(0).tolist(), case.gold_tokens(1).tolist()
