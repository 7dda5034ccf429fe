"""A model whose parts are missing or do not fit is refused, as a classifier and as an encoder."""

import json

import pytest
import transformers
from safetensors.torch import load_file, save_file

from crossgloss import InputError, embed_words, load_classifier

LABELS = ("entailment", "neutral", "contradiction")


def without(*patterns):
    def damage(folder):
        for pattern in patterns:
            for file in folder.glob(pattern):
                file.unlink()

    return damage


def configured(**changes):
    def damage(folder):
        path = folder / "config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return damage


def with_another_tokenizer(folder):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "eb", "ló"]
    transformers.BertTokenizer(vocab={p: n for n, p in enumerate(pieces)}).save_pretrained(folder)


def with_renamed_weights(folder):
    weights = load_file(folder / "model.safetensors")
    renamed = {name.replace("layer.1", "block.1"): value for name, value in weights.items()}
    save_file(renamed, folder / "model.safetensors")


def cut_short(folder):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:5000])


@pytest.mark.parametrize(
    "load",
    [load_classifier, lambda folder: embed_words(["dog", "cat"], model=folder)],
    ids=["classifier", "encoder"],
)
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (without("tokenizer*", "vocab.txt"), "no tokenizer"),
        (without("tokenizer.json", "vocab.txt"), "no tokenizer"),
        (without("tokenizer_config.json"), "no tokenizer_config.json"),
        (without("config.json"), "no config.json"),
        (with_another_tokenizer, "knows 7 tokens, and its weights 11"),
        (configured(num_hidden_layers=1), "layer.1.* have no place"),
        (configured(num_hidden_layers=3), "layer.2.* are missing"),
        (configured(intermediate_size=8), "have another shape"),
        (with_renamed_weights, "are missing"),
        (cut_short, "cannot load this model"),
    ],
)
def test_a_damaged_model_is_refused(make_model, load, damage, message):
    damage(folder := make_model())
    with pytest.raises(InputError, match=message):
        load(folder)


def test_an_encoder_that_lost_its_list_of_layers_is_refused(make_model):
    folder = make_model("BertModel")
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    with pytest.raises(InputError, match=r"no modules\.json"):
        embed_words(["dog"], model=folder)


@pytest.mark.parametrize("labels", [None, LABELS])
@pytest.mark.parametrize(
    ("made", "message"),
    [
        ({"head": "BertForTokenClassification"}, "classifies tokens"),
        ({"problem_type": "multi_label_classification"}, "scores each label apart"),
        ({"problem_type": "regression"}, "predicts numbers"),
    ],
)
def test_another_kind_of_head_is_refused_whatever_its_labels(make_model, made, message, labels):
    with pytest.raises(InputError, match=message):
        load_classifier(make_model(labels=("O", "B", "I"), **made), labels=labels)
