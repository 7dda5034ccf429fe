"""The model that was asked for is fetched whole, or the cause is named."""

import json
import shutil

import numpy as np
import pytest

from crossgloss import Checker, InputError, embed_words, load_classifier
from crossgloss.nli import loading

PAIR = ["Dog cat."], ["ice cream"]


def probabilities(model):
    loading._load_from_hub.cache_clear()
    return load_classifier(model).probabilities(*PAIR)


def go_offline(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


@pytest.mark.parametrize("shard", ["1GB", "10KB"])
def test_a_mirror_with_no_listing_serves_a_model_once(mirror, make_model, shard):
    mirror.folder = make_model(shard=shard)
    np.testing.assert_array_equal(probabilities(mirror.name), probabilities(mirror.folder))
    mirror.asked.clear()
    probabilities(mirror.name)
    assert mirror.asked == []


@pytest.mark.parametrize("lost", ["tokenizer.json", "tokenizer_config.json", "model.safetensors"])
def test_what_a_broken_download_left_out_is_fetched(mirror, make_model, monkeypatch, lost):
    mirror.folder = make_model()
    whole = probabilities(mirror.name)
    next(mirror.cache.glob(f"*/snapshots/*/{lost}")).unlink()
    with monkeypatch.context() as offline:
        go_offline(offline)
        with pytest.raises(InputError, match=f"{lost} is not cached, and HF_HUB_OFFLINE is set"):
            probabilities(mirror.name)
    np.testing.assert_array_equal(probabilities(mirror.name), whole)


@pytest.mark.parametrize("has_modules", [False, True])
def test_an_encoder_comes_with_its_pooling_and_then_works_offline(
    mirror, make_model, monkeypatch, has_modules
):
    mirror.folder = folder = make_model("BertModel")
    if has_modules:
        (folder / "modules.json").write_text(json.dumps([{"type": "m.Pooling", "path": "1_P"}]))
        (folder / "1_P").mkdir()
        (folder / "1_P" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    embed_words(["cat"], model=mirror.name)
    go_offline(monkeypatch)
    found, wanted = (embed_words(["ice cream"], model=m).matrix for m in (mirror.name, folder))
    np.testing.assert_array_equal(found, wanted)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(429, r"no more requests \(429\); wait"), (503, "answered 503"), ("stall", "ReadTimeout")],
)
def test_a_fault_is_tried_again_and_then_named(mirror, make_model, monkeypatch, fault, cause):
    monkeypatch.setattr("crossgloss.models.fetching._SECONDS_TO_ANSWER", 0.2, raising=False)
    mirror.folder, mirror.faults = make_model(), [fault] * 20
    with pytest.raises(InputError, match=cause):
        probabilities(mirror.name)
    mirror.faults = [fault] * 2
    np.testing.assert_array_equal(probabilities(mirror.name), probabilities(mirror.folder))


def test_no_cached_model_stands_in_for_the_default(mirror, make_model, monkeypatch):
    snapshot = mirror.cache / "models--MoritzLaurer--DeBERTa-v3-base-mnli-fever-anli"
    (snapshot / "snapshots").mkdir(parents=True)
    (snapshot / "refs").mkdir()
    (snapshot / "refs" / "main").write_text("c" * 40)
    make_model().rename(snapshot / "snapshots" / ("c" * 40))
    go_offline(monkeypatch)
    with pytest.raises(InputError, match=r"DeBERTa-v3-large.*not cached"):
        Checker(encoder="none").check("A dog.", "A cat.")


def test_evidence_is_not_sought_by_words_alone_for_want_of_the_encoder(
    mirror, make_model, monkeypatch
):
    go_offline(monkeypatch)
    with pytest.raises(InputError, match=r"multilingual-MiniLM.*not cached"):
        Checker(make_model(), language="hu").check("Kutya.", "Macska.")


@pytest.mark.parametrize(
    ("author", "parent", "is_taken"),
    [("SFconvertbot", "c", True), ("a-stranger", "c", False), ("SFconvertbot", "b", False)],
)
def test_pickled_weights_give_way_to_the_hubs_own_conversion_of_them(
    mirror, make_model, tmp_path, monkeypatch, author, parent, is_taken
):
    converted, api = make_model(), f"/api/models/{mirror.name}"
    mirror.folder = shutil.copytree(converted, tmp_path / "main")
    (mirror.folder / "model.safetensors").rename(mirror.folder / "pytorch_model.bin")
    mirror.revisions = {"d" * 40: converted}
    mirror.listings = {
        f"{api}/discussions": {"discussions": [{"num": 2, "author": {"name": author}}]},
        f"{api}/commits/refs%2Fpr%2F2": [{"id": "d" * 40}, {"id": parent * 40}],
    }
    if is_taken:
        probabilities(mirror.name)
        go_offline(monkeypatch)
        np.testing.assert_array_equal(probabilities(mirror.name), probabilities(converted))
    else:
        with pytest.raises(InputError, match="pickled ones are never opened"):
            probabilities(mirror.name)
    assert not any("pytorch_model" in path for path in mirror.asked)
