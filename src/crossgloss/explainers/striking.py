"""Judge a pair again, with some of its words struck out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from crossgloss.core.errors import InputError
from crossgloss.core.results import Result
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.pairs import Pair
from crossgloss.nli.windows import focus
from crossgloss.text.words import Token


@dataclass(frozen=True)
class Verdict(Result):
    """The most probable `label`, and the `probabilities` of all."""

    label: str
    probabilities: Mapping[str, float]


def verdict_without(
    classifier: Classifier,
    premise: str,
    hypothesis: str,
    *,
    without_premise: Collection[int] = (),
    without_hypothesis: Collection[int] = (),
) -> Verdict:
    """Remove tokens, by their indices in an explanation, and judge what is left."""
    whole = Pair(premise, hypothesis)
    struck = set(without_premise), set(without_hypothesis)
    pair = focus(classifier, Pair(*map(_remainder, whole.texts, whole.tokens, struck))).pair
    row = classifier.probabilities([pair.premise], [pair.hypothesis])[0]
    probabilities = dict(zip(classifier.labels, row.tolist(), strict=True))
    return Verdict(classifier.labels[int(row.argmax())], probabilities)


def _remainder(text: str, tokens: Sequence[Token], struck: set[int]) -> str:
    if unknown := struck.difference(range(len(tokens))):
        raise InputError(f"there is no token {min(unknown)}; the sentence has {len(tokens)}.")
    if len(struck) == len(tokens):
        raise InputError("a whole sentence is struck out; put a word back.")
    parts, position = [], 0
    for token in (tokens[index] for index in sorted(struck)):
        # The space before a word goes with it, unless the next word needs it.
        before = text[position : token.start]
        is_joined = text[token.end : token.end + 1].isalnum()
        parts.append(before if is_joined else before.rstrip(" "))
        position = token.end
    return ("".join(parts) + text[position:]).strip()
