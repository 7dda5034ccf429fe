"""Queries give what gensim's give."""

import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors

from crossgloss import InputError, Vectors, plot_vectors, score_analogies
from crossgloss.vectors.questions.files import read_questions

WORDS = [f"w{number}" for number in range(300)]
MATRIX = np.random.default_rng(0).normal(size=(300, 12)).astype(np.float32)
OURS = Vectors(WORDS, MATRIX)
THEIRS = KeyedVectors(12)
THEIRS.add_vectors(WORDS, MATRIX)


def assert_same(ours, theirs):
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert [each[1] for each in ours] == pytest.approx([each[1] for each in theirs], abs=1e-5)


@pytest.mark.parametrize(
    ("positive", "negative"),
    [("w1", []), (["w1", "w2"], ["w3"]), ([], "w3"), ([MATRIX[5], "w2"], []), (MATRIX[7], [])],
)
def test_sums_of_words_and_vectors(positive, negative):
    ours = OURS.nearest(positive=positive, negative=negative, top=7)
    assert_same(ours, THEIRS.most_similar(positive, negative, topn=7))


def test_many_queries_similarity_and_the_odd_one():
    for query, found in zip(WORDS, OURS.nearest_many(WORDS, top=4), strict=True):
        assert_same(found, THEIRS.most_similar(query, topn=4))
    assert_same(OURS.nearest_many(MATRIX[:2])[1], THEIRS.similar_by_vector(MATRIX[1]))
    assert_same(OURS.nearest(MATRIX[1].tolist()), THEIRS.similar_by_vector(MATRIX[1]))
    assert OURS.similarity("w1", "w2") == pytest.approx(THEIRS.similarity("w1", "w2"), abs=1e-6)
    sets = WORDS[:3], WORDS[3:5]
    assert OURS.similarity(*sets) == pytest.approx(THEIRS.n_similarity(*sets), abs=1e-6)
    for start in range(20):
        assert OURS.odd_one_out(WORDS[start:][:5]) == THEIRS.doesnt_match(WORDS[start:][:5])


def test_an_unknown_word_is_a_key_error_too():
    with pytest.raises(KeyError) as caught:
        OURS.nearest(positive=["w1", "moon"])
    assert isinstance(caught.value, InputError)
    assert str(pickle.loads(pickle.dumps(caught.value))).startswith("'moon' is not among")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({}, "empty"),
        ({"positive": "w1", "negative": "w1"}, "adds up to zero"),
        ({"word": [1.0, 2.0]}, "12 finite numbers"),
        ({"word": [np.nan] * 12}, "12 finite numbers"),
    ],
)
def test_a_query_with_no_direction_is_refused(query, message):
    with pytest.raises(InputError, match=message):
        OURS.nearest(**query)


def test_a_row_of_zeros_is_nobodys_neighbour():
    vectors = Vectors(["a", "zero", "b"], [[1, 0], [0, 0], [-1, 0]])
    assert [list(map(tuple, each)) for each in vectors.nearest_many(["a"])] == [[("b", -1)]]
    assert list(map(tuple, vectors.nearest("a"))) == [("b", -1)]


def test_spellings_that_look_alike_find_one_word():
    vectors = Vectors(["istanbul", "don't", "office", "e-mail", "new_york"], np.eye(5))
    asked = ["İstanbul", "don\u2019t", "o\ufb03\u00adce", "e\u2011mail", "New York"]
    assert list(map(vectors.row, asked)) == [0, 1, 2, 3, 4]


def test_gensims_vectors_stand_in_for_ours():
    questions = [("w1", "w2", "w3", OURS.nearest(positive=["w2", "w3"], negative="w1")[0].word)]
    assert score_analogies(THEIRS, questions).total.correct == 1
    assert np.shares_memory(Vectors.from_gensim(THEIRS).matrix, THEIRS.vectors)
    with pytest.raises(InputError, match="found dict in place of vectors"):
        score_analogies({}, questions)


def test_queries_at_the_shell(cli, tmp_path):
    OURS.save(path := tmp_path / "v")
    flags = ["--positive", "w2", "--negative", "w3", "--json"]
    found = cli("vectors", "nearest", path, "w1", *flags).json["w1 + w2 - w3"]
    assert_same([tuple(each.values()) for each in found], THEIRS.most_similar(["w1", "w2"], "w3"))
    numbers = ",".join(map(str, MATRIX[9]))
    found = cli("vectors", "nearest", path, f"--vector={numbers}", "--json").json["vector"]
    assert found[0]["word"] == "w9"
    assert (
        cli("vectors", "cosine", path, "w1", "w2").stdout
        == f"{THEIRS.similarity('w1', 'w2'):.3f}\n"
    )
    odd = cli("vectors", "odd-one-out", path, *WORDS[:4], "--json").json["word"]
    assert odd == THEIRS.doesnt_match(WORDS[:4])
    assert cli("vectors", "nearest", path).status == 2


def test_a_plot_shows_the_neighbours_in_both_languages(cli, tmp_path):
    other = Vectors([f"$<x{row}>$" for row in range(300)], MATRIX, space=OURS.space)
    axes = plot_vectors(OURS, ["w1"], aligned=other, top=2).axes[0]
    places = {label.get_text(): label.xy for label in axes.texts}
    assert set(places) >= {"w1", "$<x1>$", *(word for word, _ in OURS.nearest("w1", top=2))}
    np.testing.assert_allclose(places["w1"], places["$<x1>$"], atol=1e-5)
    other.save(tmp_path / "v")
    assert cli("vectors", "plot", tmp_path / "v", "$<x1>$", "-o", tmp_path / "p.svg").status == 0
    assert "$&lt;x1&gt;$" in (tmp_path / "p.svg").read_text("utf-8")
    assert cli("vectors", "plot", tmp_path / "v", "$<x1>$", "-o", tmp_path / "p.doc").status == 2


@pytest.mark.parametrize(
    "text",
    [
        "# my own questions\n: family\nman woman king queen # easy\n",
        ": family,,,\nword1,word2,word3,word4\nman,woman,king,queen\n",
        "a;b;c;d;category\nman;woman;king;queen;family\n",
        ": family\nman\twoman king\tqueen\n",
    ],
)
def test_questions_may_be_a_table_or_have_comments(write, tmp_path, text, caplog):
    import openpyxl

    book = openpyxl.Workbook()
    for row in ([": family"], ["man", "woman", "king", "queen"]):
        book.active.append(row)
    book.save(tmp_path / "q.xlsx")
    for path in (write(text), tmp_path / "q.xlsx"):
        assert read_questions(path) == {"family": [("man", "woman", "king", "queen")]}
    assert not caplog.text
