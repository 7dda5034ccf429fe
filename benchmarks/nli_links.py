"""How often the top link joins the two words that make a contradiction.

Usage: python benchmarks/nli_links.py DATA [--model M] [--method NAME] [--tuning]

The pairs are the contradictions of SNLI and SICK whose sentences differ in exactly one word. In the
second set, another word of the hypothesis is also replaced by a synonym (from a model-written
list), so that comparing strings must guess between two differences.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from crossgloss import Explainer
from crossgloss.nli.data.labelled import LabelledReader
from crossgloss.nli.options import DEFAULT_MODEL
from crossgloss.nli.pairs import Pair
from crossgloss.text.words import fold

SYNONYMS = {
    "man": "guy",
    "men": "guys",
    "woman": "lady",
    "women": "ladies",
    "people": "persons",
    "child": "kid",
    "children": "kids",
    "street": "road",
    "big": "large",
    "small": "little",
    "couch": "sofa",
    "bike": "bicycle",
    "ocean": "sea",
    "picture": "photo",
    "rock": "stone",
    "shop": "store",
    "jumping": "leaping",
    "jumps": "leaps",
    "talking": "speaking",
    "near": "beside",
    "outside": "outdoors",
    "car": "automobile",
}
SYNONYMS |= {second: first for first, second in SYNONYMS.items()}

# Two sentences, and the indices of the tokens that contradict each other.
Item = tuple[tuple[str, str], tuple[int, int]]


def one_word_contradictions(path: Path) -> Iterator[tuple[Pair, tuple[int, int]]]:
    for example in LabelledReader().read(path)[0]:
        first, second = (
            [(i, fold(t.text)) for i, t in enumerate(side) if t.is_word]
            for side in example.pair.tokens
        )
        if example.label == "contradiction" and len(first) == len(second):
            differences = [(i, j) for (i, a), (j, b) in zip(first, second, strict=True) if a != b]
            if len(differences) == 1:
                yield example.pair, differences[0]


def with_synonyms(pair: Pair, opposed: tuple[int, int]) -> Iterator[Item]:
    for index, token in enumerate(pair.tokens[1]):
        if index != opposed[1] and token.text in SYNONYMS:
            text = pair.hypothesis
            yield (
                (pair.premise, text[: token.start] + SYNONYMS[token.text] + text[token.end :]),
                opposed,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--method")
    parser.add_argument("--tuning", action="store_true", help="use dev and training files")
    options = parser.parse_args()
    names = ["esnli-dev", "sick-train"] if options.tuning else ["esnli-test", "sick-test"]
    paths = [options.data / "nli" / f"{name}.jsonl.gz" for name in names]
    found = dict(item for path in paths for item in one_word_contradictions(path))
    sets = {
        "one word": [(pair.texts, opposed) for pair, opposed in found.items()],
        "with a synonym": [item for pair in found for item in with_synonyms(pair, found[pair])],
    }
    explainer = Explainer(options.model, method=options.method)
    for name, items in sets.items():
        explanations = explainer.explain_many(texts for texts, _ in items)
        hits = sum(
            [(link.premise, link.hypothesis) for link in explanation.links[:1]] == [opposed]
            for explanation, (_, opposed) in zip(explanations, items, strict=True)
        )
        print(f"{name}: {hits} of {len(items)}, {hits / len(items):.1%}")


if __name__ == "__main__":
    main()
