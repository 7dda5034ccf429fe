"""Without a model of the user's, the language of each pair chooses one."""

import pytest

import crossgloss
from crossgloss.core.errors import ModelUnavailableError
from crossgloss.nli.options import DEFAULT_MODEL, MULTILINGUAL_MODEL

ENGLISH = "The dog is asleep.", "The dog is running."
GERMAN = "Der Hund schläft im Garten.", "Der Hund rennt."


@pytest.fixture
def models(monkeypatch):
    """The English model entails everything, and the other nothing."""
    rows = {DEFAULT_MODEL: [0.9, 0.1], MULTILINGUAL_MODEL: [0.1, 0.9]}

    def load(name, *_):
        if name not in rows:
            raise crossgloss.InputError("cannot be fetched.")
        row = rows[name]
        return crossgloss.load_classifier(
            lambda premises, _: [row] * len(premises), labels=["entailment", "contradiction"]
        )

    monkeypatch.setattr("crossgloss.nli.loading._load_from_hub", load)
    return rows


def test_each_pair_gets_the_model_of_its_language_in_order(models):
    pairs = [ENGLISH, GERMAN, ENGLISH]
    rows = [{"premise": premise, "hypothesis": hypothesis} for premise, hypothesis in pairs]
    for found in (crossgloss.Explainer().explain_many(pairs), [*crossgloss.explain_rows(rows)]):
        assert [each.label for each in found] == ["entailment", "contradiction", "entailment"]
        assert [MULTILINGUAL_MODEL in "".join(each.notes) for each in found] == [False, True, False]


def test_a_model_that_is_named_is_the_only_one(models):
    assert crossgloss.explain(*GERMAN, model=DEFAULT_MODEL).label == "entailment"


def test_a_model_that_cannot_be_had_stops_the_run_and_fails_no_row(models):
    del models[MULTILINGUAL_MODEL]
    with pytest.raises(ModelUnavailableError):
        list(crossgloss.explain_rows([dict(zip(("premise", "hypothesis"), GERMAN, strict=True))]))


@pytest.mark.defaults
def test_the_real_model_reads_german():
    found = crossgloss.explain("Der Hund schläft im Garten.", "Ein Tier ruht sich draußen aus.")
    assert (found.label, bool(found.hypothesis.selected)) == ("entailment", True)
