"""Make seed pairs for two languages from their dictionaries with others."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.dictionary.entry import Pair, by_source
from crossgloss.dictionary.formats.pairs import Pairs, as_pairs
from crossgloss.dictionary.options import TriangulationOptions
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PivotedPair:
    """A pair with how many pivot words join it, in how many languages, and those words."""

    source: str
    target: str
    pivots: int
    languages: int
    via: tuple[str, ...]


@takes(TriangulationOptions)
def triangulate_pairs(dictionaries: Sequence[Pairs], *, min_pivots: int = 1) -> list[PivotedPair]:
    """Join A-B with B-C, then A-D with D-C and so on, into A-C pairs, best first.

    Pairs are ranked by their pivot words, then by pivot languages. In a tie, a pivot with few
    other translations comes first, since ambiguous pivots make most of the false pairs.

    Args:
        dictionaries: Two for each pivot language, each a file or pairs.

    Returns:
        The pairs, with the pivot words that join them.

    Example:
        ```python
        crossgloss.triangulate_pairs(["hu-en.tsv", "en-lt.tsv"], min_pivots=2)
        ```
    """
    TriangulationOptions.among(locals())
    if not dictionaries or len(dictionaries) % 2:
        raise InputError(
            f"found {len(dictionaries)} dictionaries; give two for each pivot language: A-B B-C."
        )
    spellings: tuple[dict[str, str], dict[str, str]] = ({}, {})
    routes: dict[Pair, list[tuple[int, str, int]]] = defaultdict(list)
    for number in range(1, len(dictionaries), 2):
        inward, outward = map(as_pairs, dictionaries[number - 1 : number + 1])
        sides = list(inward), [(target, pivot) for pivot, target in outward]
        _require_direction(*sides, number)
        for spelt, pairs in zip(spellings, sides, strict=True):
            for word, _ in pairs:
                spelt.setdefault(fold(word), word)
        for joined, pivot, ambiguity in join_on_pivots(*sides):
            routes[joined].append((number, pivot, ambiguity))

    ranked = []
    for (source, target), found in routes.items():
        languages, via, ambiguities = zip(*found, strict=True)
        pair = PivotedPair(
            spellings[0][source], spellings[1][target], len(via), len(set(languages)), via
        )
        if pair.pivots >= min_pivots:
            ranked.append(((-pair.pivots, -pair.languages, min(ambiguities), source, target), pair))
    return [pair for _, pair in sorted(ranked, key=lambda item: item[0])]


def join_on_pivots(
    sources: Iterable[Pair], targets: Iterable[Pair]
) -> Iterator[tuple[Pair, str, int]]:
    """Join A-C with B-C. Yield each folded A-B pair, its pivot, and how many that pivot joins."""
    left, right = (by_source(pair[::-1] for pair in pairs) for pairs in (sources, targets))
    for pivot in filter(right.__contains__, left):
        for pair in product(left[pivot], right[pivot]):
            yield pair, pivot, len(left[pivot]) * len(right[pivot])


def shared_words(
    sources: Iterable[Pair], targets: Iterable[Pair], columns: tuple[int, int] = (1, 1)
) -> int:
    """Count the words that a column of one dictionary shares with a column of the other."""
    return len({fold(p[columns[0]]) for p in sources} & {fold(p[columns[1]]) for p in targets})


def _require_direction(sources: Sequence[Pair], targets: Sequence[Pair], number: int) -> None:
    """Refuse dictionaries that share no pivot, and warn if turning one would find far more."""
    both = f"{number} and {number + 1}"
    if not (shared := shared_words(sources, targets)):
        advice = "turn one that runs the other way with `reverse` and its number."
        raise InputError(f"dictionaries {both} share no pivot word; {advice}")
    for turned, columns in enumerate([(0, 1), (1, 0)], number):
        if (found := shared_words(sources, targets, columns)) > 2 * shared:
            message = "Dictionaries %s would share %d pivot words, not %d, with `reverse=%d`."
            logger.warning(message, both, found, shared, turned)
