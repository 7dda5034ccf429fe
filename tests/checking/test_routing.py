"""Which model runs, and what a second run reads again."""

from dataclasses import replace

import pytest

import crossgloss
from crossgloss import Calibration, Checker, InputError
from crossgloss.checking.options import CHECKING_MODEL
from crossgloss.checking.scorer import shipped_fingerprint
from crossgloss.files.cache import cache_root
from crossgloss.nli.options import MULTILINGUAL_MODEL

LABELS = ["entailment", "neutral", "contradiction"]
ENGLISH = "The old ferry is red and sails to the island every morning."
GERMAN = "Die alte Fähre ist rot und fährt jeden Morgen zur Insel."
HUNGARIAN = "A régi komp piros, és minden reggel elindul a szigetre."


@pytest.fixture
def loaded(model, monkeypatch, tmp_path):
    """Stand the stub in for any hub model, and list the names that were loaded."""
    names = []

    def load(name, *_):
        names.append(name)
        classifier = crossgloss.load_classifier(model, labels=LABELS)
        weights = shipped_fingerprint(name) if "MoritzLaurer" in name else "other"
        classifier.traits = replace(classifier.traits, name=name, costly=True, fingerprint=weights)
        return classifier

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("crossgloss.checking.routing.load_for_reading", load)
    general = crossgloss.checking.scorer.scorer_for("")
    monkeypatch.setattr("crossgloss.checking.reading.scorer_for", lambda _: general)
    return names


@pytest.mark.parametrize(
    ("text", "evidence", "language", "name"),
    [
        (ENGLISH, ENGLISH, "en", CHECKING_MODEL),
        ("Will won.", ENGLISH, "en", CHECKING_MODEL),
        (GERMAN, GERMAN, "de", MULTILINGUAL_MODEL),
        ("Ja.", GERMAN, "de", MULTILINGUAL_MODEL),
        (HUNGARIAN, ENGLISH, "hu", MULTILINGUAL_MODEL),
        (ENGLISH, [ENGLISH * 3, GERMAN], "en", MULTILINGUAL_MODEL),
    ],
)
def test_the_languages_choose_the_one_model_that_is_loaded(loaded, text, evidence, language, name):
    checked = crossgloss.check(text, evidence, encoder="none").to_dict()
    assert (checked["language"], checked["model"], loaded) == (language, name, [name])


@pytest.mark.parametrize("name", [CHECKING_MODEL, MULTILINGUAL_MODEL])
def test_a_model_that_is_named_or_calibrated_is_the_only_one(loaded, name):
    fitted = Calibration(model=name, weights=shipped_fingerprint(name), rows=100)
    for options in ({"model": name}, {"calibration": fitted}):
        checker = Checker(encoder="none", **options)
        assert {checker.check(text, ENGLISH).model for text in (ENGLISH, GERMAN)} == {name}
    assert set(loaded) == {name}


def test_rows_in_several_languages_calibrate_the_commonest_model(loaded):
    texts = [(GERMAN, "supported"), (HUNGARIAN, "unsupported")] * 5 + [(ENGLISH, "supported")]
    rows = [
        {"text": text, "evidence": [GERMAN if text != ENGLISH else text], "label": label}
        for text, label in texts
    ]
    fitted = crossgloss.calibrate_claims(rows, encoder="none")
    assert (fitted.model, fitted.rows) == (MULTILINGUAL_MODEL, 11)


def test_a_model_that_cannot_be_loaded_stops_the_rows(monkeypatch, tmp_path):
    def fail(name, *_):
        raise InputError("not cached.", name)

    monkeypatch.setattr("crossgloss.checking.routing.load_for_reading", fail)
    with pytest.raises(InputError, match=r"mDeBERTa.*not cached"):
        crossgloss.check_file([{"text": GERMAN, "evidence": GERMAN}], tmp_path / "out.jsonl")


@pytest.mark.usefixtures("loaded")
def test_a_rerun_reads_only_what_changed_and_stores_no_text(model):
    def check(text):
        model.premises.clear()
        return crossgloss.check(text, ENGLISH, encoder="none").to_dict(), len(model.premises)

    first, passes = check("The ferry is red. The ferry is blue.")
    assert (passes, check("The ferry is red. The ferry is blue.")) == (2, (first, 0))
    assert check("The ferry is red. The ferry is old.")[1] == 1
    assert not any(b"ferry" in file.read_bytes() for file in cache_root().rglob("*.*"))


@pytest.mark.usefixtures("loaded")
def test_an_index_without_a_cache_leaves_nothing_on_disk():
    checker = Checker(encoder="none")
    assert checker.check(ENGLISH, checker.index(ENGLISH, cache=False)).is_supported
    assert not list(cache_root().rglob("*.*"))
