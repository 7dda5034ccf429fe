"""Our runtime and its cache, against transformers."""

import shutil

import numpy as np
import pytest
import torch
import transformers
from threadpoolctl import threadpool_limits

from crossgloss.core.progress import no_progress
from crossgloss.dictionary.mapping.retrieval import nearest_in_int8
from crossgloss.files.cache import MODELS
from crossgloss.models.layout import can_lay_out, lay_out
from crossgloss.models.runtime import Transformer
from crossgloss.nli.loading import load_classifier, load_for_reading
from crossgloss.nli.pairs import Pair

SIZES = {"hidden_size": 40, "intermediate_size": 72, "vocab_size": 50, "num_hidden_layers": 2}
SIZES |= {"num_attention_heads": 4, "max_position_embeddings": 80, "initializer_range": 0.2}
FAMILIES = {
    "bert": {},
    "roberta": {"type_vocab_size": 1},
    "xlm-roberta": {},
    "deberta-v2": {
        "relative_attention": True,
        "share_att_key": True,
        "position_biased_input": False,
        "position_buckets": 40,
        "pos_att_type": ["c2p", "p2c"],
        "norm_rel_ebd": "layer_norm",
    },
}
PAIRS = [Pair("Dog cat ice cream.", "cat dog"), Pair("cat. " * 40, "ice")]


def tiny(family):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **SIZES, **FAMILIES[family])
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    for name, parameter in model.named_parameters():
        if name.endswith("bias") or "LayerNorm" in name:
            parameter.data += 0.1 * torch.randn_like(parameter)
    return model


@pytest.mark.parametrize(
    ("integers", "error"), [(False, 3e-4), pytest.param(True, 0.25, marks=pytest.mark.avx2)]
)
@pytest.mark.parametrize("family", FAMILIES)
def test_the_states_and_logits_equal_those_of_transformers(family, integers, error):
    model = tiny(family)
    assert can_lay_out(model.config.to_dict())
    ours = Transformer(lay_out(model, 78, integers=integers))
    subwords = [torch.randint(2, 50, (length,)).tolist() for length in (1, 5, 16, 77)]
    types = [
        [at % model.config.type_vocab_size if family == "bert" else 0 for at in s] for s in subwords
    ]
    *_, last = ours.states(subwords, types)
    for own, kinds, found in zip(subwords, types, np.split(last, [1, 6, 22]), strict=True):
        inputs = {"input_ids": torch.tensor([own]), "token_type_ids": torch.tensor([kinds])}
        wanted = model(**inputs, output_hidden_states=True)
        np.testing.assert_allclose(found, wanted.hidden_states[-1][0], atol=error)
        np.testing.assert_allclose(ours.logits(found[0]), wanted.logits[0], atol=error)


@pytest.mark.avx2
def test_a_result_depends_on_neither_the_threads_nor_the_other_sequences():
    ours, own = Transformer(lay_out(tiny("deberta-v2"), 78, integers=True)), list(range(2, 50))
    with threadpool_limits(1):
        *_, alone = ours.states([own], [[]])
    with threadpool_limits(3):
        *_, among = ours.states([own[:7], own, own], [[]] * 3)
    np.testing.assert_array_equal(among[7:55], alone)


@pytest.mark.parametrize(
    "change", [{"hidden_act": "relu"}, {"model_type": "bart"}, {"conv_kernel_size": 3}]
)
def test_another_arrangement_is_left_to_transformers(change):
    assert not can_lay_out(tiny("deberta-v2").config.to_dict() | change)


@pytest.mark.avx2
def test_the_search_in_integers_finds_what_the_exact_one_does():
    generator = np.random.default_rng(0)
    queries, candidates = (generator.standard_normal((n, 48), np.float32) for n in (300, 2500))
    bias = generator.standard_normal(2500, np.float32)
    rows, scores = nearest_in_int8(queries, candidates, 5, bias, no_progress)
    exact = queries @ candidates.T + bias
    np.testing.assert_allclose(scores, np.take_along_axis(exact, rows, 1), atol=1e-4)
    assert (rows == np.argsort(-exact)[:, :5]).mean() > 0.995


def test_a_prepared_model_reads_as_transformers_does(make_model, monkeypatch):
    monkeypatch.setenv("CROSSGLOSS_FLOAT32", "1")
    folder = make_model(initializer_range=0.2)
    ours, theirs = load_for_reading(folder, None, "cpu"), load_classifier(folder)
    assert type(ours) is not type(theirs)
    assert (ours.traits.fingerprint, ours.labels) == (theirs.traits.fingerprint, theirs.labels)
    for found, wanted in zip(ours.inspect(PAIRS), theirs.inspect(PAIRS), strict=True):
        for name, values in vars(wanted).items():
            np.testing.assert_allclose(getattr(found, name), values, atol=1e-3)


@pytest.mark.parametrize("mishap", ["cut short", "emptied", "no folder"])
def test_a_cache_that_fails_costs_only_time(make_model, mishap):
    folder = make_model()
    wanted = load_for_reading(folder, None, "cpu").probabilities(["dog"], ["cat"])
    (words,) = MODELS.path.glob("*/words.npy")
    if mishap == "no folder":
        shutil.rmtree(MODELS.path)
        MODELS.path.touch()
    else:
        kept = words.read_bytes()[: 200 * (mishap == "cut short")]
        words.unlink()
        words.write_bytes(kept)
    assert (load_for_reading(folder, None, "cpu").probabilities(["dog"], ["cat"]) == wanted).all()


def test_a_folder_is_prepared_once_and_again_when_its_weights_change(make_model, monkeypatch):
    first = load_for_reading(make_model(), None, "cpu").traits.fingerprint
    folder = make_model(initializer_range=0.2)
    second = load_for_reading(folder, None, "cpu").traits.fingerprint
    monkeypatch.setattr("crossgloss.nli.transformer.checkpoints.load_checkpoint", None)
    assert first != second == load_for_reading(folder, None, "cpu").traits.fingerprint
