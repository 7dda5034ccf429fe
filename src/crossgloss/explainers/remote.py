"""Explain the shards of a file on the workers of a Dask cluster."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import TypeVar

from crossgloss.execution.workers import alone_on_one_thread, map_in_order, open_workers
from crossgloss.explainers.explainer import Explainer, Options

Shard = TypeVar("Shard")
Results = TypeVar("Results")


@dataclass(frozen=True)
class _Run:
    """Equal by name alone, which is how a worker knows that it has the model already."""

    name: str
    options: Options = field(compare=False)


def map_on_cluster(
    explain: Callable[[Explainer, Shard], Results],
    shards: Iterable[Shard],
    options: Options,
    address: str,
) -> Iterator[Results]:
    """Give `explain(Explainer(**options), shard)` for each shard, in order."""
    options = options.copy()
    for key in ("model", "vectors"):
        # A worker has a working directory of its own.
        if isinstance(path := options.get(key), str | PathLike) and Path(path).exists():
            options[key] = Path(path).resolve()
    work = partial(_on_worker, explain, _Run(uuid.uuid4().hex, options))
    with open_workers(address) as (executor, in_flight):
        yield from map_in_order(work, shards, executor, in_flight)


@lru_cache(maxsize=1)
def _explainer(run: _Run) -> Explainer:
    return Explainer(**run.options)


def _on_worker(explain: Callable[[Explainer, Shard], Results], run: _Run, shard: Shard) -> Results:
    with alone_on_one_thread():
        explainer = _explainer(run)
    # Loading the model may have brought in torch, whose threads the first hold could not limit.
    with alone_on_one_thread():
        return explain(explainer, shard)
