"""Make seed pairs for two languages from their dictionaries with others."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.dictionary.formats.pairs import Pair, Pairs, as_pairs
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
    routes: dict[tuple[str, str], list[tuple[int, str, int]]] = defaultdict(list)
    for language in range(len(dictionaries) // 2):
        inward, outward = map(as_pairs, dictionaries[2 * language : 2 * language + 2])
        sources = _by_pivot([pair[::-1] for pair in inward], spellings[0])
        targets = _by_pivot(outward, spellings[1])
        shared = [pivot for pivot in sources if pivot in targets]
        if not shared:
            raise InputError(
                f"dictionaries {2 * language + 1} and {2 * language + 2} share no pivot word; "
                "turn one that runs the other way with `reverse` and its number."
            )
        _warn_if_reversed(inward, outward, len(shared), 2 * language + 1)
        for pivot in shared:
            ambiguity = len(sources[pivot]) * len(targets[pivot])
            for source in sources[pivot]:
                for target in targets[pivot]:
                    routes[source, target].append((language, pivot, ambiguity))

    ranked = []
    for (source, target), found in routes.items():
        languages, via, ambiguities = zip(*found, strict=True)
        pair = PivotedPair(
            spellings[0][source], spellings[1][target], len(via), len(set(languages)), via
        )
        if pair.pivots >= min_pivots:
            ranked.append(((-pair.pivots, -pair.languages, min(ambiguities), source, target), pair))
    return [pair for _, pair in sorted(ranked, key=lambda item: item[0])]


def _warn_if_reversed(
    inward: Sequence[Pair], outward: Sequence[Pair], shared: int, number: int
) -> None:
    """Any two languages spell a few words alike, so a wrong direction still finds some pivots."""
    for side, turned in enumerate((number, number + 1)):
        found = len({fold(p[side]) for p in inward} & {fold(p[side]) for p in outward})
        if found > 2 * shared:
            both = f"Dictionaries {number} and {number + 1}"
            message = "%s would share %d pivot words, not %d, with `reverse=%d`."
            logger.warning(message, both, found, shared, turned)


def _by_pivot(pairs: Sequence[Pair], spellings: dict[str, str]) -> dict[str, set[str]]:
    """Group (pivot, word) pairs without regard to case, noting each word's first spelling."""
    words = defaultdict(set)
    for pivot, word in pairs:
        spellings.setdefault(fold(word), word)
        words[fold(pivot)].add(fold(word))
    return words
