import json
import logging

import numpy as np
import pytest

from crossgloss import InputError
from crossgloss.nli.data.cases import Case
from crossgloss.nli.data.labelled import LabelledPair, LabelledReader
from crossgloss.nli.highlights.explanation import Passage
from crossgloss.nli.labels import same_verdict
from crossgloss.nli.pairs import Pair
from crossgloss.nli.windows import Focus

HEADER = (
    "gold_label,Sentence1,Sentence2,Sentence1_marked_1,Sentence2_marked_1,"
    "Sentence1_Highlighted_1,Sentence2_Highlighted_1\n"
)


def marked(example, side):
    words = np.array(example.pair.texts[side].split())
    return words[example.highlights[side]].tolist()


def test_esnli_stars_win_and_disagreements_are_counted(write, caplog):
    caplog.set_level(logging.INFO, "crossgloss")
    rows = [
        "neutral,A dog runs.,n/a,A dog runs.,n/a,{},{}",
        'neutral,A  cat naps.,x,A  *cat* *naps.*,x,"2,3",{}',
        "neutral,A 5* hotel,x,A 5* *hotel*,x,1,{}",
        "neutral,A dog runs.,,A dog runs.,,{},{}",
        "neutral,A big dog runs,x,A *dog* runs,x,2,{}",
    ]
    examples, skipped = LabelledReader().read(write(HEADER + "\n".join(rows)))
    assert [marked(e, 0) for e in examples] == [[], ["cat", "naps."], ["hotel"], ["dog"]]
    assert (examples[0].pair.hypothesis, skipped) == ("n/a", 1)
    assert "stars and indices disagree: 1." in caplog.text


def test_labels_are_matched_by_name_and_dashes_are_counted(write):
    path = write("premise,hypothesis,label\na,b, Contradictory\na,b,-\na,b,ENTAILMENT\na,b,\n")
    examples, skipped = LabelledReader().read(path)
    assert ([example.label for example in examples], skipped) == (
        ["contradiction", "entailment"],
        2,
    )


def test_numbered_labels_are_refused_until_named(write):
    path = write("premise,hypothesis,label\na,b,-1\na,b,1\n")
    with pytest.raises(InputError, match=r"line 3.*`gold_labels"):
        LabelledReader().read(path)
    (example,), _ = LabelledReader(gold_labels=["entailment", "neutral"]).read(path)
    assert example.label == "neutral"


@pytest.mark.parametrize("cell", [[[0], [2]], [0, 2], "[[0], [2]]", "0, 2"])
def test_highlights_are_the_union_however_they_are_written(write, cell):
    row = {"premise": "a b c", "hypothesis": "d", "label": "neutral", "premise_highlights": cell}
    (example,), _ = LabelledReader().read(write(json.dumps(row)))
    assert (marked(example, 0), marked(example, 1)) == (["a", "c"], [])


@pytest.mark.parametrize("cell", [[[3]], [-1], [True], "first", {"a": 1}])
def test_a_row_with_impossible_highlights_is_reported(write, caplog, cell):
    good = {"premise": "a b c", "hypothesis": "d", "label": "neutral"}
    lines = json.dumps(good), json.dumps(good | {"premise_highlights": cell})
    assert LabelledReader().read(write("\n".join(lines)))[1] == 1
    assert "line 2: premise_highlights holds" in caplog.text


def test_tokens_of_a_window_are_traced_to_the_whole_premises_words():
    example = LabelledPair("1", Pair("One two. Three, four.", "x"), "neutral")
    case = Case(example, Focus(Pair("Three, four.", "x"), Passage(9, 21), 2))
    assert case.on_words(0, np.array([0.1, 0.5, 0.3, np.nan])).tolist() == [0, 0, 0.5, 0.3]


def test_two_way_and_three_way_labels_can_be_compared():
    assert same_verdict("neutral", "not_entailment")
    assert same_verdict("not_entailment", "contradiction")
    assert not same_verdict("entailment", "not_entailment")
    assert not same_verdict("neutral", "contradiction")


@pytest.mark.shared
def test_esnli_csv_gives_the_same_gold_as_its_json_copy(shared_data):
    from_csv, _ = LabelledReader().read(shared_data / "nli/samples/esnli_test.rebuilt.csv")
    from_json, _ = LabelledReader().read(shared_data / "nli/esnli-test-3annotators.jsonl.gz")
    expected = {example.id: example for example in from_json}
    both = [example for example in from_csv if example.id in expected]
    assert len(both) > 90
    for example in both:
        assert [marked(example, s) for s in (0, 1)] == [
            marked(expected[example.id], s) for s in (0, 1)
        ]
