"""MiniCheck and LettuceDetect, as tiny models of their architectures with real tokenizers."""

import pytest
import torch
import transformers
from starlette.testclient import TestClient

import crossgloss
from crossgloss import Checker, InputError
from crossgloss.checking.options import CHECKING_MODEL
from crossgloss.models.fetching import model_folder
from crossgloss.nli.options import DEFAULT_MODEL

pytestmark = pytest.mark.hub

EVIDENCE = "The ferry {Ada} leaves Győr at noon. It is red."
CLAIM = "The ferry leaves at midnight and it is very fast."
SIZES = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "initializer_range": 0.5,
}
ARCHITECTURES = {
    "Roberta": (DEFAULT_MODEL, {"max_position_embeddings": 514, "type_vocab_size": 1}),
    "DebertaV2": (
        CHECKING_MODEL,
        {"relative_attention": True, "share_att_key": True, "position_biased_input": False}
        | {"position_buckets": 256, "pos_att_type": ["p2c", "c2p"], "norm_rel_ebd": "layer_norm"},
    ),
    "ModernBert": (DEFAULT_MODEL, {"pad_token_id": 1}),
}


@pytest.fixture
def save(tmp_path_factory, monkeypatch):
    root = tmp_path_factory.mktemp("models")
    monkeypatch.setenv("XDG_CACHE_HOME", str(root / "cache"))
    monkeypatch.setenv("CROSSGLOSS_FLOAT32", "1")

    def save(name, architecture, head, **more):
        source, settings = ARCHITECTURES[architecture]
        tokenizer = transformers.AutoTokenizer.from_pretrained(model_folder(source))
        config = getattr(transformers, f"{architecture}Config")(
            vocab_size=len(tokenizer), **SIZES, **settings, **more
        )
        torch.manual_seed(0)
        model = getattr(transformers, architecture + head)(config).eval()
        model.save_pretrained(root / name)
        tokenizer.save_pretrained(root / name)
        return root / name, model, tokenizer

    return save


@pytest.mark.parametrize(
    "architecture", ["Roberta", pytest.param("DebertaV2", marks=pytest.mark.defaults)]
)
def test_minicheck_reads_one_string_and_its_second_output_is_the_support(save, architecture):
    numbered = {"id2label": {0: "0", 1: "1"}}
    folder, model, tokenizer = save(
        "MiniCheck-Tiny", architecture, "ForSequenceClassification", **numbered
    )
    inputs = tokenizer(EVIDENCE + tokenizer.eos_token + CLAIM, return_tensors="pt")
    wanted = pytest.approx(model(**inputs).logits.softmax(dim=1)[0, 1].item(), abs=1e-3)
    for loaded in (folder, folder, crossgloss.load_classifier(folder)):
        (claim,) = crossgloss.check(CLAIM, EVIDENCE, model=loaded, encoder="none").claims
        assert claim.support == wanted
    assert crossgloss.explain(EVIDENCE, CLAIM, model=folder).probabilities["entailment"] == wanted


def test_another_model_with_numbered_labels_is_not_taken_for_one(save):
    folder, *_ = save("sentiment", "Roberta", "ForSequenceClassification")
    with pytest.raises(InputError, match="does not say what they mean"):
        Checker(folder)


@pytest.mark.parametrize("question", [None, "When does {it} leave?"])
def test_lettucedetects_spans_become_ours(save, question):
    from lettucedetect.detectors.transformer import TransformerDetector

    folder, *_ = save("lettucedect-tiny", "ModernBert", "ForTokenClassification")
    theirs = TransformerDetector(str(folder)).predict([EVIDENCE], CLAIM, question, "spans")
    assert len(theirs) > 1
    text = f"Sure! {CLAIM}"
    (claim,) = Checker(folder, encoder="none").check(text, EVIDENCE, question=question).claims
    assert [(text[span.start : span.end], span.score) for span in claim.unsupported] == [
        (span["text"].strip(), pytest.approx(span["confidence"], abs=1e-4)) for span in theirs
    ]
    assert claim.support == pytest.approx(1 - max(s["confidence"] for s in theirs), abs=2e-4)


def test_a_token_classifier_of_another_name_needs_its_labels(save):
    folder, *_ = save("tagger", "ModernBert", "ForTokenClassification")
    with pytest.raises(InputError, match=r"classifies tokens.*supported,hallucinated"):
        Checker(folder)
    options = {"model": folder, "labels": ["supported", "hallucinated"], "encoder": "none"}
    long = {"question": "Why? " * 5000, "threshold": 0, "method": "occlusion"}
    assert crossgloss.check(CLAIM, EVIDENCE, **options, **long).claims[0].explanation
    with TestClient(crossgloss.create_app(**options), "http://localhost") as client:
        answer = client.post("/api/check", json={"text": CLAIM, "evidence": EVIDENCE}).json()
    assert answer["support"] == crossgloss.check(CLAIM, EVIDENCE, **options).support
