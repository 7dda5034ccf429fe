"""Set the default explanation beside captum's integrated gradients: seconds a pair, and F1.

Usage: python benchmarks/integrated_gradients.py DATA [--pairs N]

Needs `pip install captum`.

captum runs with its default 50 steps. It gets the best of six ways to turn its attributions into
word scores, with thresholds tuned on the very pairs that are scored; ours stay at their defaults.
"""

import argparse
import time
from itertools import product
from pathlib import Path

import numpy as np
import torch
from captum.attr import LayerIntegratedGradients
from measuring import print_header

from crossgloss import Explainer
from crossgloss.nli.data.cases import Case, make_cases, selected_words, tune
from crossgloss.nli.data.labelled import LabelledReader
from crossgloss.nli.highlights.agreement import f1_score
from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.highlights.selection import Selection, content_words, emphasize
from crossgloss.nli.pairs import SIDES
from crossgloss.nli.transformer.classifier import HubClassifier
from crossgloss.nli.transformer.subwords import encode_traced, largest_of_subwords

POOLINGS = {
    "sum": lambda values: values.sum(axis=1),
    "absolute sum": lambda values: np.abs(values.sum(axis=1)),
    "norm": lambda values: np.linalg.norm(values, axis=1),
}


def integrate(classifier: HubClassifier, case: Case) -> tuple[np.ndarray, np.ndarray, tuple]:
    """Give the probabilities, each piece's attributions, and which token owns which piece."""
    model, tokenizer = classifier.checkpoint.model, classifier.checkpoint.tokenizer
    subwords = encode_traced(tokenizer, [case.read.pair])
    ids = subwords.inputs["input_ids"]
    special = torch.isin(ids, torch.tensor(tokenizer.all_special_ids))
    with torch.no_grad():
        probabilities = model(ids).logits.softmax(dim=1)[0]
    method = LayerIntegratedGradients(
        lambda batch: model(batch).logits, model.get_input_embeddings()
    )
    baseline = ids.where(special, tokenizer.pad_token_id)
    values = method.attribute(ids, baseline, target=int(probabilities.argmax()))
    return probabilities.numpy(), values[0].detach().numpy(), subwords.overlaps[0]


def word_scores(case: Case, raw: tuple, pooling: str, emphasis: bool) -> Attribution:
    probabilities, values, overlaps = raw
    scores = [largest_of_subwords(overlaps[side], POOLINGS[pooling](values)) for side in SIDES]
    if emphasis:
        scores = [emphasize(case.read.pair.tokens[s], scores[s].clip(min=0)) for s in SIDES]
    return Attribution(probabilities, tuple(scores))


def main(data: Path, pairs: int) -> None:
    explainer = Explainer()
    classifier, labels = explainer.classifier, explainer.classifier.labels
    examples, _ = LabelledReader().read(data / "nli" / "esnli-test-3annotators.jsonl.gz", pairs)
    cases = make_cases(classifier, examples)

    def f1(selection: Selection, found: list[Attribution]) -> list[float]:
        marks = [selected_words(selection, cases, found, side, labels) for side in SIDES]
        return [100 * f1_score(marks[s], [case.gold(s) for case in cases]) for s in SIDES]

    def row(name: str, seconds: float, scores: list[float]) -> None:
        print(f"| {name} | {seconds / len(cases):.3f} | {scores[0]:.1f} | {scores[1]:.1f} |")

    print_header("Method", "Seconds a pair", "Premise F1", "Hypothesis F1")
    explainer.explain("It is hot.", "It is warm.")
    start = time.perf_counter()
    ours = [explainer.attribute([case.read.pair])[0] for case in cases]
    row("gradient, one pair at a time", time.perf_counter() - start, f1(explainer.selection, ours))

    start = time.perf_counter()
    raw = [integrate(classifier, case) for case in cases]
    seconds = time.perf_counter() - start
    results = {}
    for variant in product(POOLINGS, (False, True)):
        found = [word_scores(*item, *variant) for item in zip(cases, raw, strict=True)]
        results[variant] = f1(tune(explainer.selection, cases, found, labels), found)
    for emphasis in (False, True):
        pooling = max(POOLINGS, key=lambda name: sum(results[name, emphasis]))
        name = f"integrated gradients, {pooling}{', with our emphasis' * emphasis}"
        row(name, seconds, results[pooling, emphasis])

    listed = [
        Attribution(
            item.probabilities, tuple(content_words(t) * 1.0 for t in case.read.pair.tokens)
        )
        for case, item in zip(cases, ours, strict=True)
    ]
    row("content words", 0, f1(Selection(0.5, 0.5), listed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, default=50)
    main(**vars(parser.parse_args()))
