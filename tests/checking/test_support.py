"""Support, unsupported words, and their scoring and calibration."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import cloudpickle
import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

import crossgloss
from crossgloss import Checker, InputError
from crossgloss.checking.measures import Outcomes, calibration_error
from crossgloss.core.logistic import platt_scaling

LABELS = ["entailment", "neutral", "contradiction"]
EVIDENCE = "Rain fell all day. The old ferry is red and sails daily."
TRUE = {"text": "The ferry is red.", "evidence": EVIDENCE, "label": "supported", "spans": []}
FALSE = TRUE | {"text": "The ferry is blue.", "label": "Unsupported", "spans": [[13, 17]]}


def always_sure(premises, hypotheses):
    return [[1, 0, 0]] * len(premises)


def test_a_text_has_the_support_of_its_weakest_claim_and_its_words_are_marked(checker):
    text = "Rain fell. The old ferry is red and sails to Zagreb."
    checked = checker.check(text, EVIDENCE)
    true, false = checked.claims
    assert true.support > 0.5 > false.support == checked.support
    assert not true.unsupported
    marked = " ".join(text[span.start : span.end] for span in false.unsupported)
    assert "Zagreb" in marked
    assert "old" not in marked


def test_a_claim_is_supported_from_the_threshold_up(model, checker):
    support = checker.check(TRUE["text"], EVIDENCE).support
    verdicts = [
        Checker(model, labels=LABELS, threshold=cut).check(TRUE["text"], EVIDENCE).is_supported
        for cut in (support, support + 1e-6)
    ]
    assert verdicts == [True, False]


def test_evidence_in_other_words_is_found_by_meaning(model):
    def encoder(texts):
        return [[1, 0] if "boat" in text or "Ferries" in text else [0, 1] for text in texts]

    evidence = "Rain fell. " * 20 + "\n\nFerries depart hourly."
    for given, found in [(encoder, "Ferries depart hourly."), ("none", None)]:
        checker = Checker(model, labels=LABELS, encoder=given)
        (claim,) = checker.check("A boat leaves.", evidence).claims
        assert (claim.closest or claim.passage or type("Nothing", (), {"text": None})).text == found


def test_a_claim_takes_one_call_unless_a_method_is_wanted(model):
    Checker(model, labels=LABELS).check("The ferry is blue.", EVIDENCE)
    assert len(model.premises) == 1
    Checker(model, labels=LABELS, method="occlusion").check("The ferry is blue.", EVIDENCE)
    assert len(model.premises) > 5


def test_a_checker_can_be_sent_to_another_process():
    checker = pickle.loads(pickle.dumps(Checker(always_sure, labels=LABELS)))
    assert checker.check(TRUE["text"], EVIDENCE).is_supported


def test_the_figures_equal_those_of_scikit_learn():
    generator = np.random.default_rng(0)
    right = generator.random(200) < 0.3
    support = (generator.random(200) + right / 3).round(1)
    found = Outcomes(right, support, support > 0.6, np.array([[1, 2, 3]] * 200))
    assert found.figures(np.arange(200)).tolist() == pytest.approx(
        [
            metrics.balanced_accuracy_score(right, support > 0.6),
            metrics.roc_auc_score(right, support),
            1 - metrics.recall_score(right, support > 0.6),
            0.4,
        ]
    )


def test_scaling_recovers_a_known_line_and_lowers_the_error():
    generator = np.random.default_rng(0)
    log_odds = generator.normal(0, 3, 20_000)
    right = generator.random(20_000) < expit(0.5 * log_odds - 1)
    assert platt_scaling(log_odds, right) == pytest.approx((0.5, -1), abs=0.05)
    errors = [calibration_error(expit(odds), right) for odds in (log_odds, 0.5 * log_odds - 1)]
    assert errors[0] > 0.1 > 0.02 > errors[1]


def test_rows_are_scored_beside_word_overlap(model):
    rows = [TRUE | {"dataset": "a"}, FALSE | {"dataset": "a"}, TRUE | {"dataset": "b"}]
    rows += [TRUE | {"dataset": "b", "label": "unsupported", "spans": None}]
    found = crossgloss.evaluate_claims(rows, model=model, labels=LABELS).to_dict()
    assert [each["check"]["balanced_accuracy"] for each in found["datasets"].values()] == [1, 0.5]
    assert found["mean"]["check"]["balanced_accuracy"] == 0.75
    assert found["mean"]["word_overlap"]["word_f1"] == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [({"label": "maybe"}, "line 2: the label"), ({"spans": [[3, 99]]}, "line 2: the spans")],
)
def test_a_wrong_label_is_named_before_a_model_is_loaded(change, message):
    with pytest.raises(InputError, match=message):
        crossgloss.evaluate_claims([TRUE, FALSE | change], model="no/such-model")


def test_a_calibration_follows_the_teams_labels(check_command, cli, write, tmp_path):
    doubted = [TRUE] * 10 + [TRUE | {"label": "unsupported"}] * 20 + [FALSE] * 10
    rows = write("\n".join(map(json.dumps, doubted)), "rows.jsonl")
    assert cli("claims", "calibrate", rows, "-o", tmp_path / "team.json").status == 0
    files = write(TRUE["text"], "text.txt"), "--evidence", write(EVIDENCE, "source.txt")
    checked = check_command(*files, "--calibration", tmp_path / "team.json", "--json").json
    assert checked["support"] == pytest.approx(1 / 3, abs=0.05)
    assert "not a calibration" in check_command(*files, "--calibration", rows).stderr
    assert "word overlap" in cli("claims", "evaluate", rows).stdout


def test_rows_of_ragas_give_a_page_with_the_worst_first(check_command, write, tmp_path):
    rows = [
        {
            "user_input": "Its colour?",
            "response": f"<b>The ferry is {colour}.",
            "retrieved_contexts": [EVIDENCE],
        }
        for colour in ("red", "blue")
    ]
    lines = write("\n".join(map(json.dumps, rows)), "rows.jsonl")
    outcome = check_command(
        "--input", lines, "-o", tmp_path / "o.jsonl", "--html", tmp_path / "p.html"
    )
    page = (tmp_path / "p.html").read_text("utf-8")
    assert outcome.status == 0
    assert page.index(">2</bdi> ·") < page.index(">1</bdi> ·")
    assert "<b>The" not in page


@pytest.mark.parametrize(
    "claim",
    ["It is open.", "The old red ferry of Acme Shipyards is open to 300 guests on Sundays."],
)
def test_no_amount_of_shared_words_outweighs_a_sure_contradiction(claim):
    def denying(premises, hypotheses):
        return [[0.01, 0.01, 0.98]] * len(premises)

    checked = Checker(denying, labels=LABELS).check(claim, claim.replace("is", "is not"))
    assert checked.claims[0].verdict == "contradicted"
    assert checked.support < 0.3


@pytest.mark.parametrize(
    ("claimed", "stated", "verdict"),
    [
        ("2.5 m", "2.5 km", "contradicted"),
        ("25 km", "2,500 metres", "contradicted"),
        ("2.5 km", "2,500 metres", "supported"),
        ("1.2 million", "1.2", "supported"),
        ("over 2 km", "20 km", "supported"),
    ],
)
def test_the_same_digits_with_another_value_overrule_any_model(claimed, stated, verdict):
    checked = Checker(always_sure, labels=LABELS).check(f"It is {claimed}.", f"It is {stated}.")
    assert checked.claims[0].verdict == verdict


def test_rows_on_a_cluster_equal_those_here(tmp_path, monkeypatch):
    class Sent(ThreadPoolExecutor):
        """Stands for the workers of a cluster, which get their work pickled."""

        def __init__(self, address):
            super().__init__(2)

        def submit(self, function, rows):
            return super().submit(*cloudpickle.loads(cloudpickle.dumps((function, rows))))

    monkeypatch.setattr("crossgloss.batch.workers.Cluster", Sent)
    for name, cluster in [("here", None), ("there", "address")]:
        options = {"model": always_sure, "labels": LABELS, "cluster": cluster}
        crossgloss.check_file([TRUE, FALSE, {"text": "A"}], tmp_path / name, **options)
    assert (tmp_path / "here").read_text() == (tmp_path / "there").read_text()
