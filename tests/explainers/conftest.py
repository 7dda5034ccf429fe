from functools import partial

import pytest

from crossgloss import Explainer

LABELS = ["entailment", "neutral", "contradiction"]


class Spy:
    """A model function made from `rule(premise, hypothesis) -> P(contradiction)`."""

    def __init__(self, rule):
        self.rule = rule
        self.seen = []

    def __call__(self, premises, hypotheses):
        assert 0 < len(premises) <= 64
        self.seen += zip(premises, hypotheses, strict=True)
        shares = map(self.rule, premises, hypotheses)
        return [[0.6 * (1 - share), 0.4 * (1 - share), share] for share in shares]

    def options(self):
        return {"model": self, "labels": LABELS}

    @property
    def explainer(self):
        return partial(Explainer, **self.options())


@pytest.fixture
def spy():
    return Spy


@pytest.fixture
def moods():
    """Sees a contradiction only between `smiling` and `frowning`."""
    return Spy(lambda p, h: 0.9 if "smiling" in p and "frowning" in h else 0.1)
