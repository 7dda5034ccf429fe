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


def test_common_words_are_those_that_people_mark_most(moods, write):
    rows = [
        {
            "premise": f"The noun{number % 10 if number < 20 else number} smiling",
            "hypothesis": "The frowning",
            "label": "contradiction",
            "premise_highlights": [[0, 1]],
            "hypothesis_highlights": [[]],
        }
        for number in range(25)
    ]
    found = evaluate_classifier(write("\n".join(map(json.dumps, rows))), **moods.options())
    assert found.methods["occlusion"].highlights.common_words == {"selected": 0, "gold": 20 / 25}
