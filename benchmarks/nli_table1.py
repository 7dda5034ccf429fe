"""Reproduce Table 1 of Thorne et al. (2019): train five models, and score the seven rows.

Usage: python benchmarks/nli_table1.py DATA VECTORS OUT [--sampled-pairs N]
Models and scores that are already in OUT are kept.
"""

import argparse
import json
from collections import Counter
from functools import cache
from pathlib import Path

from crossgloss import Vectors, evaluate_classifier, train_classifier
from crossgloss.explainers.scores import Evaluation
from crossgloss.text.words import fold, split_words

MODELS = {
    "lstm": {},
    "lstm-r1": {"mil": "R1"},
    "lstm-r2-r3": {"mil": "R2,R3"},
    "lstm-mil": {"mil": "R1,R2,R3"},
    "lstm-crf": {"tagger": True, "disjoint": True},
}
# Each row's model and method. As in the paper, the black-box methods run on the plain model.
ROWS = {
    "Supervised LSTM-CRF": ("lstm-crf", "tagger"),
    "Attention": ("lstm", "attention"),
    "+ R1": ("lstm-r1", "attention"),
    "+ R2 + R3": ("lstm-r2-r3", "attention"),
    "+ R1 + R2 + R3": ("lstm-mil", "attention"),
    "LIME": ("lstm", "lime"),
    "Anchors": ("lstm", "anchors"),
    "Gradient": ("lstm", "gradient"),
    "Occlusion": ("lstm", "occlusion"),
}
COMMON_WORDS = 10


def common_word_shares(evaluation: Evaluation, method: str) -> dict[str, float]:
    """Measure how much of the premise selection, and of the gold, falls on the gold's top words."""
    gold, selected = Counter(), Counter()
    for example in evaluation.examples:
        words = zip(example.gold.pair.premise.split(), example.gold.highlights[0], strict=True)
        gold.update(split_words(fold(" ".join(word for word, marked in words if marked))))
        selected.update(split_words(fold(" ".join(example.explanations[method].premise.selected))))
    common = [word for word, _ in gold.most_common() if len(word) > 2][:COMMON_WORDS]
    return {
        name: sum(counts[word] for word in common) / max(counts.total(), 1)
        for name, counts in (("gold", gold), ("selected", selected))
    }


@cache
def accuracy(data: Path, model: Path) -> float:
    return evaluate_classifier(data / "esnli-test.jsonl.gz", model=model, methods=[]).accuracy


def score(data: Path, vectors: Path, out: Path, model: str, method: str, limit: int) -> dict:
    dev, path = data / "esnli-dev-3annotators.jsonl.gz", out / f"{model}-{method}.json"
    if not (out / model).exists():
        marked = ["esnli-train-part", "esnli-dev"] if "tagger" in MODELS[model] else []
        files = [data / f"{name}.jsonl.gz" for name in ("snli-train-part", *marked)]
        options = {"vectors": Vectors.load(vectors), "architecture": "lstm", **MODELS[model]}
        train_classifier(files, out / model, dev=dev, resume=True, **options)
    if not path.exists():
        # Training has tuned the thresholds of attention and the tagger already.
        found = evaluate_classifier(
            data / "esnli-test-3annotators.jsonl.gz",
            model=out / model,
            methods=[method],
            dev=None if method in ("attention", "tagger") else dev,
            limit=limit if method in ("lime", "anchors") else None,
        )
        extra = {
            "test_accuracy": accuracy(data, out / model),
            "common": common_word_shares(found, method),
        }
        path.write_text(json.dumps(found.to_dict() | extra))
    return json.loads(path.read_text())


def describe(result: dict, method: str) -> list[str]:
    scores, baselines = result["methods"][method], result["baselines"]
    cells = [f"{100 * result['test_accuracy']:.1f}", f"{scores['cpu_seconds_per_pair']:.2g}"]
    for side in ("premise", "hypothesis"):
        cells.append(
            " / ".join(f"{100 * scores[side][k]:.1f}" for k in ("precision", "recall", "f1"))
        )
    # A baseline clears neutral premises if the method does.
    premise = "premise_cleared" if scores["selection"]["clears_neutral"] else "premise_uncleared"
    for baseline in baselines.values():
        margins = (scores[side]["f1"] - baseline[side]["f1"] for side in (premise, "hypothesis"))
        cells.append(" / ".join(f"{100 * margin:+.1f}" for margin in margins))
    removed = scores["faithfulness"]["comprehensiveness"]
    cells.append(f"{removed['selected']:.3f} ({removed['random']:.3f})")
    return [*cells, "{selected:.1%} ({gold:.1%})".format(**result["common"])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "vectors", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--sampled-pairs", type=int, default=300, help="for LIME and Anchors")
    options = parser.parse_args()
    options.out.mkdir(exist_ok=True)
    print(
        "| Row | Accuracy | CPU s a pair | Premise P / R / F1 | Hypothesis P / R / F1 "
        "| Over every word | Over content words | Over unshared words "
        "| Fall on removal (random) | Common words (gold) |"
    )
    for row, (model, method) in ROWS.items():
        result = score(
            options.data / "nli", options.vectors, options.out, model, method, options.sampled_pairs
        )
        print("|", " | ".join([row, *describe(result, method)]), "|", flush=True)


if __name__ == "__main__":
    main()
