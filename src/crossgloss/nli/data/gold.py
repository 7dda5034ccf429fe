"""Read the words that annotators marked, from our layout or from e-SNLI's."""

import json
import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import count, takewhile
from typing import Any

import numpy as np

from crossgloss.core.arrays import Mask
from crossgloss.core.errors import InputError
from crossgloss.nli.pairs import SIDE_NAMES, SIDES, Both, Pair


def read_highlights(fields: Mapping[str, Any], pair: Pair) -> tuple[Both[Mask] | None, bool]:
    """Return the union of the annotators' marks on whitespace-separated words, if a row has any.

    The second value says whether e-SNLI's index columns disagree with its stars. The stars win,
    as its authors advise.
    """
    if fields.get("sentence1marked1") or fields.get("sentence2marked1"):
        (premise, first), (hypothesis, second) = (
            _from_stars(fields, side + 1, pair.texts[side]) for side in SIDES
        )
        return (premise, hypothesis), first or second
    cells = [fields.get(f"{name}highlights") for name in SIDE_NAMES]
    if all(cell in (None, "") for cell in cells):
        return None, False
    premise, hypothesis = (_from_indices(cells[s], pair.texts[s], SIDE_NAMES[s]) for s in SIDES)
    return (premise, hypothesis), False


def _from_indices(cell: Any, text: str, side: str) -> Mask:
    """Read word indices: a list, a list for each annotator, or either as JSON in a table's cell."""
    marks = np.zeros(len(text.split()), bool)
    try:
        lists = json.loads(f"[{cell}]") if isinstance(cell, str) else [cell or []]
    except (ValueError, RecursionError):
        lists = [cell]
    while any(isinstance(item, list) for item in lists):
        lists = [inner for item in lists for inner in (item if isinstance(item, list) else [item])]
    for index in lists:
        if type(index) is not int or not 0 <= index < len(marks):
            raise InputError(
                f"{side}_highlights holds {index!r:.40}; give word numbers from 0 to "
                f"{len(marks) - 1}."
            )
        marks[index] = True
    return marks


def _from_stars(fields: Mapping[str, Any], sentence: int, text: str) -> tuple[Mask, bool]:
    words = text.split()
    # The index columns count the empty string between two spaces as a word.
    slots = [slot for slot, part in enumerate(text.split(" ")) for _ in part.split()]
    union = np.zeros(len(words), bool)
    disagrees = False
    for annotator in takewhile(lambda k: f"sentence{sentence}marked{k}" in fields, count(1)):
        starred = _starred(words, str(fields[f"sentence{sentence}marked{annotator}"] or "").split())
        union[starred] = True
        listed = fields.get(f"sentence{sentence}highlighted{annotator}")
        if listed is not None:
            indices = set(re.findall(r"\d+", str(listed)))
            disagrees |= indices != {str(slots[word]) for word in starred}
    return union, disagrees


def _starred(words: list[str], marked: list[str]) -> list[int]:
    """Find the words that gained a star at each end, even if the marked copy differs elsewhere."""
    positions = list(zip(range(len(words)), range(len(marked)), strict=False))
    if len(words) != len(marked):
        bare = [[word.strip("*") for word in sentence] for sentence in (words, marked)]
        blocks = SequenceMatcher(None, bare[0], bare[1], autojunk=False).get_matching_blocks()
        positions = [(a + step, b + step) for a, b, size in blocks for step in range(size)]
    return [
        word
        for word, copy in positions
        if marked[copy] != words[word] and re.fullmatch(r"\*.+\*", marked[copy])
    ]
