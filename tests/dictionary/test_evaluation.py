import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression

from crossgloss.dictionary.building import build_dictionary
from crossgloss.dictionary.cutoffs import cutoff_for_precision
from crossgloss.dictionary.evaluation import evaluate_dictionary
from crossgloss.dictionary.mapping.confidence import FEATURES, ConfidenceModel
from crossgloss.dictionary.scores import Score
from crossgloss.vectors.vectors import Vectors


def test_precision_counts_words_and_coverage_counts_the_unknown(clean):
    test = [("s400", "t9"), ("s400", "T400"), ("s401", "t7"), ("zzz", "t1"), ("s402", "zzz")]
    result = evaluate_dictionary(clean.source, clean.target, clean.pairs(0, 300), test=test)
    figures = result.to_dict()
    assert (figures["words"], figures["tested"], figures["coverage"]) == (4, 2, 0.5)
    assert (figures["precision"]["1"], figures["precision_of_all"]["1"]) == (0.5, 0.25)
    assert figures["first_only"]["precision"]["1"] == 0


def test_identical_pairs_are_scored_apart_and_never_become_seeds(clean):
    words = list(clean.target.words)
    words[400] = "s400"
    target = Vectors(words, clean.target.matrix)
    test = [("s400", "s400"), ("s401", "t7")]
    result = evaluate_dictionary(clean.source, target, clean.pairs(0, 300), test=test)
    assert result.score.precision[1] == 0.5
    assert (result.variants["without_identical"].tested, result.score.tested) == (1, 2)
    assert result.variants["without_identical"].precision[1] == 0
    with pytest.raises(ValueError, match="needs two source words"):
        evaluate_dictionary(clean.source, target, test=test, identical=True)


def test_test_words_are_taken_out_of_the_seeds(clean, caplog):
    test = [(source.upper(), target) for source, target in clean.pairs(290, 320)]
    result = evaluate_dictionary(clean.source, clean.target, clean.pairs(0, 300), test=test)
    assert (result.overlap, result.mapping.seeds.sources.max()) == (10, 289)
    assert "10 test words are among the seeds" in caplog.text


@pytest.mark.parametrize(("words", "seeds", "tested"), [(6500, 5000, 1000), (600, 500, 100)])
def test_the_papers_split_goes_by_frequency(languages, words, seeds, tested):
    pair = languages(words=words, dims=(8, 8))
    pairs = pair.pairs(0, words)[::-1]
    result = evaluate_dictionary(pair.source, pair.target, pairs, mapping="ridge")
    assert result.mapping.seeds.words.tolist() == list(range(seeds))
    assert result.score.words == tested


def test_the_interval_is_wilsons():
    expected = binomtest(37, 120).proportion_ci(method="wilson")
    assert Score(120, 120, {1: 37}).interval(1) == pytest.approx(expected, abs=1e-4)
    assert Score(5, 0, {1: 0}).interval(1) is None


@pytest.fixture(scope="module")
def harder_when_rarer(languages):
    pair = languages(words=3000, noise=np.linspace(0.3, 0.8, 3000))
    test = pair.pairs(1500, 3000)
    return evaluate_dictionary(pair.source, pair.target, pair.pairs(0, 1500), test=test)


def test_the_promised_precision_holds_on_words_rarer_than_the_seeds(harder_when_rarer):
    assert harder_when_rarer.score.precision[1] < 0.55
    for promise in harder_when_rarer.promises:
        assert promise.score.tested > 50
        assert promise.score.precision[1] == pytest.approx(promise.promised, abs=0.06)


def test_each_row_of_the_tables_describes_the_dictionary_that_build_writes(harder_when_rarer):
    cutoff, promise = harder_when_rarer.cutoffs[1], harder_when_rarer.promises[1]
    for row, option in [(cutoff, {"min_cosine": 0.8}), (promise, {"min_precision": 0.8})]:
        entries = build_dictionary(harder_when_rarer.mapping, **option).entries
        right = [e.candidates[0].target[1:] == e.source[1:] for e in entries if not e.seed]
        assert (row.vocabulary, row.score.tested) == (len(entries), len(right))
        assert row.score.precision[1] == pytest.approx(np.mean(right))


def test_the_calibration_equals_scikit_learns_logistic_regression():
    random = np.random.default_rng(0)
    described = random.normal(2, 1, (3000, 1, FEATURES)).astype(np.float32)
    described[..., 0] = 1
    right = random.logistic(size=(3000, 1)) < described[..., 1] - described[..., 2]
    rival = LogisticRegression().fit(described[:, 0], right[:, 0])
    assert ConfidenceModel.fit(described, right)(described)[:, 0] == pytest.approx(
        rival.predict_proba(described[:, 0])[:, 1], abs=0.01
    )


def test_the_cutoff_keeps_as_many_as_the_mean_allows():
    assert cutoff_for_precision(np.array([0.2, 0.9, 0.7, 0.95]), 0.8) == pytest.approx(0.45)
    assert cutoff_for_precision(np.array([0.2, 0.7]), 0.8) > 0.7
    assert cutoff_for_precision([0.9, 0.7, 0.7], 0.8) == pytest.approx(0.8)
