"""Score a model and its explainers on labelled pairs, beside baselines that need no model."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from crossgloss.batch.rows import Rows
from crossgloss.core.arrays import Doubles, Mask
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.progress import Progress, batches, no_progress
from crossgloss.explainers.evaluation.faithfulness import faithfulness
from crossgloss.explainers.evaluation.scores import (
    Evaluation,
    Example,
    HighlightScores,
    MethodScores,
    score_highlights,
)
from crossgloss.explainers.explainer import Explainer
from crossgloss.explainers.options import EvaluationOptions, Perturbation, SelectionName
from crossgloss.explainers.registry import METHODS
from crossgloss.files.opening import FilePath
from crossgloss.nli.classifier import POOR_COVERAGE, ReadsVectors, judge_pairs
from crossgloss.nli.data.cases import Case, make_cases, tune
from crossgloss.nli.data.labelled import LabelledPair, LabelledReader
from crossgloss.nli.highlights.agreement import mean_interval
from crossgloss.nli.highlights.explanation import Attribution, Explanation
from crossgloss.nli.highlights.selection import Selection, content_words
from crossgloss.nli.labels import require_comparable, same_verdict
from crossgloss.nli.loading import Model, load_classifier
from crossgloss.nli.options import DEFAULT_MODEL
from crossgloss.nli.pairs import Both, Pair
from crossgloss.text.words import fold
from crossgloss.vectors.vectors import Vectors, as_vectors

logger = logging.getLogger(__name__)

_MARKS = Selection(0.5, 0.5, "absolute")


@takes(EvaluationOptions)
def evaluate_classifier(
    test: Rows,
    *,
    model: Model = DEFAULT_MODEL,
    methods: Sequence[str] | None = None,
    dev: Rows | None = None,
    limit: int | None = None,
    labels: Sequence[str] | None = None,
    vectors: Vectors | FilePath | None = None,
    perturbation: Perturbation | None = None,
    max_calls: int | None = None,
    seed: int = 0,
    selection: SelectionName = "tuned",
    device: str = "cpu",
    columns: Mapping[str, str] | None = None,
    gold_labels: Sequence[str] | None = None,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Measure accuracy, and each method's faithfulness and agreement with people's highlights.

    With no `methods` named, the model's default one is scored if `test` has highlights; an empty
    list measures accuracy alone.

    Args:
        test: A file of labelled pairs, or rows in memory.

    Returns:
        The scores, beside those of baselines that need no model.

    Example:
        ```python
        crossgloss.evaluate_classifier("esnli.jsonl", methods=["lime"], limit=100).accuracy
        ```
    """
    EvaluationOptions.among(locals())
    reader = LabelledReader(columns, encoding, gold_labels, progress)
    examples, skipped = reader.read(test, limit)
    tuning = [] if dev is None else _tuning_pairs(reader, dev, limit)
    classifier = load_classifier(model, labels=labels, device=device)
    require_comparable({example.label for example in examples}, classifier.labels)
    loaded = None if vectors is None else as_vectors(vectors)
    default = [None] if any(example.highlights for example in examples) else []
    names: Sequence[str | None] = default if methods is None else list(dict.fromkeys(methods))
    substituting = {name for name in names if name and METHODS[name].substitutes}
    if loaded is not None and (isinstance(classifier, ReadsVectors) or not substituting):
        classifier, loaded = load_classifier(classifier, vectors=loaded), None
    explainers = [
        Explainer(
            classifier,
            method=name,
            max_calls=max_calls,
            seed=seed,
            selection=selection,
            vectors=loaded if name in substituting else None,
            perturbation=perturbation if name in substituting else None,
        )
        for name in names
    ]
    cases = make_cases(classifier, examples)
    if isinstance(classifier, ReadsVectors):
        _report_coverage(classifier, cases)
    dev_cases = make_cases(classifier, tuning) if tuning else []
    runs = {e.method: _run(e, cases, dev_cases, seed, progress) for e in explainers}
    explained = {name: explanations for name, (_, explanations) in runs.items()}
    if first := next(iter(explained.values()), None):
        probabilities = np.array([list(each.probabilities.values()) for each in first])
    else:
        probabilities = judge_pairs(classifier, [case.read.pair for case in cases], progress)
    gold = np.array([case.example.label for case in cases])
    verdicts = [classifier.labels[index] for index in probabilities.argmax(axis=1)]
    right = np.array(list(map(same_verdict, verdicts, gold)))
    return Evaluation(
        model=classifier.traits.name,
        pairs=len(cases),
        skipped=skipped + len(examples) - len(cases),
        highlighted=sum(case.example.highlights is not None for case in cases),
        accuracy=float(right.mean()),
        accuracy_interval=mean_interval(right),
        majority=float(np.unique(gold, return_counts=True)[1].max() / len(gold)),
        accuracy_by_label={
            str(name): float(right[gold == name].mean()) for name in np.unique(gold)
        },
        methods={name: scores for name, (scores, _) in runs.items()},
        baselines=_baselines(cases, probabilities, classifier.labels),
        examples=[
            Example(
                case.example,
                bool(right[index]),
                {name: items[index] for name, items in explained.items()},
            )
            for index, case in enumerate(cases)
        ],
    )


def _tuning_pairs(reader: LabelledReader, dev: Rows, limit: int | None) -> list[LabelledPair]:
    marked = [example for example in reader.read(dev, limit)[0] if example.highlights]
    if not marked:
        raise InputError("`dev` tunes thresholds on highlights, and those pairs have none.")
    return marked


def _report_coverage(classifier: ReadsVectors, cases: Sequence[Case]) -> None:
    sides = (side for case in cases for side in case.read.pair.tokens)
    counts = Counter(token.text for side in sides for token in side if token.is_word)
    unknown = sum(counts[word] for word in classifier.unknown_words(list(counts)))
    coverage = 1 - unknown / max(counts.total(), 1)
    message = f"{coverage:.1%} of the test words have a vector."
    if coverage < POOR_COVERAGE:
        logger.warning("%s For another language, give `vectors`.", message)
    else:
        logger.info("%s", message)


def _run(
    explainer: Explainer, cases: Sequence[Case], dev: Sequence[Case], seed: int, progress: Progress
) -> tuple[MethodScores, list[Explanation]]:
    labels = explainer.classifier.labels
    if dev and METHODS[explainer.method].tunable:
        found = _attribute(explainer, dev, f"Tuning {explainer.method}", progress)
        explainer.selection = tune(explainer.selection, dev, found, labels)
    started, cpu_started = time.perf_counter(), time.process_time()
    found = _attribute(explainer, cases, f"Explaining with {explainer.method}", progress)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    items = list(zip(cases, found, strict=True))
    selected = [explainer.select(case.read.pair, item) for case, item in items]
    paths = [_as_scores(item.probabilities, item.best_path) for item in found if item.best_path]
    pairs = [case.read.pair for case in cases]
    scores = MethodScores(
        highlights=score_highlights(explainer.selection, cases, found, labels, selected),
        viterbi=score_highlights(_MARKS, cases, paths, labels) if paths else None,
        faithfulness=faithfulness(explainer.classifier, pairs, found, selected, seed, progress),
        selection=explainer.selection,
        seconds_per_pair=seconds / len(cases),
        cpu_seconds_per_pair=cpu_seconds / len(cases),
        calls_per_pair=float(np.mean([item.model_calls for item in found])),
    )
    return scores, [
        replace(explainer.describe(case.example.pair, case.read, item), id=case.example.id)
        for case, item in items
    ]


def _attribute(
    explainer: Explainer, cases: Sequence[Case], task: str, progress: Progress
) -> list[Attribution]:
    pairs = [case.read.pair for case in cases]
    shards = batches(len(pairs), explainer.shard_size, progress, task, "pairs")
    return [found for shard in shards for found in explainer.attribute(pairs[shard])]


def _baselines(
    cases: Sequence[Case], probabilities: Doubles, labels: Sequence[str]
) -> dict[str, HighlightScores]:
    results = {}
    for name, mark in BASELINES.items():
        found = [
            _as_scores(row, (mark(case.read.pair, 0), mark(case.read.pair, 1)))
            for case, row in zip(cases, probabilities, strict=True)
        ]
        if scores := score_highlights(_MARKS, cases, found, labels):
            results[name] = scores
    return results


def _as_scores(probabilities: Doubles, marks: Both[Mask]) -> Attribution:
    return Attribution(probabilities, (marks[0].astype(float), marks[1].astype(float)))


def _unshared_words(pair: Pair, side: int) -> Mask:
    other = {fold(token.text) for token in pair.tokens[1 - side]}
    return np.array(
        [token.is_word and fold(token.text) not in other for token in pair.tokens[side]]
    )


BASELINES: dict[str, Callable[[Pair, int], Mask]] = {
    "every_word": lambda pair, side: np.ones(len(pair.tokens[side]), bool),
    "content_words": lambda pair, side: content_words(pair.tokens[side]),
    "unshared_words": _unshared_words,
}
