"""Find out why findings of Thorne et al. do or do not show on our data.

Usage: python benchmarks/thorne_findings.py DATA VECTORS MODELS mil|black-box|people [--seeds N]

`mil` trains the paper's LSTM with its regularisers at several weights, with each seed, into the
folder MODELS. `black-box` reads LIME's weights in several ways, and tries both perturbations of
Anchors. `people` sets the default model beside one annotator, and scores its minimal selection.
Thresholds are tuned on the dev pairs.
"""

import argparse
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

import crossgloss
from crossgloss.explainers.evaluation.scores import score_highlights
from crossgloss.files.opening import read_lines
from crossgloss.nli.data.cases import Case, make_cases, tune
from crossgloss.nli.data.labelled import LabelledReader
from crossgloss.nli.highlights.agreement import f1_score
from crossgloss.nli.highlights.explanation import Attribution, Sentence
from crossgloss.nli.highlights.selection import Selection, emphasize
from crossgloss.nli.pairs import SIDE_NAMES, SIDES
from crossgloss.nli.word_models.mil import DEFAULT_WEIGHTS

DEV, GOLD = "esnli-dev-3annotators", "esnli-test-3annotators"
PAPERS_RULE = Selection(0.5, 0.5, "absolute", clears_neutral=False)
ANCHORED_PAIRS = 300
SELECTIONS = {"gradient": {}, "minimal": {"selection": "minimal"}, "tagger": {"method": "tagger"}}


def file(name: str) -> Path:
    return given.data / "nli" / f"{name}.jsonl.gz"


def cases_of(model: crossgloss.Classifier, name: str) -> list[Case]:
    return make_cases(model, LabelledReader().read(file(name))[0])


def lstm(times: int, seed: int) -> crossgloss.Classifier:
    folder = given.models / f"lstm-{times}-{seed}"
    if not folder.exists():
        mil = {name: times * weight for name, weight in DEFAULT_WEIGHTS.items() if times}
        options = {"vectors": given.vectors, "architecture": "lstm", "mil": mil, "seed": seed}
        crossgloss.train_classifier(file("snli-train-part"), folder, dev=file(DEV), **options)
    return crossgloss.load_classifier(folder)


def f1(rule: Selection, cases: Sequence[Case], found: Sequence[Attribution], labels: tuple) -> list:
    scores = score_highlights(rule, cases, found, labels)
    return [scores.premise.f1, scores.hypothesis.f1]


def accuracies(model: crossgloss.Classifier) -> list[float]:
    """Score the test pairs as they are, and with each premise taken from another pair."""
    examples = LabelledReader().read(file("esnli-test"))[0]
    premises, hypotheses = zip(*(each.pair.texts for each in examples), strict=True)
    gold = [model.labels.index(each.label) for each in examples]
    shuffled = np.random.default_rng(0).permutation(premises).tolist()
    verdicts = (model.probabilities(each, hypotheses).argmax(1) for each in (premises, shuffled))
    return [np.mean(each == gold) for each in verdicts]


def attention_figures(model: crossgloss.Classifier) -> list[float]:
    cases = cases_of(model, GOLD)
    found = model.attention([case.read.pair for case in cases])
    tuned = model.traits.selections["attention"]
    areas = score_highlights(tuned, cases, found, model.labels).auprc.values()
    saturated = np.mean(np.concatenate([side for each in found for side in each.scores]) > 0.99)
    rules = [x for rule in (PAPERS_RULE, tuned) for x in f1(rule, cases, found, model.labels)]
    return [*accuracies(model), *areas, *rules, saturated]


def mil() -> None:
    print("Weights | Accuracy, shuffled | AUPRC | F1 at 0.5 | F1, tuned | Above 0.99")
    for times in (0, 1, 10, 100):
        runs = 100 * np.array([attention_figures(lstm(times, seed)) for seed in range(given.seeds)])
        cells = (f"{each.mean():.1f} ±{np.ptp(each) / 2:.1f}" for each in runs.T)
        print(f"x{times}", *cells, sep=" | ", flush=True)


def black_box() -> None:
    model = lstm(0, 0)
    explainer = crossgloss.Explainer(model, method="lime", max_calls=1500)
    sets = [cases_of(model, name) for name in (DEV, GOLD)]
    weights = [explainer.attribute([case.read.pair for case in cases]) for cases in sets]
    readings: dict[str, Callable] = {
        "by sign": lambda _, scores: scores,
        "by magnitude": lambda _, scores: abs(scores),
        "by magnitude, emphasized": lambda tokens, scores: emphasize(tokens, abs(scores)),
        "every word": lambda _, scores: np.ones_like(scores),
    }
    right = [
        model.labels[f.verdict] == c.example.label for c, f in zip(sets[1], weights[1], strict=True)
    ]
    print("LIME | F1 | F1 on right verdicts | AUPRC | Thresholds")
    for name, read in readings.items():
        dev, test = (
            [
                replace(f, scores=[read(c.read.pair.tokens[s], f.scores[s]) for s in SIDES])
                for c, f in zip(cases, found, strict=True)
            ]
            for cases, found in zip(sets, weights, strict=True)
        )
        rule = tune(explainer.selection, sets[0], dev, model.labels)
        kept = [list(compress(each, right)) for each in (sets[1], test)]
        figures = [*f1(rule, sets[1], test, model.labels), *f1(rule, *kept, model.labels)]
        figures += score_highlights(rule, sets[1], test, model.labels).auprc.values()
        figures += rule.premise, rule.hypothesis
        print(name, *(f"{100 * each:.1f}" for each in figures), sep=" | ", flush=True)
    for perturbation in ("unknown", "neighbours"):
        options = {"methods": ["anchors"], "perturbation": perturbation, "limit": ANCHORED_PAIRS}
        found = crossgloss.evaluate_classifier(file(GOLD), model=model, **options)
        both = found.methods["anchors"].highlights, found.baselines["every_word"]
        figures = [side.f1 for each in both for side in (each.premise, each.hypothesis)]
        print(
            f"Anchors, {perturbation}; every word", *(f"{100 * x:.1f}" for x in figures), sep=" | "
        )


def people() -> None:
    rows = list(map(json.loads, read_lines(file(GOLD))))
    model = crossgloss.load_classifier()
    pairs = [(" ".join(row["premise"]), " ".join(row["hypothesis"])) for row in rows]
    runs = {
        name: list(crossgloss.Explainer(model, **options).explain_many(pairs))
        for name, options in SELECTIONS.items()
    }
    print("Selection | Share of words | Verdict kept | Precision")
    for name, found in runs.items():
        marks = {side: [spaced_marks(getattr(each, side)) for each in found] for side in SIDE_NAMES}
        pooled = np.concatenate([each for side in SIDE_NAMES for each in marks[side]])
        gold = np.concatenate([marked(row, side, range(3)) for side in SIDE_NAMES for row in rows])
        kept = ([" ".join(getattr(each, side).selected) for each in found] for side in SIDE_NAMES)
        verdicts = np.array(model.labels)[model.probabilities(*kept).argmax(axis=1)]
        same = np.mean(verdicts == [each.label for each in found])
        print(name, *(f"{x:.1%}" for x in (pooled.mean(), same, gold[pooled].mean())), sep=" | ")
    print("Against the union of two annotators | The third, F1 | The tagger, F1")
    for side in SIDE_NAMES:
        others = [marked(row, side, {0, 1, 2} - {n}) for n in range(3) for row in rows]
        person = [marked(row, side, {n}) for n in range(3) for row in rows]
        tagger = [spaced_marks(getattr(each, side)) for each in runs["tagger"]] * 3
        print(side, *(f"{f1_score(each, others):.1%}" for each in (person, tagger)), sep=" | ")


def marked(row: dict, side: str, annotators: Iterable[int]) -> np.ndarray:
    places = [place for each in annotators for place in row[f"{side}_highlights"][each]]
    return np.isin(np.arange(len(row[side])), places)


def spaced_marks(sentence: Sentence) -> np.ndarray:
    places = [
        sentence.text[: token.start].count(" ") for token in sentence.tokens if token.selected
    ]
    return np.isin(np.arange(sentence.text.count(" ") + 1), places)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    for argument in ("data", "vectors", "models"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("part", choices=["mil", "black-box", "people"])
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    given.models.mkdir(exist_ok=True)
    {"mil": mil, "black-box": black_box, "people": people}[given.part]()
