import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from crossgloss import Explainer, InputError, evaluate_classifier, explain, load_classifier
from crossgloss.explainers.registry import METHODS
from crossgloss.nli.training.journal import Epoch
from crossgloss.nli.training.loop import choose_epoch

PAIR = "The dog is happy today.", "The dog is sad."
RELEASED = Path(__file__).parents[1] / "released"


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def stop_in_epoch_two(step):
    if step.task.startswith("Epoch 2") and step.done > 100:
        raise KeyboardInterrupt


# So briefly trained, the LSTM finds the neutral pairs but does not yet compare the sentences.
@pytest.mark.parametrize(("name", "accuracy"), [("lstm", 0.6), ("aligned", 0.95)])
def test_the_task_and_its_highlights_are_learnt(toy, models, name, accuracy):
    found = evaluate_classifier(toy / "dev.jsonl", model=models[name], methods=["tagger"])
    assert found.accuracy > accuracy
    assert found.methods["tagger"].highlights.premise.f1 > 0.9
    assert found.methods["tagger"].viterbi.hypothesis.f1 > 0.9


def test_the_lstm_reads_its_premise(train, toy, tmp_path):
    # The hypothesis alone tells only the neutral pairs, which allows two thirds.
    report = train(tmp_path / "model", architecture="lstm", hidden=32, epochs=12, rate=0.1)
    assert report.best.accuracy > 0.9
    rows = list(map(json.loads, (toy / "dev.jsonl").read_text().splitlines()))
    blind = [row | {"premise": "The zebra is lost."} for row in rows]
    assert evaluate_classifier(blind, model=tmp_path / "model", methods=[]).accuracy < 0.8


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_the_models_own_verdict(word_model, method):
    premise, hypothesis = "The dog is happy.", "The dog is hungry."
    found = explain(premise, hypothesis, model=word_model, method=method)
    (expected,) = load_classifier(word_model).probabilities([premise], [hypothesis])
    assert list(found.probabilities.values()) == pytest.approx(expected, abs=1e-5)
    # As Thorne et al. found, an LSTM's attention need not lie on the word that matters.
    if (word_model.name, method) != ("lstm", "attention"):
        assert "hungry" in found.hypothesis.selected


def test_the_fast_path_for_variants_changes_no_score(word_model):
    classifier = load_classifier(word_model)
    fast = explain(*PAIR, model=classifier, method="lime")
    plain = explain(*PAIR, model=classifier.probabilities, labels=classifier.labels, method="lime")
    assert [token.score for token in fast.premise.tokens] == pytest.approx(
        [token.score for token in plain.premise.tokens], abs=1e-5
    )


@pytest.mark.parametrize("method", ["attention", "gradient"])
def test_only_the_aligned_model_gives_links(models, method):
    assert explain(*PAIR, model=models["aligned"], method=method).linked_words[0][1] == "sad"
    assert not explain(*PAIR, model=models["lstm"], method=method).links


def test_a_folder_is_self_contained_and_keeps_unseen_words(word_model, tmp_path):
    moved = shutil.copytree(word_model, tmp_path / "moved")
    rule = json.loads((moved / "crossgloss.json").read_text())["selections"]["attention"]
    explainer = Explainer(moved, method="attention")
    assert explainer.selection.hypothesis == rule["hypothesis"]
    zebra, qq, xx = explainer.classifier.probabilities(
        ["zebra", "qq", "xx"], ["The dog is sad."] * 3
    )
    np.testing.assert_allclose(qq, xx, rtol=1e-4)
    assert not np.allclose(zebra, qq)


@pytest.mark.parametrize("architecture", ["lstm", "aligned"])
def test_a_resumed_run_equals_an_unbroken_one(train, tmp_path, architecture):
    options = {"architecture": architecture, "tagger": True, "seed": 3}
    whole = train(tmp_path / "whole", **options)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "broken", progress=stop_in_epoch_two, **options)
    assert not (tmp_path / "broken").exists()
    with pytest.raises(InputError, match=r"`seed` 3 .now 4"):
        train(tmp_path / "broken", **options | {"seed": 4})
    steps = []
    assert train(tmp_path / "broken", progress=steps.append, **options) == whole
    assert not any(step.task.startswith("Epoch 1") for step in steps)
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "whole"]


def test_the_seed_and_the_regularisers_change_the_model(train, tmp_path):
    runs = {"plain": {}, "seed": {"seed": 1}, "mil": {"mil": "R2"}}
    for name, options in runs.items():
        train(tmp_path / name, architecture="lstm", epochs=1, **options)
    assert len({weights(tmp_path / name) for name in runs}) == 3


def test_pairs_without_highlights_still_train_the_label(train, toy, write, tmp_path):
    extra = write("premise,hypothesis,label\nA zebra.,A cat.,contradiction\n")
    report = train(tmp_path / "model", [toy / "train.jsonl", extra], tagger=True, epochs=1)
    assert (report.pairs, report.highlighted) == (361, 360)
    with pytest.raises(InputError, match="needs pairs with highlights"):
        train(tmp_path / "model", extra, tagger=True)


def test_a_misspelt_label_does_not_become_a_class(train, toy, write, tmp_path):
    with pytest.raises(InputError, match=r"netural \(1\)"):
        train(
            tmp_path / "model",
            [toy / "train.jsonl", write("premise,hypothesis,label\na,b,netural")],
        )


def test_disjoint_leaves_out_shared_premises(train, write, tmp_path):
    header = "premise,hypothesis,label\n"
    data = write(f"{header}A 'dog'.,x,neutral\ncat,x,neutral\nbird,x,entailment\n")
    dev = write(f"{header}a dog,y,neutral\n", "dev.csv")
    report = train(tmp_path / "model", data, dev=dev, disjoint=True, epochs=1)
    assert (report.pairs, report.skipped, report.best.hypothesis_f1) == (2, 1, None)


def test_the_epoch_is_chosen_by_f1_without_giving_up_accuracy():
    scores = [(0.60, 0.9), (0.798, 0.7), (0.80, 0.6)]
    history = [Epoch(n, 1.0, accuracy, 0.5, f1, {}) for n, (accuracy, f1) in enumerate(scores, 1)]
    assert choose_epoch(history).number == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vectors": None}, "give `vectors`"),
        ({"vectors": None, "model": "some/model"}, "stays frozen"),
        ({"architecture": "cnn"}, "choose one of aligned, lstm"),
        ({"epochs": 0}, "`epochs` is 0"),
        ({"dev": "missing.jsonl"}, "no such file"),
    ],
)
def test_mistakes_are_named_before_training(train, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        train(tmp_path / "model", **options)
    assert not list(tmp_path.iterdir())


def test_a_damaged_or_newer_folder_is_refused(models, tmp_path):
    folder = shutil.copytree(models["lstm"], tmp_path / "model")
    (folder / "weights.safetensors").write_bytes(weights(folder)[:100])
    with pytest.raises(InputError, match="damaged"):
        load_classifier(folder)
    (folder / "crossgloss.json").write_text('{"kind": "model", "format": 99}')
    with pytest.raises(InputError, match="format 99"):
        load_classifier(folder)


@pytest.mark.parametrize("name", ["model-lstm-1", "model-aligned-1", "model-lstm-2"])
def test_released_folders_still_open(name):
    stored = json.loads((RELEASED / f"{name}.json").read_text())
    found = explain(*PAIR, model=RELEASED / name, method="tagger")
    assert found.probabilities == pytest.approx(stored["probabilities"], abs=1e-4)
    assert [t.score for t in found.premise.tokens] == pytest.approx(stored["scores"], abs=1e-4)


def test_the_train_command(cli, toy, tmp_path):
    outcome = cli(
        *(
            "nli",
            "train",
            toy / "train.jsonl",
            "--dev",
            toy / "dev.jsonl",
            "-o",
            tmp_path / "model",
        ),
        *("--vectors", toy / "vectors.txt", "--architecture", "lstm", "--mil", "R1,R2=0.1,R3"),
        *("--epochs", 1, "--hidden", 4),
    )
    assert "Epoch 1 of 1: loss" in outcome.stderr
    assert "trained on 360 pairs" in outcome.stdout
    assert cli("explain", *PAIR, "--model", tmp_path / "model", "--method", "tagger").status == 2
