"""Candidates from dictionaries into a third language: how many of its words join two words."""

from collections import Counter, defaultdict

from crossgloss.core.errors import InputError
from crossgloss.dictionary.candidates.base import Resources
from crossgloss.dictionary.candidates.links import ScoredPairs
from crossgloss.dictionary.entry import Pair
from crossgloss.dictionary.triangulation import join_on_pivots, shared_words


def pivoted_words(resources: Resources) -> ScoredPairs | None:
    """Join the dictionaries. A pivot word with many translations counts for less."""
    counts: Counter[Pair] = Counter()
    strength: dict[Pair, float] = defaultdict(float)
    for number, (left, right) in enumerate(resources.inputs.pivots, 1):
        shared = shared_words(left, right)
        if not shared or shared_words(left, right, (1, 0)) > 2 * shared:
            problem = f"the two dictionaries of pivot {number} share {shared} pivot words"
            advice = "both must have the third language in their second column."
            raise InputError(f"{problem}; {advice}")
        for pair, _, ambiguity in join_on_pivots(left, right):
            counts[pair] += 1
            strength[pair] += ambiguity**-0.5
    return ScoredPairs("pivot", strength, resources.target, {"count": counts}) if counts else None
