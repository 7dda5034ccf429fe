"""A model that the user has loaded is explained as its folder is, and left as it was."""

import pytest
import torch
import transformers

from crossgloss import Checker, Explainer, InputError, check, explain

PAIR = "the dog ran", "a cold cat"
METHODS = ["gradient", "integrated-gradients", "attention", "occlusion"]


def load(folder, kind=transformers.AutoModelForSequenceClassification, **options):
    return kind.from_pretrained(folder, **options), transformers.AutoTokenizer.from_pretrained(
        folder
    )


def cross_encoder(folder):
    from sentence_transformers import CrossEncoder

    return CrossEncoder(str(folder))


def numbers(found):
    return [*found.probabilities.values(), *(token.score for token in found.hypothesis.tokens)]


@pytest.mark.parametrize(
    "make",
    [load, lambda folder: transformers.pipeline("text-classification", folder), cross_encoder],
)
def test_each_kind_gives_what_its_folder_gives(checkpoint, make):
    given = make(str(checkpoint))
    for method in METHODS:
        ours, expected = (explain(*PAIR, model=each, method=method) for each in (given, checkpoint))
        assert numbers(ours) == pytest.approx(numbers(expected), abs=1e-5)


def test_a_model_in_training_is_left_as_it_was(checkpoint):
    model, tokenizer = load(checkpoint)
    model.train().bert.encoder.layer[0].eval().requires_grad_(False)
    model(**tokenizer(*PAIR, return_tensors="pt")).logits.sum().backward()
    tokenizer(*PAIR, truncation=True, max_length=9, padding="max_length")

    def state():
        return (
            [(part.training, dict(part._forward_hooks)) for part in model.modules()],
            [
                (p.requires_grad, p.tolist(), p.grad is None or p.grad.tolist())
                for p in model.parameters()
            ],
            (model.config.to_dict(), model.config._attn_implementation),
            tokenizer.backend_tokenizer.to_str(),
            torch.get_rng_state().tolist(),
        )

    before = state()
    found = [explain(*PAIR, model=(model, tokenizer), method=method) for method in METHODS]
    assert state() == before
    assert numbers(found[0]) == pytest.approx(numbers(explain(*PAIR, model=checkpoint)), abs=1e-5)


def test_the_weights_are_not_copied(checkpoint):
    model, tokenizer = load(checkpoint)
    own = Explainer((model, tokenizer)).classifier.checkpoint.model
    assert [p.data_ptr() for p in own.parameters()] == [p.data_ptr() for p in model.parameters()]


@pytest.mark.parametrize("method", [*METHODS, "gradient-x-input"])
def test_half_precision_is_kept(checkpoint, method):
    model, tokenizer = load(checkpoint, dtype="bfloat16")
    direct = model(**tokenizer(*PAIR, return_tensors="pt")).logits.float().softmax(1)[0].tolist()
    found = explain(*PAIR, model=(model, tokenizer), method=method)
    assert numbers(found)[:3] == pytest.approx(direct, abs=0.02)
    assert any(numbers(found)[3:])


def test_a_text_is_checked_with_it(checkpoint):
    ours, expected = (
        check("The dog ran.", ["The cat ran."], model=each, encoder="none").claims[0].probabilities
        for each in (load(checkpoint), checkpoint)
    )
    assert ours == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda folder: load(folder)[0], r"give \(model, tokenizer\)"),
        (lambda folder: (str(folder), load(folder)[1]), r"is str and BertTokenizer"),
        (lambda folder: load(folder, transformers.AutoModel), "no one verdict"),
        (lambda folder: load(folder, transformers.AutoModelForMaskedLM), "no one verdict"),
        (lambda folder: load(folder, transformers.AutoModelForTokenClassification), "tokens"),
        (lambda folder: load(folder, id2label={0: "0", 1: "1", 2: "2"}), "`labels`"),
    ],
)
def test_what_is_no_whole_classifier_is_refused(checkpoint, make, advice):
    with pytest.raises(InputError, match=advice):
        Explainer(make(checkpoint))


def test_a_function_that_holds_a_model_is_still_called(checkpoint):
    class Wrapper:
        model, tokenizer = load(checkpoint)

        def __call__(self, premises, hypotheses):
            return [[0.25, 0.75]] * len(premises)

    assert explain(*PAIR, model=Wrapper(), labels=["yes", "no"]).probabilities["no"] == 0.75


def test_a_checker_follows_further_training(checkpoint):
    model, tokenizer = load(checkpoint)
    checker = Checker((model, tokenizer), encoder="none")
    before = checker.check(*PAIR).claims[0].probabilities
    model.classifier.bias.data[0] += 3
    after = checker.check(*PAIR).claims[0].probabilities
    assert max(after[label] - before[label] for label in before) > 0.1
