"""The tagger: which words a person would mark, as learnt from people's highlights."""

from collections.abc import Sequence
from typing import cast

from crossgloss.explainers.method import Method, Settings
from crossgloss.nli.classifier import Classifier, HasTagger
from crossgloss.nli.highlights.explanation import Attribution
from crossgloss.nli.highlights.selection import TAGGER_SELECTION
from crossgloss.nli.pairs import Pair


def _attribute(classifier: Classifier, pairs: Sequence[Pair], _: Settings) -> list[Attribution]:
    return cast(HasTagger, classifier).tags(pairs)


TAGGER = Method(
    "tagger",
    _attribute,
    TAGGER_SELECTION,
    batched=True,
    works_with=lambda classifier: isinstance(classifier, HasTagger) and classifier.has_tagger,
    needs="the default model, or one from `nli train --tagger`",
    summary="The words that people would mark",
    full_score=1.0,
)
