"""Run BERT, RoBERTa, XLM-R and DeBERTa-v3 on a CPU, without PyTorch.

It computes what transformers does, from the arrays that `models.layout` lays out. Sequences lie
end to end with no padding, and a sequence's result depends on it alone.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.progress import batches
from crossgloss.kernels import byte_products
from crossgloss.kernels.activations import gelu, layer_norm
from crossgloss.kernels.attention import attend

# A thread reads all the weights for its rows. Fewer do not repay that, and more leave the cache.
_FEWEST_ROWS, _MOST_ROWS = 24, 192


class Transformer:
    """A model's `arrays`. Those of the layers are stacked, and linear ones may be in integers."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._arrays = arrays
        self.depth, self._heads, _, self._width, _ = arrays["relative"].shape

    def states(
        self,
        subwords: Sequence[Sequence[int]],
        types: Sequence[Sequence[int]],
        *,
        ending_in_firsts: bool = False,
    ) -> Iterator[Floats]:
        """Yield the states of all the subwords, before the first layer and after each.

        If it is `ending_in_firsts`, the last are those of each sequence's first subword alone.
        """
        states, lengths = self._embedded(subwords, types), list(map(len, subwords))
        projected = np.empty((len(states), 3, self._heads, self._width), np.float32)
        attended = np.empty((len(states), self._heads, self._width), np.float32)
        threads = _threads() if "widen.steps" in self._arrays else 1
        parts = max(min(threads, len(states) // _FEWEST_ROWS), -(-len(states) // _MOST_ROWS))
        size = -(-len(states) // (parts * byte_products.ROWS)) * byte_products.ROWS
        rows = list(batches(len(states), size))
        heads = np.array_split(np.arange(self._heads), min(threads, len(rows), self._heads))
        with ThreadPoolExecutor(threads) as pool:

            def each(work: Callable[[Any], None], items: Sequence[Any]) -> None:
                list(pool.map(work, items) if len(heads) > 1 else map(work, items))

            for layer in range(self.depth):
                yield states
                each(partial(self._project, layer, states, projected), rows)
                each(partial(self._attend, layer, projected, np.cumsum(lengths), attended), heads)
                if ending_in_firsts and layer == self.depth - 1:
                    firsts = np.cumsum(lengths) - lengths
                    states, attended = states[firsts], attended[firsts]
                    rows = list(batches(len(states), size))
                states = states.copy()
                each(partial(self._feed_forward, layer, attended, states), rows)
        yield states

    def logits(self, first: Floats) -> Floats:
        """Classify a sequence by the last state of its first subword."""
        arrays = self._arrays
        pooled = arrays["pooler.weight"] @ first + arrays["pooler.bias"]
        if arrays["relative"].size:
            gelu(pooled[None])
        else:
            pooled = np.tanh(pooled)
        return np.asarray(arrays["classifier.weight"] @ pooled + arrays["classifier.bias"])

    def _embedded(
        self, subwords: Sequence[Sequence[int]], types: Sequence[Sequence[int]]
    ) -> Floats:
        arrays = self._arrays
        states: Floats = arrays["words"][list(chain(*subwords))].astype(np.float32)
        if "positions" in arrays:
            states += arrays["positions"][np.concatenate([np.arange(len(s)) for s in subwords])]
            states += arrays["types"].take(list(chain(*types)), axis=0, mode="clip")
        layer_norm(states, arrays["embeddings_norm"], float(arrays["epsilon"]))
        return states

    def _project(self, layer: int, states: Floats, projected: Floats, rows: slice) -> None:
        found = self._linear("project", layer, states[rows])
        projected[rows] = found.reshape(-1, *projected.shape[1:])

    def _attend(
        self, layer: int, projected: Floats, ends: Longs, attended: Floats, heads: Longs
    ) -> None:
        relative, buckets = self._arrays["relative"][layer], self._arrays["buckets"]
        attend(projected, ends, heads, relative, buckets, attended)

    def _feed_forward(self, layer: int, attended: Floats, states: Floats, rows: slice) -> None:
        own, epsilon = states[rows], float(self._arrays["epsilon"])
        own += self._linear("mix", layer, attended[rows].reshape(own.shape))
        layer_norm(own, self._arrays["first_norm"][layer], epsilon)
        widened = np.ascontiguousarray(self._linear("widen", layer, own))
        gelu(widened)
        own += self._linear("narrow", layer, widened)
        layer_norm(own, self._arrays["second_norm"][layer], epsilon)

    def _linear(self, name: str, layer: int, inputs: Floats) -> Floats:
        weight, bias = (self._arrays[f"{name}.{part}"][layer] for part in ("weight", "bias"))
        if (steps := self._arrays.get(f"{name}.steps")) is None:
            return np.asarray(inputs @ weight.T + bias)
        return byte_products.times(inputs, weight, steps[layer], bias)


def _threads() -> int:
    """Use as many threads as NumPy may, which `OMP_NUM_THREADS` and our own workers limit."""
    return min((library.num_threads for library in _blas().lib_controllers), default=1)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")
