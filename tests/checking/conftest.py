import json

import pytest

from crossgloss.checking.checker import Checker
from crossgloss.nli.loading import load_classifier
from crossgloss.text.words import fold, split_words

LABELS = ["entailment", "neutral", "contradiction"]
COLOURS = {"red", "green", "blue"}
FERRY = ["The ferry is red.", "Gulls follow boats."]


class RashModel:
    """Entails a claim whose words are all there. Like real models, it is rash about the rest.

    Another colour is a contradiction, and so is any claim of which most words are missing.
    """

    def __init__(self):
        self.premises = []

    def __call__(self, premises, hypotheses):
        self.premises += premises
        return [self.judge(*pair) for pair in zip(premises, hypotheses, strict=True)]

    @staticmethod
    def judge(*pair):
        known, claimed = (set(split_words(fold(text))) for text in pair)
        missing = claimed - known
        if not missing:
            return [0.96, 0.02, 0.02]
        if (missing & COLOURS and known & COLOURS) or 2 * len(missing) > len(claimed):
            return [0.02, 0.02, 0.96]
        return [0.02, 0.96, 0.02]


@pytest.fixture
def model():
    return RashModel()


@pytest.fixture
def checker(model):
    return Checker(model, labels=LABELS)


@pytest.fixture
def check_command(cli, model, monkeypatch):
    """Run `crossgloss check` with the stub in place of a hub model."""
    classifier = load_classifier(model, labels=LABELS)
    monkeypatch.setattr("crossgloss.checking.routing.load_for_reading", lambda *_: classifier)
    return lambda *arguments: cli("check", "--model=stub/model", *arguments)


@pytest.fixture
def run_rows(check_command, write, tmp_path):
    """Check rows, or texts with FERRY as their evidence, into the file `name`."""

    def run(name, rows, *flags):
        rows = [row if isinstance(row, dict) else {"text": row} for row in rows]
        lines = write("\n".join(json.dumps({"evidence": FERRY} | row) for row in rows), "rows")
        outcome = check_command("--input", lines, "-o", tmp_path / name, *flags)
        outcome.path = tmp_path / name
        if outcome.path.exists():
            outcome.lines = list(map(json.loads, outcome.path.read_text("utf-8").splitlines()))
        return outcome

    return run
