"""Lay the weights of a model from transformers out for `models.runtime`."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from crossgloss.kernels.attention import padded
from crossgloss.kernels.byte_products import pack_weights


def can_lay_out(config: Mapping[str, Any]) -> bool:
    """Say whether the runtime computes the model that a `config.json` describes."""
    if config.get("hidden_act", "gelu") != "gelu" or config.get("is_decoder"):
        return False
    if config.get("model_type") in ("bert", "roberta", "xlm-roberta"):
        return bool(config.get("position_embedding_type", "absolute") == "absolute")
    return bool(
        config.get("model_type") == "deberta-v2"
        and all(map(config.get, ["relative_attention", "share_att_key"]))
        and not any(map(config.get, ["type_vocab_size", "conv_kernel_size"]))
        and not config.get("position_biased_input", True)
        and config.get("position_buckets", 0) > 0
        and all(kind in (config.get("pos_att_type") or ()) for kind in ("c2p", "p2c"))
        and config.get("pooler_hidden_act", "gelu") == "gelu"
        and config.get("embedding_size") in (None, config.get("hidden_size"))
    )


def lay_out(model: Any, longest: int, *, integers: bool) -> dict[str, Any]:
    """Make the arrays for sequences of up to `longest` subwords."""
    base = model.requires_grad_(False).base_model
    arrays = dict(_embeddings(base.embeddings, integers)) | dict(_head(model))
    arrays["epsilon"] = np.array(model.config.layer_norm_eps)
    arrays["buckets"], positions = np.zeros(0, np.int64), None
    if model.config.model_type == "deberta-v2":
        arrays["buckets"], positions = (
            _buckets(base.encoder, longest),
            base.encoder.get_rel_embedding(),
        )
    layers = base.encoder.layer
    for number, layer in enumerate(layers):
        for name, array in _layer(layer, positions, integers):
            if not number:
                arrays[name] = np.empty((len(layers), *array.shape), array.dtype)
            arrays[name][number] = array
    return arrays


def _embeddings(embeddings: Any, integers: bool) -> Iterator[tuple[str, Any]]:
    words = embeddings.word_embeddings.weight
    yield "words", (words.half() if integers else words).numpy()
    yield "embeddings_norm", _norm(embeddings.LayerNorm)
    if (positions := embeddings.position_embeddings) is not None:
        # RoBERTa and its kin number positions from just after the padding index.
        first = 0 if positions.padding_idx is None else positions.padding_idx + 1
        yield "positions", positions.weight[first:].numpy()
        yield "types", embeddings.token_type_embeddings.weight.numpy()


def _head(model: Any) -> Iterator[tuple[str, Any]]:
    if (head := getattr(model, "classifier", None)) is None:
        return
    if hasattr(head, "out_proj"):
        pooler, head = head, head.out_proj
    else:
        pooler = getattr(model, "pooler", None) or model.base_model.pooler
    for name, linear in [("pooler", pooler.dense), ("classifier", head)]:
        yield from [
            (f"{name}.weight", linear.weight.numpy()),
            (f"{name}.bias", linear.bias.numpy()),
        ]


def _buckets(encoder: Any, longest: int) -> Any:
    import torch
    from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

    count, distances = encoder.position_buckets, torch.arange(longest, -longest - 1, -1)
    buckets = make_log_bucket_position(distances, count, encoder.max_relative_positions).long()
    return (buckets + count).clamp(0, 2 * count - 1).numpy()


def _layer(layer: Any, positions: Any, integers: bool) -> Iterator[tuple[str, Any]]:
    attention, suffix = layer.attention.self, "" if positions is None else "_proj"
    query, key, value = (getattr(attention, name + suffix) for name in ("query", "key", "value"))
    heads, width = attention.num_attention_heads, attention.attention_head_size
    scale = 1 / math.sqrt(width if positions is None else 3 * width)
    if positions is None:
        yield "relative", np.zeros((heads, 2, width, 0), np.float32)
    else:
        both = np.stack([key(positions).numpy(), scale * query(positions).numpy()])
        both = np.pad(both, [(0, 0), (0, padded(len(positions)) - len(positions)), (0, 0)])
        yield "relative", both.reshape(2, -1, heads, width).transpose(2, 0, 3, 1)
    linears: dict[str, list[tuple[Any, float]]] = {
        "project": [(query, scale), (key, 1), (value, 1)],
        "mix": [(layer.attention.output.dense, 1)],
        "widen": [(layer.intermediate.dense, 1)],
        "narrow": [(layer.output.dense, 1)],
    }
    for name, parts in linears.items():
        weight = np.concatenate([by * linear.weight.numpy() for linear, by in parts])
        yield f"{name}.bias", np.concatenate([by * linear.bias.numpy() for linear, by in parts])
        if integers:
            weight, steps = pack_weights(weight)
            yield f"{name}.steps", steps
        yield f"{name}.weight", weight
    yield "first_norm", _norm(layer.attention.output.LayerNorm)
    yield "second_norm", _norm(layer.output.LayerNorm)


def _norm(layer: Any) -> Any:
    return np.stack([layer.weight.numpy(), layer.bias.numpy()])
