"""From a model's opinions on a few passages to one verdict.

NLI models call most unrelated text a contradiction, and with confidence. So a contradiction counts
only from a passage that is about the claim, as told by its share of the claim's terms.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from crossgloss.checking.claims import CONTRADICTED, NOT_FOUND, SUPPORTED, Quote
from crossgloss.checking.passages import Lead
from crossgloss.nli.classifier import Classifier
from crossgloss.nli.labels import CONTRADICTION, ENTAILMENT

# Chosen on benchmarks/claims/dev.jsonl and SNLI's dev pairs. The best sentence may contradict
# with these shares; a model is less rash on a window than on a lone sentence.
_SENTENCE_SHARE = 0.4
_WINDOW_SHARE = 0.1
# Any other passage must be sure, and hold more of the claim to overturn it than to dispute it.
_OTHER_SHARE = 2 / 3
_DISPUTE_SHARE = 0.5
_SURE = 0.9
_LIKELY = 0.8
_WINDOWS = 2


@dataclass(frozen=True)
class Ruling:
    """A verdict, with its deciding passage and any passage that disputes it."""

    verdict: str
    passage: Quote | None = None
    dispute: Quote | None = None


@dataclass(frozen=True)
class _Reading:
    passage: Quote
    may_support: bool
    may_contradict: bool
    share: float


def decide(classifier: Classifier, claim: str, leads: Sequence[Lead]) -> Ruling:
    """Have the model read the leads, and apply the rule that docs/checking.md states."""
    readings = _readings(leads)
    if not readings:
        return Ruling(NOT_FOUND)
    premises = list(dict.fromkeys(reading.passage.text for reading in readings))
    rows = classifier.probabilities(premises, [claim] * len(premises)).tolist()
    opinions = {
        premise: dict(zip(classifier.labels, row, strict=True))
        for premise, row in zip(premises, rows, strict=True)
    }

    def chance(reading: _Reading, label: str) -> float:
        return float(opinions[reading.passage.text].get(label, 0))

    def narrowed(deciding: _Reading, label: str) -> Quote:
        """Cite a lone sentence of a window if it says as much."""
        inside = (r for r in readings if deciding.passage.holds(r.passage) and r.share)
        return next((r for r in inside if chance(r, label) > _LIKELY), deciding).passage

    sure = [reading for reading in readings if chance(reading, CONTRADICTION) >= _SURE]
    if supporting := [r for r in readings if r.may_support and chance(r, ENTAILMENT) > _LIKELY]:
        support = supporting[0].passage
        others = (r for r in sure if r.share >= _DISPUTE_SHARE and not r.passage.overlaps(support))
        return Ruling(SUPPORTED, support, next((reading.passage for reading in others), None))
    against = [r for r in readings if r.may_contradict and chance(r, CONTRADICTION) > _LIKELY]
    against += [reading for reading in sure if reading.share >= _OTHER_SHARE]
    if against:
        return Ruling(CONTRADICTED, narrowed(against[0], CONTRADICTION))
    return Ruling(NOT_FOUND)


def _readings(leads: Sequence[Lead]) -> list[_Reading]:
    """List lone sentences before windows, so that the shorter passage is cited."""
    sentences, windows = [], []
    for rank, lead in enumerate(leads):
        best = rank == 0
        about = best and lead.sentence_share >= _SENTENCE_SHARE
        sentences.append(_Reading(lead.sentence, True, about, lead.sentence_share))
        # Idle neighbours tempt a model to piece a claim together from unrelated sentences.
        about = best and lead.window_share >= _WINDOW_SHARE
        if about or (lead.needs_context and rank < _WINDOWS):
            windows.append(_Reading(lead.window, lead.needs_context, about, lead.window_share))
    return sentences + windows
