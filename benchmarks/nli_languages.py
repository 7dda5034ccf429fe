"""An English-trained model on another language, beside the same model on random vectors.

Usage: python benchmarks/nli_languages.py TEST MODEL ALIGNED [--method NAME]...
"""

import argparse

import numpy as np

from crossgloss import Vectors, evaluate_classifier
from crossgloss.nli.data.labelled import LabelledReader
from crossgloss.text.words import fold, split_words


def random_vectors(test: str, aligned: Vectors) -> Vectors:
    """Give each word of the test file a random direction, so that only equal words match."""
    examples, _ = LabelledReader().read(test)
    words = sorted({w for e in examples for text in e.pair.texts for w in split_words(fold(text))})
    matrix = np.random.default_rng(0).normal(size=(len(words), aligned.dim))
    return Vectors(words, matrix, space=aligned.space)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("test", "model", "aligned"):
        parser.add_argument(name)
    parser.add_argument("--method", action="append", default=[])
    options = parser.parse_args()
    aligned = Vectors.load(options.aligned)
    for name, vectors in (("aligned", aligned), ("random", random_vectors(options.test, aligned))):
        found = evaluate_classifier(
            options.test, model=options.model, vectors=vectors, methods=options.method
        )
        low, high = found.accuracy_interval
        print(f"{name} vectors: accuracy {found.accuracy:.1%} ({low:.1%} to {high:.1%})")
        marked = {method: scores.highlights for method, scores in found.methods.items()}
        for method, scores in (marked | found.baselines).items():
            if scores:
                print(f"  {method}: F1 {scores.premise.f1:.1%} / {scores.hypothesis.f1:.1%}")


if __name__ == "__main__":
    main()
