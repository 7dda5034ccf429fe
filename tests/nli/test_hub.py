import json
import shutil
import unicodedata

import numpy as np
import pytest
import torch
import transformers

from crossgloss import Explainer, InputError, explain, load_classifier
from crossgloss.nli.options import DEFAULT_MODEL
from crossgloss.nli.pairs import Pair

AWKWARD = "She doesn't  see 🐕, kutya\u0301k or a megszentségteleníthetetlen box."


def direct_call(name, premise, hypothesis):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name)
    shares = model(**tokenizer(premise, hypothesis, return_tensors="pt")).logits.softmax(1)[0]
    return {model.config.id2label[i].lower(): share for i, share in enumerate(shares.tolist())}


def scores(sentence):
    return [token.score for token in sentence.tokens]


@pytest.mark.parametrize(
    "labels",
    [
        ("contradiction", "neutral", "entailment"),
        ("ENTAILMENT", "CONTRADICTION", "NEUTRAL"),
        ("entailment", "not_entailment"),
    ],
)
@pytest.mark.parametrize("method", ["gradient", "occlusion"])
def test_probabilities_are_the_models_own_under_their_names(make_checkpoint, labels, method):
    folder = make_checkpoint(labels)
    found = explain("the dog ran", "a cat", model=folder, method=method)
    expected = direct_call(folder, "the dog ran", "a cat")
    assert found.probabilities == pytest.approx(expected, abs=1e-5)
    assert found.label == max(expected, key=expected.get)


def test_placeholder_labels_are_refused_until_named(make_checkpoint):
    folder = make_checkpoint(("LABEL_0", "LABEL_1", "LABEL_2"))
    with pytest.raises(InputError, match=r"LABEL_0.*`labels`"):
        load_classifier(folder)
    with pytest.raises(InputError, match="names 2 labels, and the model has 3"):
        load_classifier(folder, labels=["entailment", "neutral"])
    named = load_classifier(folder, labels=["Neutral", "entails", "contradictory"])
    assert named.labels == ("neutral", "entailment", "contradiction")


def test_a_model_for_another_task_is_refused(make_checkpoint):
    with pytest.raises(InputError, match="not to be an NLI model"):
        load_classifier(make_checkpoint(("NEGATIVE", "POSITIVE")))


def test_a_checkpoints_own_code_is_never_run(checkpoint, tmp_path):
    folder = shutil.copytree(checkpoint, tmp_path / "custom")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "custom", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="its own code"):
        load_classifier(folder)
    assert not (tmp_path / "ran").exists()


def test_pickled_weights_are_never_opened(checkpoint, tmp_path):
    folder = shutil.copytree(checkpoint, tmp_path / "pickled")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="no safetensors"):
        load_classifier(folder)


def test_no_network_and_no_cache_says_what_to_do(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"not cached.*--local-dir DIR"):
        load_classifier("example/never-cached")


def test_an_absent_device_is_refused(checkpoint):
    with pytest.raises(InputError, match="no device 'cuda:99'"):
        load_classifier(checkpoint, device="cuda:99")


def test_gradient_equals_a_plain_computation(checkpoint):
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(checkpoint)
    output = model(**tokenizer("dog ox", "cat", return_tensors="pt"), output_hidden_states=True)
    slopes = torch.autograd.grad(
        output.logits.max() - output.logits.mean(), output.hidden_states[:2]
    )
    # [CLS] dog o ##x [SEP] cat [SEP]
    pieces = sum(slope[0].norm(dim=1) / slope[0].norm(dim=1).sum() for slope in slopes).numpy()
    (found,) = load_classifier(checkpoint).gradients([Pair("dog ox", "cat")])
    np.testing.assert_allclose(found.scores[0], [pieces[1], pieces[2:4].max()], rtol=1e-3)
    np.testing.assert_allclose(found.scores[1], [pieces[5]], rtol=1e-3)


def test_batching_and_the_callers_grad_mode_change_nothing(checkpoint):
    explainer = Explainer(checkpoint)
    pairs = [("the dog ran very far", "a cat sat"), ("dog", "cat"), ("the cold cat", "very cold")]
    with torch.inference_mode():
        together = explainer.explain_many(pairs)
    for pair, batched in zip(pairs, together, strict=True):
        alone = explainer.explain(*pair)
        assert scores(batched.premise) == pytest.approx(scores(alone.premise), abs=1e-3)
        assert batched.probabilities == pytest.approx(alone.probabilities, abs=1e-4)


def test_a_long_premise_is_read_in_windows(checkpoint):
    premise = "very " * 600 + "cold"
    for method in ("gradient", "occlusion"):
        found = explain(premise, "It is cold.", model=checkpoint, method=method)
        start, end = found.passage.start, found.passage.end
        assert "windows" in found.notes[0]
        assert [t.score is not None for t in found.premise.tokens] == [
            start <= t.start < end for t in found.premise.tokens
        ]
        expected = direct_call(checkpoint, premise[start:end], "It is cold.")
        assert found.probabilities == pytest.approx(expected, abs=1e-4)
        assert all(start <= found.premise.tokens[link.premise].start < end for link in found.links)


def test_a_hypothesis_that_fits_no_window_gets_both_lengths(checkpoint):
    with pytest.raises(InputError, match=r"200 tokens long.*at most 109"):
        explain("cold", "very " * 200, model=checkpoint)


def test_an_encoder_decoder_model_works(checkpoint, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 8}
    config = transformers.BartConfig(
        vocab_size=len(tokenizer),
        d_model=8,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.sep_token_id,
        id2label={0: "contradiction", 1: "neutral", 2: "entailment"},
        **{f"{part}_{key}": size for part in ("encoder", "decoder") for key, size in sizes.items()},
    )
    transformers.BartForSequenceClassification(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    assert max(scores(explain("very cold dog", "cat", model=tmp_path).premise)) == 1


@pytest.mark.hub
class TestDefaultModel:
    def test_finds_the_papers_example(self):
        pair = "Children smiling and waving at a camera", "The kids are frowning"
        found = explain(*pair)
        assert found.probabilities == pytest.approx(direct_call(DEFAULT_MODEL, *pair), abs=1e-5)
        assert (found.label, found.method, found.model_calls) == ("contradiction", "gradient", 1)
        assert max(found.premise.tokens, key=lambda token: token.score).text == "smiling"
        assert "frowning" in found.hypothesis.selected
        assert found.linked_words[0] == ("smiling", "frowning")

    @pytest.mark.parametrize(
        ("hypothesis", "opposed"),
        [
            ("A guy is slicing an onion.", None),
            ("A guy is slicing a tomato.", ("onion", "tomato")),
            ("A guy isn't slicing an onion.", ("is", "isn't")),
        ],
    )
    def test_the_top_link_passes_over_a_synonym(self, hypothesis, opposed):
        found = explain("A man is slicing an onion.", hypothesis)
        assert found.linked_words[0] == (opposed or ("man", "guy"))

    def test_tokens_trace_back_to_the_text_in_any_normal_form(self):
        found = explain(AWKWARD, "She sees a dog.")
        assert all(AWKWARD[t.start : t.end] == t.text for t in found.premise.tokens)
        assert "kutya\u0301k" in [token.text for token in found.premise.tokens]
        composed = explain(unicodedata.normalize("NFC", AWKWARD), "She sees a dog.")
        assert scores(found.premise) == scores(composed.premise)
        assert None not in scores(found.premise)

    def test_finds_a_fact_deep_in_a_long_premise(self):
        filler = "The committee met again and went through the minutes line by line. " * 12
        premise = f"{filler}The bridge was opened in May. {filler}"
        found = explain(premise, "The bridge opened in May.")
        assert found.label == "entailment"
        assert "bridge" in premise[found.passage.start : found.passage.end]
