"""The fast paths, against transformers and against exact arithmetic."""

import numpy as np
import pytest
import torch
import transformers

from crossgloss.core.progress import no_progress
from crossgloss.dictionary.mapping.retrieval import nearest_in_int8
from crossgloss.models.deberta import FastDeberta, is_deberta_v3
from crossgloss.models.int8 import Int8Linear


@pytest.mark.parametrize(
    ("integers", "error"), [(False, 1e-4), pytest.param(True, 0.15, marks=pytest.mark.vnni)]
)
@pytest.mark.parametrize("length", [5, 16, 43])
def test_our_deberta_equals_that_of_transformers(length, integers, error):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "pooler_hidden_size": 32, "vocab_size": 50}
    config = transformers.DebertaV2Config(
        **sizes,
        num_hidden_layers=2,
        num_attention_heads=4,
        relative_attention=True,
        share_att_key=True,
        position_buckets=8,
        max_position_embeddings=64,
        pos_att_type=["c2p", "p2c"],
        norm_rel_ebd="layer_norm",
        initializer_range=0.2,
    )
    model = transformers.DebertaV2ForSequenceClassification(config).eval()
    pieces = torch.randint(1, 50, (1, length))
    with torch.no_grad():
        wanted = model(pieces, output_hidden_states=True)
    logits, states = FastDeberta(model, 64, int8=integers)(pieces[0].tolist())
    assert is_deberta_v3(config)
    torch.testing.assert_close(logits, wanted.logits[0], atol=error, rtol=0)
    torch.testing.assert_close(states[-1], wanted.hidden_states[-1][0], atol=error, rtol=0)


@pytest.mark.vnni
@pytest.mark.parametrize("activation", [torch.nn.Identity(), torch.nn.GELU()])
@torch.no_grad()
def test_an_outlier_costs_the_other_values_little(activation):
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(512, 40), activation(torch.randn(9, 512))
    rows[::2, 7], rows[3] = 80, 0
    exact = layer(rows)
    rounded = Int8Linear(layer)(rows)
    torch.testing.assert_close(layer(rows), exact, atol=1e-4, rtol=0)
    assert (rounded - exact).abs().max() < 0.1


@pytest.mark.vnni
def test_the_search_in_integers_finds_what_the_exact_one_does():
    generator = np.random.default_rng(0)
    queries, candidates = (generator.standard_normal((n, 48), np.float32) for n in (300, 2500))
    bias = generator.standard_normal(2500, np.float32)
    rows, scores = nearest_in_int8(queries, candidates, 5, bias, no_progress)
    exact = queries @ candidates.T + bias
    np.testing.assert_allclose(scores, np.take_along_axis(exact, rows, 1), atol=1e-4)
    assert (rows == np.argsort(-exact)[:, :5]).mean() > 0.995
