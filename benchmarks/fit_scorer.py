"""Make the weights in `checking/scorers` from the train and dev rows of the labelled claims.

Usage: python benchmarks/fit_scorer.py DATA CACHE [--write]

The default model reads each claim once, and CACHE keeps its passes. Every figure that this prints
is out of fold, by document. The test rows are never opened.
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from checking import buried, prose
from claim_cache import remember_passes
from safetensors.numpy import save_file
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from crossgloss import Checker, Document, load_classifier
from crossgloss.checking import scorer as scoring
from crossgloss.checking.claims import find_statements
from crossgloss.checking.judging import Prediction, predict
from crossgloss.checking.measures import calibration_error
from crossgloss.checking.options import CHECKING_MODEL
from crossgloss.checking.retrieval import retrieve
from crossgloss.core.logistic import platt_scaling
from crossgloss.files.manifest import write_manifest
from crossgloss.files.opening import read_lines
from crossgloss.text.words import Token

FOLDS = 5
HIDDEN = 32
# A pass takes a second, so only the first rows are read, and of the plentiful kinds a share.
TRAINING_ROWS = 778
ROW_SHARES = {
    ("defacto", "supported"): 0.75,
    ("defacto", "unsupported"): 0.35,
    ("wice", "unsupported"): 0.5,
    ("wice-subclaim", "unsupported"): 0.25,
    ("ragtruth-qa", "supported"): 0.4,
    ("ragtruth-summary", "supported"): 0.4,
}
SUPPORTED_SENTENCE_SHARE = 0.35
# Short, plain claims keep the scorer from learning that the model's verdict can be ignored.
PLAIN_PAIRS = 120


@dataclass
class Example:
    """One claim as the model read it, with its label and perhaps a mark for each token."""

    row: dict
    split: str
    fold: int
    prediction: Prediction
    tokens: Sequence[Token]
    supported: bool
    marks: np.ndarray | None


def drawn(key: str, share: float) -> bool:
    return zlib.crc32(key.encode()) % 1000 < 1000 * share


def labelled_rows(data: Path, splits: Sequence[str]) -> Iterator[tuple[str, dict]]:
    for split in splits:
        lines = read_lines(data / "claims" / f"{split}.jsonl.gz")
        for row in map(json.loads, islice(lines, TRAINING_ROWS)):
            share = ROW_SHARES.get((row["dataset"], row["label"]), 1)
            if split == "dev" or drawn(row["id"], share):
                yield split, row
    for number, (evidence, claim, verdict) in enumerate(
        [*prose("dev"), *buried(data, "dev", PLAIN_PAIRS)]
    ):
        label = "supported" if verdict == "supported" else "unsupported"
        fields = {"text": claim, "evidence": [evidence], "label": label, "spans": None}
        yield "plain", {"id": f"plain-{number}", "dataset": "plain", **fields}


def examples_of(checker: Checker, split: str, row: dict) -> Iterator[Example]:
    statements, _ = find_statements(Document("text", row["text"]))
    index, question, spans = checker.index(row["evidence"]), row.get("question"), row["spans"]
    fold = zlib.crc32(row["evidence"][0][:200].encode()) % FOLDS
    for query, retrieved in retrieve(index, statements, row["text"], question):
        said = query.statement
        is_marked = any(start < said.end and said.start < end for start, end in spans or ())
        supported = not is_marked if spans else row["label"] == "supported"
        is_spared = split == "train" and row["dataset"].startswith("ragtruth") and supported
        if not retrieved.rows or (is_spared and not drawn(said.text, SUPPORTED_SENTENCE_SHARE)):
            continue
        (prediction,) = predict(checker.classifier, index, query, [retrieved])
        marks = None
        if spans or supported:
            positions = (said.locate(token.start, token.end) for token in query.tokens)
            marks = np.array([any(a < e and s < b for a, b in spans or ()) for s, e in positions])
        yield Example(row, split, fold, prediction, query.tokens, supported, marks)


def balancing_weights(examples: Sequence[Example]) -> np.ndarray:
    """Give each data set the same say, and within it each label."""
    kinds = [(e.row["dataset"].removesuffix("-subclaim"), e.supported) for e in examples]
    counts = Counter(kinds)
    weights = np.array([1 / counts[kind] for kind in kinds])
    return weights / weights.mean()


def logistic(inputs: np.ndarray, wanted: np.ndarray, weights: np.ndarray, c: float) -> np.ndarray:
    """Fit on standardised inputs, and return weights for the raw ones, with the bias last."""
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    fit = LogisticRegression(C=c, max_iter=500).fit((inputs - centre) / spread, wanted, weights)
    slopes = fit.coef_[0] / spread
    return np.append(slopes, fit.intercept_[0] - slopes @ centre)


def fit_words(examples: Sequence[Example], with_states: bool) -> dict[str, np.ndarray]:
    marked = [e for e in examples if e.marks is not None]
    lengths = [len(e.marks) for e in marked]
    inputs = np.vstack([scoring.word_inputs(e.prediction.features) for e in marked])
    marks = np.concatenate([e.marks for e in marked])
    weights = np.repeat(balancing_weights(marked), lengths)
    found = {"words": logistic(inputs[:, :-1], marks, weights, 0.1)}
    if not with_states:
        return found
    torch.manual_seed(0)
    states = [scoring.normalised(e.prediction.output.states[-len(e.marks) :]) for e in marked]
    states = torch.from_numpy(np.vstack(states))
    centre = states.mean(dim=0)
    head = torch.nn.Sequential(
        torch.nn.Linear(states.shape[1], HIDDEN), torch.nn.ReLU(), torch.nn.Linear(HIDDEN, 1)
    )
    optimizer = torch.optim.AdamW(head.parameters(), 2e-3, weight_decay=1.0)
    base, wanted, counted = map(torch.from_numpy, (inputs @ found["words"], marks * 1.0, weights))
    batches = [batch for _ in range(3) for batch in torch.randperm(len(states)).split(512)]
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = 2e-3 * (1 - step / len(batches))
        logits = base[batch] + head(8 * (states[batch] - centre))[:, 0]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            logits, wanted[batch], counted[batch]
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    first, bias, second, last = (parameter.detach().numpy() for parameter in head.parameters())
    found["words"][-1] += last[0]
    return found | {
        "read": 8 * first.T,
        "read_bias": bias - 8 * first @ centre.numpy(),
        "mark": second[0],
    }


def fit_heads(examples: Sequence[Example], with_states: bool) -> dict[str, np.ndarray]:
    weights = fit_words(examples, with_states)
    if with_states:
        wholes = scoring.normalised(np.stack([e.prediction.output.summary for e in examples]))
        wanted = np.array([e.supported for e in examples])
        weights["summary"] = logistic(wholes, wanted, balancing_weights(examples), 3e-4)[:-1]
        weights["summary_bias"] = -np.array([(wholes @ weights["summary"]).mean()])
    return weights


def fit(examples: Sequence[Example], with_states: bool) -> dict[str, np.ndarray]:
    """Stack the claim's model on heads that did not see the claim, then calibrate on dev texts."""
    folds = np.array([e.fold for e in examples])
    inputs, words = [None] * len(examples), [None] * len(examples)
    for fold in range(FOLDS):
        heads = scoring.Scorer(fit_heads([e for e in examples if e.fold != fold], with_states))
        for at in np.flatnonzero(folds == fold):
            prediction = examples[at].prediction
            words[at] = heads.word_log_odds(prediction.features, prediction.output)
            inputs[at] = heads.claim_inputs(prediction.features, prediction.output, words[at])
    inputs, wanted = np.array(inputs), np.array([e.supported for e in examples])
    weights, log_odds = balancing_weights(examples), np.zeros(len(examples))
    for held in (folds == fold for fold in range(FOLDS)):
        line = logistic(inputs[~held], wanted[~held], weights[~held], 0.05)
        log_odds[held] = inputs[held] @ line[:-1] + line[-1]

    texts = by_text(examples, log_odds)
    slope, intercept = platt_scaling(texts[1], texts[2])
    log_odds = slope * log_odds + intercept
    claim = slope * logistic(inputs, wanted, weights, 0.05)
    claim[-1] += intercept
    cuts = np.arange(0.05, 0.7, 0.025)
    f1s = [word_f1(examples, log_odds, words, cut) for cut in cuts]
    report(examples, log_odds, f"word F1 {max(f1s):.1%} at {cuts[np.argmax(f1s)]:.3f}")
    threshold = np.array([cuts[np.argmax(f1s)]])
    return fit_heads(examples, with_states) | {"claim": claim, "word_threshold": threshold}


def by_text(examples: Sequence[Example], log_odds: np.ndarray) -> tuple[np.ndarray, ...]:
    """Take each dev text's data set, its weakest claim's log-odds, and its label."""
    texts = {}
    for example, value in zip(examples, log_odds, strict=True):
        if example.split == "dev":
            row = example.row
            weakest = min(value, texts.get(row["id"], (None, np.inf))[1])
            texts[row["id"]] = row["dataset"], weakest, row["label"] == "supported"
    return tuple(map(np.array, zip(*texts.values(), strict=True)))


def word_f1(examples: Sequence[Example], log_odds: np.ndarray, words: list, cut: float) -> float:
    counts = defaultdict(lambda: np.zeros(2))
    for example, value, scores in zip(examples, log_odds, words, strict=True):
        if example.split == "dev" and example.marks is not None:
            is_word = np.array([token.is_word for token in example.tokens])
            ours = (expit(scores) >= min(cut, expit(scores.max()))) & is_word & (value < 0)
            gold = example.marks & is_word
            counts[example.row["dataset"]] += 2 * (ours & gold).sum(), ours.sum() + gold.sum()
    return np.mean([hits / total for name, (hits, total) in counts.items() if name != "wice"])


def report(examples: Sequence[Example], log_odds: np.ndarray, note: str) -> None:
    names, scores, right = by_text(examples, log_odds)
    table = {
        name: (
            ((scores[rows & right] >= 0).mean() + (scores[rows & ~right] < 0).mean()) / 2,
            roc_auc_score(right[rows], scores[rows]),
            (scores[rows & right] < 0).mean(),
        )
        for name in np.unique(names)
        for rows in [names == name]
    }
    for name, figures in (table | {"mean": np.mean(list(table.values()), axis=0)}).items():
        print("  {:17} accuracy {:.1%}, AUROC {:.1%}, flagged {:.1%}".format(name, *figures))
    plain = [(v >= 0) == e.supported for e, v in zip(examples, log_odds, strict=True)]
    plain = np.array(plain)[[e.split == "plain" for e in examples]]
    error = calibration_error(expit(scores), right)
    print(f"  {note}; calibration error {error:.3f}; plain claims {plain.mean():.1%}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    options = parser.parse_args()
    model = remember_passes(load_classifier(CHECKING_MODEL), options.cache)
    loaded = Checker(model)
    rows = labelled_rows(options.data, ["train", "dev"])
    found = [example for item in rows for example in examples_of(loaded, *item)]
    for name in ("general", "default"):
        print(name)
        fitted = fit(found, with_states=name == "default")
        if options.write:
            arrays = {key: np.ascontiguousarray(a, np.float32) for key, a in fitted.items()}
            save_file(arrays, scoring.SHIPPED / f"{name}.safetensors")
    if options.write:
        about = {"model": CHECKING_MODEL, "fingerprint": model.traits.fingerprint}
        fields = {"default": about, "claims": len(found)}
        write_manifest(scoring.SHIPPED, scoring.KIND, scoring.FORMAT, fields)
