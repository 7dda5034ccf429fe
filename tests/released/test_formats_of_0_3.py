"""Files as 0.3.0 stores them."""

from pathlib import Path

import pytest
from scipy.special import expit, logit

import crossgloss

HERE = Path(__file__).parent


def test_a_calibration_opens_and_is_called_stale(caplog):
    def sure(premises, hypotheses):
        return [[0.9, 0.1]] * len(premises)

    options = {"model": sure, "labels": ["entailment", "contradiction"]}
    plain = crossgloss.check("It rains.", "It rains.", **options)
    fitted = crossgloss.check(
        "It rains.", "It rains.", calibration=HERE / "calibration-1.json", **options
    )
    assert fitted.support == pytest.approx(expit(0.5 * logit(plain.support) - 1))
    assert fitted.threshold == 0.25
    assert "is stale" in caplog.text
    assert "claims calibrate" in caplog.text


def test_a_mapping_opens_with_its_ranker():
    folder = HERE / "ranked-mapping-1"
    pivot = [(f"s{n}", f"p{n}") for n in range(99)], [(f"t{n}", f"p{n}") for n in range(99)]
    sides = folder / "source.bin", folder / "target.bin"
    opened = crossgloss.Translator.fit(*sides, stored=folder / "mapping", pivots=[pivot])
    found = [entry.candidates[0] for entry in opened.translate(["s299", "s298"])]
    assert [each.target for each in found] == ["t299", "t298"]
    assert min(each.confidence for each in found) > 0.9


def test_vectors_with_hashed_subwords_give_what_gensim_gave():
    vectors = crossgloss.Vectors.load(HERE / "vectors-2")
    assert vectors["kutya"] == pytest.approx([0.0310867, 0.1124726, 0.0456160], abs=1e-6)
    assert vectors["kutyák"] == pytest.approx([0.0571019, 0.0741259, 0.0551155], abs=1e-6)
