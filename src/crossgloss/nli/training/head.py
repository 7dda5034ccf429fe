"""What training means for a tagger on a frozen hub model."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from crossgloss.core.progress import Progress, batches
from crossgloss.models.fetching import require_model_name
from crossgloss.nli.classifier import MAX_BATCH
from crossgloss.nli.data.cases import Case, make_cases
from crossgloss.nli.data.labelled import LabelledPair
from crossgloss.nli.folders import HEAD
from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.highlights.selection import TAGGER_SELECTION, Selection
from crossgloss.nli.pairs import SIDES
from crossgloss.nli.transformer.checkpoints import fingerprint, load_checkpoint
from crossgloss.nli.transformer.tagger import Features, TaggedHubClassifier
from crossgloss.nli.word_models.base import pad_rows

logger = logging.getLogger(__name__)

DEFAULT_EPOCHS = 6
DEFAULT_RATE = 0.002

# The states of this many pairs of captions take about 2.5 GB.
_MAX_PAIRS = 30_000
_PAIRS_READ_TOGETHER = 512
_WEIGHT_DECAY = 0.1


def load_frozen(
    name: str, labels: Sequence[str] | None, device: torch.device
) -> TaggedHubClassifier:
    """Load a checkpoint and give it an untrained head."""
    require_model_name(name)
    return TaggedHubClassifier(load_checkpoint(name, labels), device)


class HeadObjective:
    """The model reads each pair once; the epochs then run over the states that it gave."""

    def __init__(
        self,
        classifier: TaggedHubClassifier,
        examples: Sequence[LabelledPair],
        dev: Sequence[LabelledPair],
        rate: float,
        progress: Progress,
    ) -> None:
        self.module: nn.Module = classifier.head
        self.labels: Sequence[str] = classifier.labels
        self.selections: Mapping[str, Selection] = {"tagger": TAGGER_SELECTION}
        self._classifier, self._rate = classifier, rate
        marked = [example for example in examples if example.highlights]
        step = -(-len(marked) // _MAX_PAIRS)
        if len(marked[::step]) < len(examples):
            message = "The head learns from %d of the %d pairs: those with highlights, at most %d."
            logger.info(message, len(marked[::step]), len(examples), _MAX_PAIRS)
        self._cases = make_cases(classifier, marked[::step])
        self.dev: Sequence[Case] = make_cases(classifier, dev)
        self._features = self._read(self._cases, "Reading the training pairs", progress)
        self._dev_features = self._read(self.dev, "Reading the dev pairs", progress)
        self.lengths: Sequence[int] = [len(features.states[0]) for features in self._features]

    def optimizer(self) -> torch.optim.Optimizer:
        """AdamW."""
        return torch.optim.AdamW(self.module.parameters(), self._rate, weight_decay=_WEIGHT_DECAY)

    def rate_factor(self, done: float) -> float:
        """Fall in a line to zero."""
        return 1 - done

    def loss(self, batch: Sequence[int]) -> Tensor:
        """Return the mean cross-entropy of the tokens' marks."""
        logits, marks = [], []
        for side in SIDES:
            gold = pad_rows([self._cases[index].gold_tokens(side).tolist() for index in batch])
            tags = torch.from_numpy(gold).to(self._classifier.device)
            features = [self._features[index] for index in batch]
            logits.append(self._classifier.head_logits(features, side)[tags >= 0])
            marks.append(tags[tags >= 0].float())
        return nn.functional.binary_cross_entropy_with_logits(torch.cat(logits), torch.cat(marks))

    def attribute_dev(self, method: str) -> list[Attribution]:
        """Tag all dev cases."""
        return [
            attribution
            for start in range(0, len(self.dev), MAX_BATCH)
            for attribution in self._classifier.tag_features(
                self._dev_features[start : start + MAX_BATCH]
            )
        ]

    def write_parts(self, folder: Path) -> dict[str, Any]:
        """Name the frozen model, which is not copied."""
        checkpoint = self._classifier.checkpoint
        name = checkpoint.name if checkpoint.revision else str(Path(checkpoint.name).resolve())
        base = {
            "name": name,
            "revision": checkpoint.revision,
            "fingerprint": fingerprint(checkpoint),
        }
        return {"architecture": HEAD, "base": base}

    def _read(self, cases: Sequence[Case], task: str, progress: Progress) -> list[Features]:
        features: list[Features] = []
        for batch in batches(len(cases), _PAIRS_READ_TOGETHER, progress, task, "pairs"):
            pairs = [case.read.pair for case in cases[batch]]
            features += self._classifier.map_batches(self._classifier.features, pairs)
        return features
