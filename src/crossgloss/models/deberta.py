"""DeBERTa-v3's forward pass for one unpadded sequence, arranged for a CPU.

It computes what transformers does, with three savings. The position embeddings are projected once
and not on every call. Relative positions are read off a strided view, with no gather. The linear
layers run in integers where the CPU is fast at them.
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from crossgloss.models.int8 import Int8Linear

# oneDNN compiles a kernel for each shape that it meets, so lengths are rounded up to few values.
_LENGTH_STEP = 8


def is_deberta_v3(config: Any) -> bool:
    """Say whether a model has the one arrangement that `FastDeberta` computes."""
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and config.hidden_act == "gelu"
        and not config.type_vocab_size
        and not getattr(config, "conv_kernel_size", 0)
    )


class FastDeberta:
    """A sequence classifier, made ready for sequences of up to `longest` subwords."""

    @torch.no_grad()
    def __init__(self, model: Any, longest: int, *, int8: bool) -> None:
        self._model = model
        encoder = model.deberta.encoder
        buckets, reach = encoder.position_buckets, longest + _LENGTH_STEP
        distances = torch.arange(reach, -reach - 1, -1)
        rows = make_log_bucket_position(distances, buckets, encoder.max_relative_positions).long()
        rows = (rows + buckets).clamp(0, 2 * buckets - 1)
        positions = encoder.get_rel_embedding()
        self._layers = [_Layer(layer, positions, rows, int8) for layer in encoder.layer]

    @torch.no_grad()
    def __call__(self, subwords: Sequence[int]) -> tuple[Tensor, list[Tensor]]:
        """Run one sequence, for its logits and the states before and after each layer."""
        length = len(subwords)
        embedded = self._model.deberta.embeddings(torch.tensor([subwords]))[0]
        states = [functional.pad(embedded, (0, 0, 0, -length % _LENGTH_STEP))]
        for layer in self._layers:
            states.append(layer(states[-1], length))
        logits = self._model.classifier(self._model.pooler(states[-1][None]))[0]
        return logits, [layer[:length] for layer in states]


class _Layer:
    """One layer. `rows` holds the position embedding of each distance, from the greatest down."""

    def __init__(self, layer: Any, positions: Tensor, rows: Tensor, int8: bool) -> None:
        attention = layer.attention.self
        self._heads, self._width = attention.num_attention_heads, attention.attention_head_size
        self._scale = 1 / math.sqrt(3 * self._width)
        # Both by head, width and distance: falling for the keys, and rising for the queries.
        self._position_keys, self._position_queries = (
            self._by_head(project(positions)[order] * self._scale).mT.contiguous()
            for project, order in [(attention.key_proj, rows), (attention.query_proj, rows.flip(0))]
        )
        linears: list[nn.Module] = [attention.query_proj, attention.key_proj, attention.value_proj]
        linears += [
            part.dense for part in (layer.attention.output, layer.intermediate, layer.output)
        ]
        *self._projections, self._mix, self._widen, self._narrow = (
            Int8Linear(linear) if int8 and isinstance(linear, nn.Linear) else linear
            for linear in linears
        )
        self._first_norm = layer.attention.output.LayerNorm
        self._second_norm = layer.output.LayerNorm

    def __call__(self, states: Tensor, length: int) -> Tensor:
        size, middle = len(states), self._position_keys.shape[2] // 2
        distances = slice(middle - size, middle + size)
        queries, keys, values = (self._by_head(project(states)) for project in self._projections)
        attended = states.new_empty(self._heads, size, self._width)
        # One head at a time, so that its scores stay in the cache.
        for head in range(self._heads):
            query, key = queries[head], keys[head]
            scores = _skewed(key @ self._position_queries[head, :, distances]).T.contiguous()
            scores += _skewed(query @ self._position_keys[head, :, distances])
            scores.addmm_(query, key.T, alpha=self._scale)
            scores[:, length:] = -math.inf
            torch.mm(scores.softmax(dim=1), values[head], out=attended[head])
        states = self._first_norm(
            self._mix(attended.transpose(0, 1).reshape(size, -1)).add_(states)
        )
        widened = functional.gelu(self._widen(states))
        result: Tensor = self._second_norm(self._narrow(widened).add_(states))
        return result

    def _by_head(self, projected: Tensor) -> Tensor:
        return projected.view(len(projected), self._heads, self._width).transpose(0, 1)


def _skewed(products: Tensor) -> Tensor:
    """View `products[i, size - i + j]` as `[i, j]`."""
    size = len(products)
    return products.as_strided((size, size), (2 * size - 1, 1), size)
