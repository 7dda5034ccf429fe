"""Pair the texts of two runs, and tell a new failure from one that was there before."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Sequence

from crossgloss.checking.findings import Finding, TextFindings
from crossgloss.checking.options import CONTRADICTED, DISPUTED, MISCITED, NOT_FOUND

_SEVERITY = {MISCITED: 1, DISPUTED: 1, NOT_FOUND: 2, CONTRADICTED: 3}


def pair_texts(before: Sequence[TextFindings], after: Sequence[TextFindings]) -> dict[int, int]:
    """Give the place in `before` of each text of `after` that has one.

    Texts are paired by id. A row's number is no id, since it changes when a row is added above.
    Such rows are paired by question, or else by their claims, and only what is left by number.
    """
    keys: list[Callable[[TextFindings], Hashable]] = [lambda text: text.id]
    if _are_numbered(before) and _are_numbered(after):
        keys = [
            lambda text: (text.id, _wording(text)),
            lambda text: _wording(text) if text.claims else object(),
            lambda text: text.question or (text.id,),
        ]
    pairs: dict[int, int] = {}
    for key in keys:
        waiting, taken = defaultdict[Hashable, deque[int]](deque), {*pairs.values()}
        for at, text in enumerate(before):
            if at not in taken:
                waiting[key(text)].append(at)
        for at, text in enumerate(after):
            if at not in pairs and (found := waiting[key(text)]):
                pairs[at] = found.popleft()
    return pairs


def new_findings(
    before: TextFindings | None, after: TextFindings, kinds: Collection[str]
) -> list[Finding]:
    """List the findings of these kinds, less those where `before` had the same or a worse one."""
    earlier = defaultdict[str, list[str]](list)
    for each in before.findings if before else ():
        earlier[each.subject] += [each.kind] * (each.kind in kinds)
    return [
        each
        for each in after.findings
        if each.kind in kinds and not any(_covers(old, each.kind) for old in earlier[each.subject])
    ]


def _covers(old: str, new: str) -> bool:
    return old == new or (new in _SEVERITY and _SEVERITY.get(old, 0) > _SEVERITY[new])


def _wording(text: TextFindings) -> Hashable:
    return text.question, *(claim.subject for claim in text.claims)


def _are_numbered(texts: Sequence[TextFindings]) -> bool:
    return all(text.id == str(number) for number, text in enumerate(texts, 1))
