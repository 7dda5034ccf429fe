import shutil
from pathlib import Path

import pytest

import crossgloss.nli
from crossgloss import Explainer, InputError, evaluate_classifier, explain, train_classifier

PAIR = "The dog is happy.", "The dog is sad."
SHIPPED = Path(crossgloss.nli.__file__).with_name("default_tagger")


@pytest.fixture(scope="module")
def tagged(checkpoint, toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagged")
    base = shutil.copytree(checkpoint, folder / "base")
    options = {"model": base, "tagger": True, "epochs": 3, "rate": 0.01, "batch_size": 24}
    train_classifier(toy / "train.jsonl", folder / "head", dev=toy / "dev.jsonl", **options)
    return folder


def test_a_head_learns_highlights_and_leaves_the_verdict_alone(tagged, toy):
    scores = evaluate_classifier(toy / "dev.jsonl", model=tagged / "head", methods=["tagger"])
    assert scores.methods["tagger"].highlights.hypothesis.f1 > 0.9
    found = explain(*PAIR, model=tagged / "head", method="tagger")
    assert found.model_calls == 1
    assert found.probabilities == pytest.approx(explain(*PAIR, model=tagged / "base").probabilities)


def test_padding_changes_no_tag(tagged):
    explainer = Explainer(tagged / "head", method="tagger")
    batched, _ = explainer.explain_many([PAIR, ("very " * 20, "very " * 12)])
    assert [token.score for token in batched.premise.tokens] == pytest.approx(
        [token.score for token in explainer.explain(*PAIR).premise.tokens], abs=1e-3
    )


def test_a_head_is_tied_to_its_models_weights(tagged, make_checkpoint, tmp_path):
    with pytest.raises(InputError, match="tagger needs the default model"):
        explain(*PAIR, model=tagged / "base", method="tagger")
    folder = shutil.copytree(tagged / "head", tmp_path / "head")
    manifest = folder / "crossgloss.json"
    other = make_checkpoint(seed=1)
    manifest.write_text(manifest.read_text().replace(str(tagged / "base"), str(other)))
    with pytest.raises(InputError, match="fitted on other weights"):
        explain(*PAIR, model=folder)


def test_the_shipped_head_is_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 2_000_000


@pytest.mark.hub
def test_the_shipped_head_marks_the_papers_example():
    pair = "Children smiling and waving at a camera", "The kids are frowning"
    found = explain(*pair, method="tagger")
    assert found.probabilities == pytest.approx(explain(*pair).probabilities, abs=1e-6)
    sentences = found.premise, found.hypothesis
    assert [max(s.tokens, key=lambda t: t.score).text for s in sentences] == ["smiling", "frowning"]
    assert "camera" not in found.premise.selected
