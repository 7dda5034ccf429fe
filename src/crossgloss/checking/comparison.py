"""Compare two runs of `check`: which texts got worse or better, and whether that is just noise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crossgloss.checking.baseline import new_findings, pair_texts
from crossgloss.checking.findings import Finding, TextFindings, read_findings, title_of
from crossgloss.checking.options import (
    CONTRADICTED,
    FLAWS,
    NOT_FOUND,
    REFUSED,
    SUPPORTED,
    UNCHECKED,
    UNREAD,
    VERDICTS,
)
from crossgloss.core.errors import InputError
from crossgloss.core.results import Result
from crossgloss.files.opening import FilePath

_FAULTS = (CONTRADICTED, NOT_FOUND, *FLAWS, UNREAD, UNCHECKED)
_DRAWS = 4000


@dataclass(frozen=True)
class RunTotals(Result):
    """What one run found in the texts that both have. `failed` of them could not be checked."""

    models: tuple[str, ...]
    claims: int
    supported_share: float | None
    counts: dict[str, int]
    refusals: int
    failed: int


@dataclass(frozen=True)
class TextChange(Result):
    """A text's `new` faults, and those that are `gone`."""

    id: str | None
    question: str | None
    new: tuple[Finding, ...]
    gone: tuple[Finding, ...]

    @property
    def title(self) -> str:
        """Its id and its question, on one line."""
        return title_of(self.id, self.question)


@dataclass(frozen=True)
class RunComparison(Result):
    """Two runs, compared on the `texts` that both have.

    Attributes:
        difference: The later share of supported claims, less the earlier.
        interval: A paired 95% interval for it.
        more_than_noise: Whether that leaves out zero.
        worse: The texts that have more faults than they had, or graver ones.
        better: Those that have fewer or lesser ones, or that no longer refuse.
        changed: Those that have as many, but in other sentences.
        refused: Those that made claims and now make none.
        added: The ids of the texts that only the later run has. They are in no figure.
        removed: The same for the earlier run.
    """

    texts: int
    before: RunTotals
    after: RunTotals
    difference: float | None
    interval: tuple[float, float] | None
    more_than_noise: bool
    worse: tuple[TextChange, ...]
    better: tuple[TextChange, ...]
    changed: tuple[TextChange, ...]
    refused: tuple[TextChange, ...]
    added: tuple[str | None, ...]
    removed: tuple[str | None, ...]


def compare_claims(before: FilePath, after: FilePath) -> RunComparison:
    """Say which texts got worse and which better between two runs of `check`.

    Args:
        before: The earlier results, as `check_file` wrote them.
        after: The later ones. Texts are paired by id, or if they have none by question.

    Returns:
        The texts that changed, with their sentences, and the difference with its interval.

    Example:
        ```python
        compared = crossgloss.compare_claims("v1.jsonl", "v2.jsonl")
        [text.id for text in compared.worse], compared.more_than_noise
        ```
    """
    earlier, later = read_findings(before), read_findings(after)
    if not (places := pair_texts(earlier, later)):
        problem = f"none of its texts is in {before}; give both runs' rows the same ids."
        raise InputError(problem, after)
    pairs = [(earlier[places[at]], later[at]) for at in sorted(places)]
    first, second = (_totals(run) for run in zip(*pairs, strict=True))
    difference = interval = None
    if first.supported_share is not None and second.supported_share is not None:
        difference, interval = second.supported_share - first.supported_share, _interval(pairs)
    changes, taken = [_change(*pair) for pair in pairs], {*places.values()}
    return RunComparison(
        texts=len(pairs),
        before=first,
        after=second,
        difference=difference,
        interval=interval,
        more_than_noise=interval is not None and not interval[0] <= 0 <= interval[1],
        added=tuple(text.id for at, text in enumerate(later) if at not in places),
        removed=tuple(text.id for at, text in enumerate(earlier) if at not in taken),
        **{
            name: tuple(change for way, change in changes if way == name)
            for name in ("worse", "better", "changed", "refused")
        },
    )


def _totals(texts: Sequence[TextFindings]) -> RunTotals:
    kinds = Counter(each.kind for text in texts for each in text.findings)
    claims = sum(kinds[verdict] for verdict in VERDICTS)
    return RunTotals(
        tuple(sorted({text.model for text in texts if text.model})),
        claims,
        kinds[SUPPORTED] / claims if claims else None,
        {kind: kinds[kind] for kind in (*VERDICTS, *FLAWS)},
        kinds[REFUSED],
        kinds[UNCHECKED],
    )


def _change(before: TextFindings, after: TextFindings) -> tuple[str | None, TextChange]:
    new, gone = new_findings(before, after, _FAULTS), new_findings(after, before, _FAULTS)
    balance, way = len(new) - len(gone), "changed" if new else None
    if any(each.kind == UNCHECKED for each in new):
        way, gone = "worse", []  # Its faults are not gone, but unseen.
    elif before.claims and not after.claims:
        way = "refused"
    elif balance > 0:
        way = "worse"
    elif balance < 0 or (before.count(REFUSED) and after.claims and not new):
        way = "better"
    new += new_findings(before, after, [REFUSED])
    gone += new_findings(after, before, [REFUSED])
    return way, TextChange(after.id, after.question, tuple(new), tuple(gone))


def _interval(pairs: Sequence[tuple[TextFindings, TextFindings]]) -> tuple[float, float]:
    """Take the middle 95% of the differences in random halves of the texts (Hartigan 1969).

    The claims of one text go wrong together, so texts are drawn and not claims. Unlike the
    bootstrap's, this interval holds for a handful of texts too, where it agrees with the sign test.
    """
    rows = [
        [n for text in pair for n in (text.count(SUPPORTED), len(text.claims))] for pair in pairs
    ]
    kinds, counts = np.unique(rows, axis=0, return_counts=True)
    sums = np.random.default_rng(0).binomial(counts, 0.5, (_DRAWS, len(counts))) @ kinds
    with np.errstate(invalid="ignore"):
        differences = sums[:, 2] / sums[:, 3] - sums[:, 0] / sums[:, 1]
    # A half without claims tells nothing, and so counts against both ends.
    low = np.quantile(np.nan_to_num(differences, nan=-1), 0.025, method="lower")
    high = np.quantile(np.nan_to_num(differences, nan=1), 0.975, method="higher")
    return float(low), float(high)
