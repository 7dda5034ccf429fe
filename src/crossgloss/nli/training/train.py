"""Train an NLI model, from files to a model folder."""

import hashlib
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike, fspath
from typing import Any

import torch

from crossgloss.batch.rows import Rows, paths_among
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, no_progress
from crossgloss.core.results import Result
from crossgloss.files.opening import FilePath, require_file
from crossgloss.files.output import claiming, replacing_folder, require_output
from crossgloss.models.devices import find_device
from crossgloss.nli.data.labelled import LabelledPair, LabelledReader
from crossgloss.nli.folders import ARCHITECTURES, KIND, PARTS, write_model
from crossgloss.nli.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NLI_LABELS,
    NOT_ENTAILMENT,
    require_comparable,
)
from crossgloss.nli.loading import Model, load_classifier
from crossgloss.nli.options import Architecture, ClassifierTrainingOptions
from crossgloss.nli.training import teaching
from crossgloss.nli.training.journal import Epoch, EpochFiles, require_journal
from crossgloss.nli.training.loop import Objective, Schedule, choose_epoch, fit
from crossgloss.nli.training.words import WordObjective
from crossgloss.nli.word_models.mil import mil_weights
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import Vectors, as_vectors

logger = logging.getLogger(__name__)

_MAX_LABELS = 20


@dataclass(frozen=True)
class TrainingReport(Result):
    """How a run went. `best` is the epoch whose weights and thresholds were kept."""

    pairs: int
    highlighted: int
    skipped: int
    labels: tuple[str, ...]
    epochs: tuple[Epoch, ...]
    best: Epoch


@takes(ClassifierTrainingOptions)
def train_classifier(
    data: Rows,
    output: FilePath,
    *,
    dev: Rows,
    vectors: Vectors | FilePath | None = None,
    architecture: Architecture | None = None,
    model: FilePath | None = None,
    labels: Sequence[str] | None = None,
    mil: str | Mapping[str, float] | None = None,
    teacher: Model | None = None,
    made_pairs: int | None = None,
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
    """Train a network over fixed word vectors, or a tagger on a frozen hub model.

    On one machine and number of threads, a seed gives the same model, whether or not the run is
    resumed. None stands for the architecture's own default.

    Args:
        data: A file of labelled pairs, several files, or rows in memory.
        output: The model's folder.
        dev: Pairs that choose the epoch and the thresholds.

    Returns:
        The scores of each epoch, and the one that was kept.

    Example:
        ```python
        crossgloss.train_classifier("train.jsonl", "model", dev="dev.jsonl", vectors="en.bin")
        ```
    """
    options = ClassifierTrainingOptions.among(locals())
    mil_weights(mil)
    items = [data] if isinstance(data, str | PathLike) else list(data)
    sources: Sequence[Rows] = items if len(paths_among(*items)) == len(items) else [items]
    _check_paths(paths_among(*sources, dev), paths_among(vectors, model, teacher), output)
    find_device(device)
    with claiming(output), torch.random.fork_rng():
        reader = LabelledReader(columns, encoding, gold_labels, progress)
        dev_examples, _ = reader.read(dev)
        examples, skipped = _read_training(reader, sources, dev_examples, disjoint)
        highlighted = sum(example.highlights is not None for example in examples)
        if tagger and not highlighted:
            raise InputError("`tagger` needs pairs with highlights, such as e-SNLI's; found none.")
        if not any(example.highlights for example in dev_examples):
            logger.info("The dev pairs have no highlights, so the thresholds keep their defaults.")
        torch.manual_seed(options.seed)
        task, schedule, run = _prepare(options, examples, dev_examples, progress)
        files = EpochFiles(output, {**run, "pairs": _digest(examples, dev_examples)})
        history = fit(task, schedule, files, progress)
        best = choose_epoch(history)
        record = run | {"pairs": len(examples), "epoch": best.number, "dev_accuracy": best.accuracy}
        with replacing_folder(output, KIND, PARTS) as folder:
            fields = {**task.write_parts(folder), "labels": task.labels, "training": record}
            write_model(folder, task.module, best.selections, fields)
        files.remove()
    return TrainingReport(
        len(examples), highlighted, skipped, tuple(task.labels), tuple(history), best
    )


def _prepare(
    options: ClassifierTrainingOptions,
    examples: Sequence[LabelledPair],
    dev: Sequence[LabelledPair],
    progress: Progress,
) -> tuple[Objective, Schedule, dict[str, Any]]:
    """Build the module, with its schedule and all that the run depends on."""
    torch_device, weights = find_device(options.device), mil_weights(options.mil)
    task: Objective
    if options.vectors is not None:
        kind = ARCHITECTURES[options.architecture or "aligned"]
        epochs, rate = options.epochs or kind.default_epochs, options.rate or kind.default_rate
        names, vectors = _label_set(examples, dev), as_vectors(options.vectors)
        hidden = options.hidden or kind.default_hidden
        network = kind(vectors.dim, len(names), options.tagger, hidden).to(torch_device)
        source = {"architecture": kind.architecture, "hidden": hidden}
        source["vectors"] = f"{len(vectors)} in {vectors.space}"
        if options.teacher is not None:
            teacher = load_classifier(options.teacher, device=options.device)
            source |= {"teacher": teacher.traits.name, "made_pairs": options.made_pairs}
            pairs = [example.pair for example in examples]
            made = teaching.made_pairs(pairs, options.made_pairs or 0, vectors, options.seed)
            examples = teaching.taught(teacher, examples, made, names, progress)
        task = WordObjective(network, vectors, names, examples, dev, weights, rate, progress)
    else:
        from crossgloss.nli.training import head

        epochs, rate = options.epochs or head.DEFAULT_EPOCHS, options.rate or head.DEFAULT_RATE
        source = {"model": fspath(options.model)}
        frozen = head.load_frozen(fspath(options.model), options.labels, torch_device)
        task = head.HeadObjective(frozen, examples, dev, rate, progress)
    schedule = Schedule(epochs, options.batch_size, options.seed)
    rest = {"rate": rate, "mil": weights, "tagger": options.tagger}
    return task, schedule, source | asdict(schedule) | rest


def _check_paths(files: Sequence[FilePath], others: Sequence[FilePath], output: FilePath) -> None:
    for path in files:
        require_file(path)
    require_output(output, inputs=[*files, *others], folder=KIND)
    require_journal(output, [*files, *others])


def _read_training(
    reader: LabelledReader, paths: Sequence[Rows], dev: Sequence[LabelledPair], disjoint: bool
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
        message = "%d training pairs share a premise with dev; `disjoint` leaves them out."
        logger.warning(message, shared)
    if not examples:
        raise InputError("no training pairs are left; give files with other premises than dev's.")
    return examples, skipped


def _premise_key(example: LabelledPair) -> str:
    """Keep a premise's letters and digits, since copies of a data set differ in the rest."""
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
