"""Train an NLI model, from files to a model folder."""

import hashlib
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike, fspath
from typing import Any

import torch

from crossgloss.errors import InputError
from crossgloss.nli.folders import ARCHITECTURES, KIND, PARTS, write_model
from crossgloss.nli.labelled import LabelledPair, LabelledReader
from crossgloss.nli.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NLI_LABELS,
    NOT_ENTAILMENT,
    require_comparable,
)
from crossgloss.nli.networks.mil import mil_weights
from crossgloss.nli.tensors import find_device
from crossgloss.nli.training.journal import Epoch, Journal, require_journal
from crossgloss.nli.training.loop import Schedule, Task, choose_epoch, fit
from crossgloss.nli.training.options import require_kind, require_numbers
from crossgloss.nli.training.words import WordTask
from crossgloss.progress import Progress, no_progress
from crossgloss.text.files import FilePath, require_file
from crossgloss.text.output import replacing_folder, require_output
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import Vectors, as_vectors

logger = logging.getLogger(__name__)

_MAX_LABELS = 20


@dataclass(frozen=True)
class TrainingReport:
    """How a run went. `best` is the epoch whose weights and thresholds were kept."""

    pairs: int
    highlighted: int
    skipped: int
    labels: tuple[str, ...]
    epochs: tuple[Epoch, ...]
    best: Epoch

    def to_dict(self) -> dict[str, Any]:
        """Give what `nli train --json` prints."""
        return asdict(self)


def train_classifier(
    data: FilePath | Sequence[FilePath],
    output: FilePath,
    *,
    dev: FilePath,
    vectors: Vectors | FilePath | None = None,
    architecture: str | None = None,
    model: FilePath | None = None,
    labels: Sequence[str] | None = None,
    mil: str | Mapping[str, float] | None = None,
    tagger: bool = False,
    epochs: int | None = None,
    rate: float | None = None,
    batch_size: int = 64,
    hidden: int | None = None,
    disjoint: bool = False,
    seed: int = 0,
    resume: bool = False,
    device: str = "cpu",
    columns: Mapping[str, str] | None = None,
    gold_labels: Sequence[str] | None = None,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> TrainingReport:
    """Train an `architecture` over fixed `vectors`, or a `tagger` on a frozen hub `model`.

    `dev` chooses the epoch and the thresholds; `disjoint` leaves out the training pairs that share
    a premise with it. `epochs`, `rate` and `hidden` default to the architecture's own. On one
    machine and number of threads, a seed gives the same model, whether or not the run is resumed.
    """
    paths = [data] if isinstance(data, str | PathLike) else list(data)
    weights = mil_weights(mil)
    require_kind(vectors is not None, architecture, model, labels, tagger, bool(weights or hidden))
    require_numbers(epochs=epochs, rate=rate, batch_size=batch_size, hidden=hidden, seed=seed)
    _check_paths(
        [*paths, dev], [p for p in (vectors, model) if isinstance(p, str | PathLike)], output
    )
    place = find_device(device)
    reader = LabelledReader(columns, encoding, gold_labels, progress)
    dev_examples, _ = reader.read(dev)
    examples, skipped = _read_training(reader, paths, dev_examples, disjoint)
    highlighted = sum(example.highlights is not None for example in examples)
    if tagger and not highlighted:
        raise InputError("--tagger needs pairs with highlights, such as e-SNLI's; found none.")
    if not any(example.highlights for example in dev_examples):
        logger.info("%s has no highlights, so the thresholds keep their defaults.", dev)

    with torch.random.fork_rng():
        torch.manual_seed(seed)
        task: Task
        if vectors is not None:
            kind = ARCHITECTURES[architecture or "aligned"]
            epochs, rate = epochs or kind.default_epochs, rate or kind.default_rate
            names, loaded = _label_set(examples, dev_examples), as_vectors(vectors)
            network = kind(loaded.dim, len(names), tagger, hidden or kind.default_hidden).to(place)
            source = {"architecture": kind.architecture, "hidden": network.hidden}
            source["vectors"] = f"{len(loaded)} in {loaded.space}"
            task = WordTask(network, loaded, names, examples, dev_examples, weights, rate, progress)
        else:
            from crossgloss.nli.training import head

            epochs, rate = epochs or head.DEFAULT_EPOCHS, rate or head.DEFAULT_RATE
            source = {"model": fspath(model or "")}
            frozen = head.load_frozen(fspath(model or ""), labels, place)
            task = head.HeadTask(frozen, examples, dev_examples, rate, progress)
        schedule = Schedule(epochs, batch_size, seed)
        options = {**source, **asdict(schedule), "rate": rate, "mil": weights, "tagger": tagger}
        journal = Journal(output, {**options, "pairs": _digest(examples, dev_examples)}, resume)
        history = fit(task, schedule, journal, progress)

    best = choose_epoch(history)
    record = {
        **options,
        "pairs": len(examples),
        "epoch": best.number,
        "dev_accuracy": best.accuracy,
    }
    with replacing_folder(output, KIND, PARTS) as folder:
        fields = {**task.write_parts(folder), "labels": task.labels, "training": record}
        write_model(folder, task.module, best.selections, fields)
    journal.remove()
    return TrainingReport(
        len(examples), highlighted, skipped, tuple(task.labels), tuple(history), best
    )


def _check_paths(files: Sequence[FilePath], others: Sequence[FilePath], output: FilePath) -> None:
    for path in files:
        require_file(path)
    require_output(output, inputs=[*files, *others], folder=KIND)
    require_journal(output, [*files, *others])


def _read_training(
    reader: LabelledReader, paths: Sequence[FilePath], dev: Sequence[LabelledPair], disjoint: bool
) -> tuple[list[LabelledPair], int]:
    files = [reader.read(path) for path in paths]
    examples = [example for found, _ in files for example in found]
    skipped = sum(count for _, count in files)
    premises = {_premise_key(example) for example in dev}
    apart = [example for example in examples if _premise_key(example) not in premises]
    shared = len(examples) - len(apart)
    if shared and disjoint:
        logger.info("Left out %d training pairs that share a premise with dev.", shared)
        examples, skipped = apart, skipped + shared
    elif shared:
        message = "%d training pairs share a premise with dev; --disjoint leaves them out."
        logger.warning(message, shared)
    if not examples:
        raise InputError("no training pairs are left; give files with other premises than dev's.")
    return examples, skipped


def _premise_key(example: LabelledPair) -> str:
    """Copies of a data set differ in their quotes and spaces, so only letters and digits count."""
    return "".join(filter(str.isalnum, fold(example.pair.premise)))


def _label_set(examples: Sequence[LabelledPair], dev: Sequence[LabelledPair]) -> list[str]:
    counts = Counter(example.label for example in examples)
    labels = [name for name in NLI_LABELS if name in counts] + sorted(set(counts) - set(NLI_LABELS))
    found = ", ".join(f"{name} ({counts[name]:,})" for name in labels[:_MAX_LABELS])
    # A label beside a complete set is a misspelling, or a mix of two-way and three-way data.
    complete = [{ENTAILMENT, NEUTRAL, CONTRADICTION}, {ENTAILMENT, NOT_ENTAILMENT}]
    if not 2 <= len(labels) <= _MAX_LABELS or any(names < set(labels) for names in complete):
        raise InputError(
            f"the training labels are {found}. Give one set of 2 to {_MAX_LABELS} labels, each "
            "spelt in one way."
        )
    logger.info("Training on %s.", found)
    require_comparable({example.label for example in dev}, labels)
    return labels


def _digest(*sets: Sequence[LabelledPair]) -> str:
    digest = hashlib.sha256()
    for examples in sets:
        for example in examples:
            marks = [side.tobytes() for side in example.highlights or ()]
            digest.update(repr((example.pair.texts, example.label, marks)).encode())
        digest.update(b"\n")
    return digest.hexdigest()[:16]
