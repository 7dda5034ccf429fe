import json

import pytest

from crossgloss import evaluate_classifier


def test_scores_on_a_model_whose_reasons_are_known(moods, write):
    row = {
        "premise": "Four tall kids sit outside smiling.",
        "hypothesis": "Some frowning kids wait there quietly.",
        "label": "contradiction",
        "premise_highlights": [[5], [2]],
        "hypothesis_highlights": [[1]],
    }
    path = write("\n".join([json.dumps(row)] * 40))
    scores = evaluate_classifier(path, **moods.options()).methods["occlusion"]
    # `smiling.` counts as selected through `smiling`, whatever becomes of the full stop.
    assert (scores.highlights.premise.precision, scores.highlights.premise.recall) == (1, 0.5)
    assert scores.highlights.hypothesis.f1 == 1
    removed, alone = scores.faithfulness.comprehensiveness, scores.faithfulness.sufficiency
    assert (removed.selected, alone.selected) == pytest.approx((0.8, 0))
    # One random content word a side hits a deciding one with chance 1 - 5/6 * 4/5.
    assert removed.random == pytest.approx(0.8 / 3, abs=0.15)
    assert removed.interval[0] > 0 > alone.interval[1]
