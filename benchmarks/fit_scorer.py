"""Make the weights in `checking/scorers` from the train and dev rows of the labelled claims.

Usage: python benchmarks/fit_scorer.py DATA CACHE [--write] [--ablate]

Each default model reads each claim once, which takes some hours of CPU time, and CACHE keeps the
passes. Every figure that this prints is of the dev rows, out of fold by document. The test rows
are never opened.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from claim_cache import remember_passes
from claim_examples import Example, dev_rows, examples_of, kind_of, share, training_rows
from safetensors.numpy import save_file
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from crossgloss.checking import scorer as scoring
from crossgloss.checking.evaluation import count_words
from crossgloss.checking.features import (
    CLAIM_FEATURES,
    SAME_LANGUAGE,
    WORD_FEATURES,
    ClaimFeatures,
    deciding_row,
    extract_features,
)
from crossgloss.checking.marking import unsupported_spans
from crossgloss.checking.measures import Outcomes, calibration_error
from crossgloss.checking.options import CHECKING_MODEL, ENGLISH_ENCODER
from crossgloss.checking.passages import TokenBudget
from crossgloss.core.logistic import platt_scaling
from crossgloss.files.manifest import write_manifest
from crossgloss.models.encoder import Encoder
from crossgloss.nli.classifier import ModelOutput
from crossgloss.nli.loading import load_for_reading
from crossgloss.nli.options import DEFAULT_MODEL, MULTILINGUAL_MODEL
from crossgloss.nli.pairs import Pair

FOLDS, HIDDEN, EPOCHS = 4, 32, 2
WHOLE_RIDGE, LINE_RIDGE = 3.0, 10.0
# Any sentence can flag its text, so a true one of a long text weighs more than its share.
SIBLINGS_POWER = 0.75
# Evidence about something else is far commoner in use than among the rows.
UNRELATED_WEIGHT = 4.0
# A weight may have only the sign that makes sense, or it would learn the quirks of a data set.
BOUNDS = {"+": (0, None), "-": (None, 0), "any": (None, None), "none": (0, 0)}
SUPPORT_SIGNS = (
    dict.fromkeys(CLAIM_FEATURES, "-")
    | dict.fromkeys(["entailment", "deciding_share", "whole"], "+")
    | {"worst_words": "-", "length": "any", "denial": "none"}
)
DENIAL_SIGNS = dict.fromkeys(["denial", "deciding_share", "denied_share", "nearness"], "+") | {
    "missing_count": "-",
    "unrelated": "-",
    "dropped_hedge": "-",
}
# The small model stands for the many that call unrelated text a contradiction.
MODELS = {"english": CHECKING_MODEL, "multilingual": MULTILINGUAL_MODEL, "small": DEFAULT_MODEL}
TRAINING_SHARES = {"english": 0.5, "multilingual": 0.35, "small": 0}
SHORT_SETS = ("plain", "unrelated", "hedges", "fever-symmetric")
Weights = dict[str, np.ndarray]


@dataclass
class Read:
    """An example with the model's pass over it, its features, and its share of the loss."""

    example: Example
    output: ModelOutput
    features: ClaimFeatures
    fold: int
    weight: float = 0.0

    @classmethod
    def of(cls, example: Example, output: ModelOutput, labels: Sequence[str]) -> "Read":
        """Compute the features as `check` does."""
        about = example.passages, example.query, example.premise
        row = deciding_row(*about, output.affinity[scoring.ALIGNING_DEPTH])
        probabilities = dict(zip(labels, np.exp(output.log_probabilities), strict=True))
        fold = int(FOLDS * share(example.row["evidence"][0][:200]))
        return cls(example, output, extract_features(*about, row, probabilities), fold)


def weigh(reads: Sequence[Read]) -> None:
    """Give each data set and label a say that grows with the root of the set's size."""
    kinds = [
        (r.example.row["dataset"].removesuffix("-subclaim"), r.example.supported) for r in reads
    ]
    counts, lengths = Counter(kinds), defaultdict(list)
    for read, (name, _) in zip(reads, kinds, strict=True):
        lengths[name].append(1 / read.example.siblings)
    for read, (name, label) in zip(reads, kinds, strict=True):
        siblings = np.mean(lengths[name]) ** -SIBLINGS_POWER if label else 1
        read.weight = (
            (label is not None) * siblings * len(lengths[name]) ** 0.5 / counts[name, label]
        )
    mean = np.mean([read.weight for read in reads])
    for read in reads:
        read.weight /= mean


def logistic(
    inputs: np.ndarray, wanted: np.ndarray, weights: np.ndarray, signs: Sequence[str]
) -> np.ndarray:
    """Fit a ridge on standardised inputs, whose last is 1, and return weights for the raw ones."""
    centre, spread = np.append(inputs[:, :-1].mean(axis=0), 0), inputs.std(axis=0) + 1e-6
    spread[-1] = 1
    standard, ridge = (inputs - centre) / spread, np.append(np.full(len(signs), LINE_RIDGE), 0)

    def loss_and_slope(line: np.ndarray) -> tuple[float, np.ndarray]:
        odds = standard @ line
        loss = weights @ (np.logaddexp(0, odds) - wanted * odds) + ridge @ line**2 / 2
        return loss, standard.T @ (weights * (expit(odds) - wanted)) + ridge * line

    bounds = [BOUNDS[sign] for sign in [*signs, "any"]]
    line = minimize(loss_and_slope, np.zeros(len(bounds)), jac=True, bounds=bounds).x / spread
    line[-1] -= line @ centre
    return line


def fit_heads(reads: Sequence[Read]) -> Weights:
    """Fit a linear head on the states of the whole, and a small network on each token's."""
    known = [read for read in reads if read.example.supported is not None]
    wholes = np.stack([scoring.whole_inputs(read.output) for read in known])
    wanted, weights = [r.example.supported for r in known], [r.weight for r in known]
    whole = LogisticRegression(C=1 / WHOLE_RIDGE, max_iter=60, tol=1e-3)
    whole.fit(wholes - wholes.mean(axis=0), wanted, weights)

    marked = [read for read in known if read.example.marks is not None]
    torch.manual_seed(0)
    states = torch.cat(
        [
            torch.from_numpy(scoring.token_inputs(r.output)[-len(r.example.marks) :]).half()
            for r in marked
        ]
    )
    marks = torch.from_numpy(np.concatenate([read.example.marks for read in marked])).float()
    centre, gain = states[::16].float().mean(dim=0), 8
    head = torch.nn.Sequential(
        torch.nn.Linear(states.shape[1], HIDDEN), torch.nn.ReLU(), torch.nn.Linear(HIDDEN, 1)
    )
    head[2].bias.data.fill_(marks.mean().logit())
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=1.0)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(states)).split(256)]
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = 2e-3 * (1 - step / len(batches))
        logits = head(gain * (states[batch].float() - centre))[:, 0]
        optimizer.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(logits, marks[batch]).backward()
        optimizer.step()
    first, bias, second, _ = (parameter.detach().numpy() for parameter in head.parameters())
    return {
        "whole": whole.coef_[0],
        "whole_bias": -whole.coef_ @ wholes.mean(axis=0),
        "hidden": gain * first.T,
        "hidden_bias": bias - gain * first @ centre.numpy(),
        "mark": second[0],
    }


def held_out_readings(reads: Sequence[Read], part: float = 1.0) -> list[scoring.Reading]:
    """Read each claim with heads that did not see its document, and saw a `part` of the others."""
    used = [read for read in reads if share(read.example.row["id"][::-1]) < part]
    folds = (fit_heads([read for read in used if read.fold != fold]) for fold in range(FOLDS))
    scorers = list(map(scoring.Scorer, folds))
    return [scorers[read.fold].read(read.output) for read in reads]


def fit_lines(
    reads: Sequence[Read], readings: Sequence[scoring.Reading], without: Sequence[str] = ()
) -> Weights:
    """Fit the logistic models: with all the features, and with those that cross languages."""

    def rows(
        names: Sequence[str], signs: dict[str, str], inputs: np.ndarray, *fitting: np.ndarray
    ) -> np.ndarray:
        lines = []
        for left_out in (without, [*without, *SAME_LANGUAGE]):
            own = ["none" if name in left_out else signs.get(name, "none") for name in names]
            lines.append(logistic(inputs, *fitting, own[: inputs.shape[1] - 1]))
        return np.array(lines)

    examples, weights = [r.example for r in reads], np.array([r.weight for r in reads])
    inputs = np.array(list(map(scoring.claim_inputs, (r.features for r in reads), readings)))
    supported = np.array([bool(example.supported) for example in examples])
    kinds = list(map(kind_of, examples))
    typed = np.flatnonzero(kinds)
    denied = np.array([kinds[at] == "contradicted" for at in typed])
    is_unrelated = [examples[at].row["dataset"] == "unrelated" for at in typed]
    failed = [at for at, e in enumerate(examples) if e.marks is not None and e.marks.any()]
    words = np.vstack([scoring.word_inputs(reads[at].features, readings[at]) for at in failed])
    marks = np.concatenate([examples[at].marks for at in failed])
    names, word_names = CLAIM_FEATURES + scoring.HEAD_FEATURES, WORD_FEATURES + scoring.WORD_HEADS
    return {
        "support": rows(names, SUPPORT_SIGNS, inputs, supported, weights),
        "contradiction": rows(
            names,
            DENIAL_SIGNS,
            inputs[typed],
            denied,
            np.where(is_unrelated, UNRELATED_WEIGHT, 1.0),
        ),
        "words": rows(
            word_names, dict.fromkeys(word_names, "any"), words, marks, np.ones(len(marks))
        ),
    }


def fit(
    reads: Sequence[Read], readings: Sequence[scoring.Reading], without: Sequence[str] = ()
) -> Weights:
    """Fit the lines, calibrate them on the dev texts, choose the words' cut, and report."""
    weights = fit_lines(reads, readings, without)
    dev = [
        (r, each)
        for r, each in zip(reads, readings, strict=True)
        if r.example.row["split"] == "dev"
    ]
    for row in (1, 0):
        scorer = scoring.Scorer(weights)
        scores = [scorer(replace(r.features, is_crossed=bool(row)), each) for r, each in dev]
        texts = defaultdict(list)
        for (read, _), score in zip(dev, scores, strict=True):
            texts[read.example.row["id"]].append((read.example, score))
        rows = [claims[0][0].row for claims in texts.values()]
        right = np.array([each["label"] == "supported" for each in rows])
        weakest = np.array([min(score.support for _, score in claims) for claims in texts.values()])
        slope, intercept = platt_scaling(weakest, right)
        weights["support"][row] *= slope
        weights["support"][row, -1] += intercept
    support, names = (
        expit(slope * weakest + intercept),
        np.array([each["dataset"] for each in rows]),
    )

    def figures(cut: float) -> dict[str, np.ndarray]:
        words = [
            count_words(each["text"], marked(claims, -intercept / slope, cut), each.get("spans"))
            for each, claims in zip(rows, texts.values(), strict=True)
        ]
        outcomes = Outcomes(right, support, support >= 0.5, np.array(words))
        table = {name: outcomes.figures(np.flatnonzero(names == name)) for name in np.unique(names)}
        return table | {"mean": np.nanmean(list(table.values()), axis=0)}

    tables = {cut: figures(cut) for cut in ((0.7,) if without else (0.4, 0.5, 0.6, 0.7, 0.8))}
    cut = max(tables, key=lambda cut: tables[cut]["mean"][3])
    for name in ["mean"] if without else tables[cut]:
        line = "  {:18} accuracy {:.1%}, AUROC {:.1%}, flagged {:.1%}, word F1 {:.1%}"
        print(line.format("-" + without[0] if without else name, *tables[cut][name]))
    if not without:
        print(f"  words from {cut}; calibration error {calibration_error(support, right):.3f}")
    return weights | {"word_threshold": np.array([cut])}


def marked(claims: Sequence[tuple[Example, scoring.Scores]], least: float, cut: float) -> list:
    failed = ((e.query.statement, scores) for e, scores in claims if scores.support < least)
    return [(span.start, span.end) for each in failed for span in unsupported_spans(*each, cut)]


def without_states(reads: Sequence[Read]) -> list[scoring.Reading]:
    return [scoring.Scorer({}).read(read.output) for read in reads]


def fit_all(reads: dict[str, list[Read]], *, ablate: bool = False) -> dict[str, Weights]:
    """Fit each default model's scorer, and the general one on the passes of all."""
    fitted = {}
    for name, own in reads.items():
        print(f"{name}: {len(own):,} claims", flush=True)
        weigh(own)
        if name == "small":
            continue
        readings = held_out_readings(own)
        fitted[name] = fit(own, readings) | fit_heads(own)
        for feature in (CLAIM_FEATURES + scoring.HEAD_FEATURES) * ablate:
            fit(own, readings, [feature])
        for part in (0.0, 0.25, 0.5) * (ablate and name == "english"):
            fewer = held_out_readings(own, part) if part else without_states(own)
            fit(own, fewer, [f"{1 - part:.0%} of the heads' rows"])
    print(scoring.GENERAL)
    others = reads["multilingual"] + reads["small"]
    every = reads["english"] + [read for read in others if read.example.row["split"] != "dev"]
    if ablate:
        with patch.object(scoring, "LEEWAY", np.inf):
            fit(every, without_states(every), ["leeway"])
    return fitted | {scoring.GENERAL: fit(every, without_states(every))}


def rows_for(model: str, data: Path) -> list[dict]:
    """Take the dev rows, the short training rows, and as many others as the model has time for."""
    rows = training_rows(data, hungarian=model == "multilingual")
    first = int(TRAINING_SHARES[model] * len(rows))
    dev = {"english": dev_rows(data), "multilingual": dev_rows(data)[::3], "small": []}[model]
    return dev + rows[:first] + [row for row in rows[first:] if row["dataset"] in SHORT_SETS]


def write(fitted: dict[str, Weights], models: dict[str, dict]) -> None:
    for name, weights in fitted.items():
        arrays = {key: np.ascontiguousarray(array, np.float32) for key, array in weights.items()}
        save_file(arrays, scoring.SHIPPED / f"{name}.safetensors")
    write_manifest(
        scoring.SHIPPED,
        scoring.KIND,
        scoring.FORMAT,
        {"models": {name: models[name] for name in models if name in fitted}},
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    parser.add_argument("--ablate", action="store_true", help="also fit without each feature")
    options = parser.parse_args()
    found, about, encoder = {}, {}, Encoder(ENGLISH_ENCODER)
    for key, source in MODELS.items():
        model = remember_passes(load_for_reading(source, None, "cpu"), options.cache)
        found[key] = [
            Read.of(
                each, *model.inspect([Pair(each.premise.text, each.query.hypothesis)]), model.labels
            )
            for row in rows_for(key, options.data)
            for each in examples_of(row, TokenBudget.of(model), encoder)
        ]
        about[key] = {"model": source, "fingerprint": model.traits.fingerprint}
    scorers = fit_all(found, ablate=options.ablate)
    if options.write:
        write(scorers, about)
