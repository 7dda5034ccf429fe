"""Keep the results of large searches, each under a hash of its query and of all the candidates."""

import hashlib

import numpy as np

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import Progress
from crossgloss.dictionary.mapping.retrieval import nearest
from crossgloss.files.cache import SEARCHES, cache_key
from crossgloss.files.hashed_store import HashedStore

_WORTH_KEEPING = 1 << 22
# So many numbers tell an encoding from any other.
_COLUMNS_HASHED = 32


def kept_nearest(
    queries: Floats, candidates: Floats, k: int, *, bias: Floats | None = None, progress: Progress
) -> tuple[Longs, Floats]:
    """Do as `nearest` does, and search only for the queries that no earlier run had."""
    if candidates.size < _WORTH_KEEPING:
        return nearest(queries, candidates, k, bias=bias, progress=progress)
    store = HashedStore(SEARCHES, cache_key(candidates[:, :_COLUMNS_HASHED], bias, k))
    names = [hashlib.sha256(query).hexdigest() for query in np.ascontiguousarray(queries)]
    found, match = store.read(names), np.dtype([("row", "<i4"), ("score", "<f4")])
    if missing := {name: at for at, name in enumerate(names) if name not in found}:
        asked = queries[list(missing.values())]
        rows, scores = nearest(asked, candidates, k, bias=bias, progress=progress)
        matches = np.empty(rows.shape, match)
        matches["row"], matches["score"] = rows, scores
        store.write(new := dict(zip(missing, map(bytes, matches), strict=True)))
        found |= new
    every = np.frombuffer(b"".join(map(found.__getitem__, names)), match).reshape(len(names), -1)
    return every["row"].astype(np.int64), every["score"].copy()
