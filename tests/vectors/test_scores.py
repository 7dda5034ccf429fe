import numpy as np
import pytest
from gensim.models import KeyedVectors

from crossgloss import InputError, Vectors, compare_analogies, score_analogies, score_similarity

SQUARE = Vectors(["a", "b", "c", "d", "e"], [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1], [1, 1, 0]])


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    """Bases and derived words a noisy offset apart, some with a twin in capitals."""
    generator = np.random.default_rng(0)
    bases = generator.normal(size=(700, 12))
    derived = bases + generator.normal(size=12) + generator.normal(size=(700, 12)) * 0.4
    twins = derived[:30] + generator.normal(size=(30, 12)) * 0.2
    words = [f"{kind}{number}" for number in range(700) for kind in "bd"]
    words += [f"D{number}" for number in range(30)]
    matrix = np.vstack([np.stack([bases, derived], axis=1).reshape(-1, 12), twins])
    path = tmp_path_factory.mktemp("scores") / "questions.txt"
    with path.open("w") as file:
        for name, highest in (("family", 60), ("gram-derived", 750)):
            file.write(f": {name}\n")
            for _ in range(200):
                first, second = generator.choice(highest, 2, replace=False)
                file.write(f"B{first} d{first} b{second} d{second}\n")
    theirs = KeyedVectors(12)
    theirs.add_vectors(words, matrix)
    return Vectors(words, matrix), theirs, path


@pytest.mark.lanes
@pytest.mark.parametrize("cap", [1430, 900])
def test_counts_equal_gensims(noisy, cap):
    ours, theirs, path = noisy
    result = score_analogies(ours, path, max_words=cap)
    scores = [result.semantic, result.morphological, result.total]
    _, sections = theirs.evaluate_word_analogies(path, restrict_vocab=cap)
    expected = [
        (len(each["correct"]), len(each["correct"] + each["incorrect"])) for each in sections
    ]
    assert [(score.correct, score.answerable) for score in scores] == expected
    assert 0 < result.total.correct < result.total.answerable < result.total.questions == 400
    assert len(result.mistakes) == result.total.answerable - result.total.correct


@pytest.mark.lanes
def test_3cosmul_gives_gensims_answers(noisy):
    ours, theirs, path = noisy
    plain = theirs.vectors_for_all(ours.words[:1400])
    result = score_analogies(ours, path, method="3cosmul", max_words=1400)
    assert result.mistakes
    for mistake in result.mistakes:
        a, b, c, _ = map(str.lower, mistake.question)
        assert plain.most_similar_cosmul([b, c], [a], topn=1)[0][0] == mistake.answer
    assert result.mistakes != score_analogies(ours, path, max_words=1400).mistakes


def test_unanswerable_questions_are_counted_and_get_no_score(write, cli, tmp_path):
    SQUARE.save(tmp_path / "v")
    questions = write(": one\na b c d\n: two\na b c zzz\nthree words only\n")
    outcome = cli("vectors", "analogies", tmp_path / "v", questions, "--json")
    assert outcome.json["total"] == {"correct": 1, "answerable": 1, "questions": 2, "accuracy": 1}
    assert outcome.json["sections"]["two"]["accuracy"] is None
    assert "skipped line 5: expected four words" in outcome.stderr
    table = cli("vectors", "analogies", tmp_path / "v", questions).stdout
    rows = [line.split() for line in table.splitlines()]
    assert ["two", "1", "0", "-"] in rows
    assert ["total", "2", "1", "100.0%", "(1)"] in rows


def test_no_answerable_question_is_no_crash(write):
    assert score_analogies(SQUARE, write("w x y z\n")).total.accuracy is None


def test_models_are_compared_on_the_questions_that_all_can_answer(write):
    questions = write("a b c d\na b c e\n")
    full, capped = compare_analogies([SQUARE, SQUARE.head(4)], questions)
    assert full.total == capped.total
    assert full.total.answerable == 1
    assert [each.answer for each in score_analogies(SQUARE, questions).mistakes] == ["d"]


def test_similarity_equals_gensims(noisy, write):
    ours, theirs, _ = noisy
    ratings = np.random.default_rng(0).integers(10, size=80)
    lines = [f"b{number}\tb{number * 10}x\t{rating}" for number, rating in enumerate(ratings)]
    lines[1:60] = [line.replace("x", "") for line in lines[1:60]]
    path = write("\n".join(["# Word 1\tWord 2\tHuman (mean)", *lines]))
    _, spearman, unknown_percent = theirs.evaluate_word_pairs(path)
    score = score_similarity(ours, path)
    assert score.spearman == pytest.approx(spearman[0])
    assert score.coverage == pytest.approx(1 - unknown_percent / 100)


def test_a_damaged_rating_is_reported_and_not_taken_from_the_next_column(write, caplog):
    path = write("word1,word2,rating,SD\na,d,n/a,1\na,b,7,1\na,c,1,2\nb,c,2,1\nTotal,,10,5\n")
    assert score_similarity(SQUARE, path).pairs == 3
    assert "skipped lines 2, 6: expected two words and a rating" in caplog.text


def test_ratings_are_found_past_a_header_and_other_columns(write):
    path = write("word1;word2;POS;rating\na;b;N;7,5\na;c;N;0,5\n")
    assert score_similarity(SQUARE, path).spearman == pytest.approx(1)
    assert score_similarity(SQUARE, write("a b 1\n")).spearman is None
    with pytest.raises(InputError, match="found no pair"):
        score_similarity(SQUARE, write("a b\n"))


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1,a,b,7\n2,a,c,1", None),
        (",,a,b,7\n,,a,c,1", None),
        ("My ratings\npair,Word 1,Word 2,SD,Score\np1,a,b,1,7\np2,a,c,2,1\np3,a,d,2,1", None),
        ("sd,judged,left,right\n1,7,a,b\n2,1,a,c", {"rating": "Judged"}),
        ("kind,x,y,z\nN,a,b,7\nN,a,c,1", {"word1": "x", "word2": "y"}),
        ("\ufeffa,b,7\n\ufeffa,c,1", None),
    ],
)
def test_ratings_in_other_layouts_give_the_same_score(write, text, columns):
    score = score_similarity(SQUARE, write(text), columns=columns)
    assert (score.spearman, score.coverage) == (pytest.approx(1), 1)


def test_a_misspelt_heading_of_ratings_is_refused(cli, write):
    vectors, ratings = write("a 1 0\nb 0 1", "vectors.txt"), write("x,y,z\na,b,1")
    outcome = cli("vectors", "similarity", vectors, ratings, "--column", "rating=w")
    assert (outcome.status, "no column of numbers named w" in outcome.stderr) == (2, True)
