"""The loop that every model is trained in: epochs, dev scores, and the choice among them."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step
from crossgloss.nli.data.cases import Case, selected_words, tune
from crossgloss.nli.highlights.agreement import f1_score
from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.highlights.selection import Selection
from crossgloss.nli.labels import same_verdict
from crossgloss.nli.pairs import SIDES
from crossgloss.nli.training.journal import Epoch, EpochFiles

logger = logging.getLogger(__name__)

_BATCHES_SORTED_TOGETHER = 20
_MAX_GRADIENT_NORM = 2.0
# An epoch may be chosen for its F1 if its accuracy is within this of the best.
_ACCURACY_GIVEN_UP = 0.005


class Objective(Protocol):
    """A module with its training pairs and its dev cases."""

    module: nn.Module
    labels: Sequence[str]
    lengths: Sequence[int]
    dev: Sequence[Case]
    # The methods to tune, with their rules so far. The first one's F1 chooses the epoch.
    selections: Mapping[str, Selection]

    def optimizer(self) -> torch.optim.Optimizer:
        """Make the optimizer, at the full rate."""

    def rate_factor(self, done: float) -> float:
        """Return the share of the full rate to use when a share `done` of training has passed."""

    def loss(self, batch: Sequence[int]) -> Tensor:
        """Return the mean loss of the training pairs with these indices."""

    def attribute_dev(self, method: str) -> list[Attribution]:
        """Run one of the methods on all dev cases."""

    def write_parts(self, folder: Path) -> dict[str, Any]:
        """Store what the model needs besides its weights, and give its fields of the manifest."""


@dataclass(frozen=True)
class Schedule:
    """How long to train, and in what order."""

    epochs: int
    batch_size: int
    seed: int


def fit(
    task: Objective, schedule: Schedule, journal: EpochFiles, progress: Progress
) -> list[Epoch]:
    """Train, going on from the journal's last epoch, and leave the chosen weights in the module."""
    optimizer = task.optimizer()
    history = journal.restore(task.module, optimizer)
    for number in range(len(history) + 1, schedule.epochs + 1):
        loss = _train_epoch(task, optimizer, schedule, number, progress)
        history.append(_score(task, number, loss))
        journal.record(history, task.module, optimizer)
        logger.info("Epoch %d of %d: %s", number, schedule.epochs, history[-1].summary())
    journal.load_epoch(task.module, choose_epoch(history).number)
    task.module.eval()
    return history


def choose_epoch(history: Sequence[Epoch]) -> Epoch:
    """Take the best hypothesis F1 among the epochs that give up next to no accuracy."""
    floor = max(epoch.accuracy for epoch in history) - _ACCURACY_GIVEN_UP
    return max(
        (epoch for epoch in history if epoch.accuracy >= floor),
        key=lambda epoch: (epoch.hypothesis_f1 or 0, epoch.accuracy, epoch.number),
    )


def _train_epoch(
    task: Objective,
    optimizer: torch.optim.Optimizer,
    schedule: Schedule,
    number: int,
    progress: Progress,
) -> float:
    # An epoch's randomness follows from the seed and its number, so a resumed run repeats it.
    generator = np.random.default_rng([schedule.seed, number])
    torch.manual_seed(int(generator.integers(2**63)))
    batches = _batches(task.lengths, schedule.batch_size, generator)
    task.module.train()
    total, seen = 0.0, 0
    for step, batch in enumerate(batches):
        done = (number - 1 + (step + 0.5) / len(batches)) / schedule.epochs
        for group in optimizer.param_groups:
            group["lr"] = optimizer.defaults["lr"] * task.rate_factor(done)
        optimizer.zero_grad()
        loss = task.loss(batch)
        if not math.isfinite(loss.item()):
            raise InputError(f"the loss stopped being finite in epoch {number}; lower `rate`.")
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(task.module.parameters(), _MAX_GRADIENT_NORM)
        optimizer.step()
        total, seen = total + loss.item() * len(batch), seen + len(batch)
        name = f"Epoch {number} of {schedule.epochs}"
        progress(Step(name, seen, len(task.lengths), "pairs", f"loss {total / seen:.3f}"))
    return total / seen


def _batches(lengths: Sequence[int], size: int, generator: np.random.Generator) -> list[list[int]]:
    """Shuffle, but sort within pools, so that a batch has little padding."""
    order = generator.permutation(len(lengths)).tolist()
    batches = []
    for start in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
        pool = sorted(
            order[start : start + size * _BATCHES_SORTED_TOGETHER], key=lengths.__getitem__
        )
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return [batches[index] for index in generator.permutation(len(batches))]


def _score(task: Objective, number: int, loss: float) -> Epoch:
    task.module.eval()
    found = {method: task.attribute_dev(method) for method in task.selections}
    first = next(iter(found))
    right = [
        same_verdict(task.labels[attribution.verdict], case.example.label)
        for case, attribution in zip(task.dev, found[first], strict=True)
    ]
    marked = [index for index, case in enumerate(task.dev) if case.example.highlights]
    if not marked:
        return Epoch(number, loss, float(np.mean(right)), None, None, dict(task.selections))
    cases = [task.dev[index] for index in marked]
    found = {method: [items[index] for index in marked] for method, items in found.items()}
    selections = {
        method: tune(selection, cases, found[method], task.labels)
        for method, selection in task.selections.items()
    }
    premise, hypothesis = (
        f1_score(
            selected_words(selections[first], cases, found[first], side, task.labels),
            [case.gold(side) for case in cases],
        )
        for side in SIDES
    )
    return Epoch(number, loss, float(np.mean(right)), premise, hypothesis, selections)
