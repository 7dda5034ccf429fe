import gzip
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from crossgloss import InputError, Vectors
from crossgloss.text.words import Splitting
from crossgloss.vectors.formats import word2vec_binary, word2vec_text

ONE, TWO = np.float32(1).tobytes(), np.float32(2).tobytes()


def as_dict(vectors):
    return dict(zip(vectors.words, vectors.matrix.tolist(), strict=True))


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.mark.parametrize(
    "content",
    [
        b"a 1 0\nb -0.5 2e1\n",
        b"2 2\na 1 0 \nb -.5 20 \n",
        b"2 2\r\n\r\na +1 0.\r\nb -5E-1 20",
        b"a\t1\t0\n\nb  -0.50000000000000000000001  20\n\n",
        b"2 2\ra 1 0\rb -0.5 20\r",
        gzip.compress(b"a 1 0\nb -0.5 20\n"),
        "2 2\na 1 0\nb -0.5 20\n".encode("utf-16"),
        "2 2\na 1 0\nb -0.5 20\n".encode("utf-8-sig"),
    ],
)
def test_text_is_told_by_content_however_it_is_laid_out(write, content):
    assert as_dict(Vectors.load(write(content, "v.bin"))) == {"a": [1, 0], "b": [-0.5, 20]}


def test_only_plain_spaces_separate(write):
    path = write(b"the 1 0\n.\xc2\xa0.\xc2\xa0. 0 1\nx\xe2\x80\x89y 1 1\n")
    assert Vectors.load(path).words == ("the", ".\xa0.\xa0.", "x\u2009y")


def test_words_with_spaces_are_kept_and_counted(write, tmp_path, caplog):
    vectors = Vectors.load(write(b"3 2\nnew york 1 0\nroute 66 0 1\n1984 1 1\n"))
    assert as_dict(vectors) == {"new york": [1, 0], "route 66": [0, 1], "1984": [1, 1]}
    assert "a number too many: 2, the first in row 1" in caplog.text
    with pytest.raises(InputError, match="cannot hold the word 'new york'"):
        vectors.save(tmp_path / "out.bin")


def test_a_word_cut_inside_a_character_stays_apart(write, caplog):
    path = write(b"3 1\nh\xc3\xa1z " + ONE + b"\nid\xc5 " + TWO + b"\nid " + ONE)
    assert as_dict(Vectors.load(path)) == {"ház": [1], "id\\xc5": [2], "id": [1]}
    assert len(caplog.records) == 1
    assert "row 2" in caplog.text


def test_a_named_encoding_is_used(write):
    assert Vectors.load(write(b"t\xfbz 1 0\n"), encoding="iso-8859-2").words == ("tűz",)


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_binary_rows_need_no_line_end(write, end):
    vectors = Vectors.load(write(b"2 1\ncat \x0a\x20\x80\x3f" + end + b"bout " + TWO + end))
    assert vectors.words == ("cat", "bout")
    assert vectors.matrix.tobytes() == b"\x0a\x20\x80\x3f" + TWO


def test_a_wrong_header_loses_no_row_in_silence(write, caplog):
    short = write(b"3 2\na 1 0\nb 0 1\n")
    with pytest.raises(InputError, match=r"promises 3 rows, and 2 were found.*`max_words=2`"):
        Vectors.load(short)
    assert Vectors.load(short, max_words=2).words == ("a", "b")
    assert Vectors.load(write(b"1 2\na 1 0\n<unk> 0 1\n")).words == ("a", "<unk>")
    assert "all are kept" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText model is damaged"),
        (b"\x80\x04N.", "a pickle"),
        (b"", "holds no vectors"),
        (b"2 2\na 1 0\n\nb 1\n", "line 4: expected a word and 2 numbers"),
        (b"2 2\na 1,5 0\nb 1 0\n", "line 2: .* but '1,5' is not a number"),
        (b"kutya dog\n", "'dog' is not a number. Is this a file of vectors"),
        (b"a 1 0\nb nan 1\n", r"row 2 \('b'\) holds NaN"),
        (b"a 1 0\nb 1e99 1\n", "NaN or infinity"),
        (b"2 1\na " + ONE + b"b \0\0", "ends inside row 2"),
        (b"999999999999999 2\na 1 0\n", "promises 999,999,999,999,999 rows"),
        (b"1 999999999\na 1 0\n", "rows of 999,999,999 numbers"),
        (b"a 1 0\n" + b"x" * 5_000_000, "is this a file of vectors"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(write, content, message):
    with pytest.raises(InputError, match=message):
        Vectors.load(write(content))


def test_zero_vectors_and_repeats_are_reported(write, caplog):
    vectors = Vectors.load(write(b"4 2\na 1 0\nz 0 0\na 0 1\nb 1 1\n"))
    assert as_dict(vectors) == {"a": [1, 0], "z": [0, 0], "b": [1, 1]}
    assert "no direction: 1" in caplog.text
    assert "first row is kept: 1" in caplog.text
    assert [(each.word, round(each.cosine, 3)) for each in vectors.nearest("a")] == [("b", 0.707)]
    with pytest.raises(InputError, match="no direction"):
        vectors.nearest("z")


FINITE = st.floats(width=32, allow_nan=False, allow_infinity=False)
PLAIN_WORDS = st.text(st.characters(exclude_characters=" \t\n\v\f\r", codec="utf-8"), min_size=1)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.vec.gz", "folder"])
@given(data=st.data())
def test_any_words_and_numbers_come_back_exactly(scratch, name, data):
    any_word = st.text() if name == "folder" else PLAIN_WORDS
    words = data.draw(st.lists(any_word, min_size=1, max_size=4, unique=True))
    matrix = data.draw(arrays(np.float32, (len(words), 3), elements=FINITE))
    if name == "v.bin":
        # A few floats can be all printable bytes, and nothing then tells the file from text.
        matrix[0, 0] = 1
    original = Vectors(words, matrix)
    original.save(scratch / name)
    copy = Vectors.load(scratch / name)
    assert (copy.words, copy.space) == (original.words, original.space)
    assert copy.matrix.tobytes() == matrix.tobytes()


def test_floats_of_every_size_survive_text(tmp_path):
    values = np.random.default_rng(0).integers(2**32, size=(2000, 100), dtype=np.uint32)
    matrix = np.nan_to_num(values.view(np.float32))
    Vectors(list(map(str, range(2000))), matrix).save(tmp_path / "v.txt")
    assert np.array_equal(np.loadtxt(tmp_path / "v.txt", np.float32, skiprows=1)[:, 1:], matrix)
    assert np.array_equal(Vectors.load(tmp_path / "v.txt").matrix, matrix)


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*b"a 1 . - e \n\n\r\0\xff2"]), max_size=30).map(bytes))
def test_damaged_input_loads_or_gets_a_message(scratch, tail):
    for head in (b"", b"2 2\n", b"a 1 2\n"):
        (scratch / "damaged").write_bytes(head + tail)
        with suppress(InputError):
            assert np.isfinite(Vectors.load(scratch / "damaged").matrix).all()


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_gensim_reads_ours_and_we_read_gensims(tmp_path, name, monkeypatch):
    for reader in (word2vec_binary, word2vec_text):
        monkeypatch.setattr(reader, "BLOCK_BYTES", 301)
    words = [f"szó{number}" for number in range(200)]
    ours = Vectors(words, np.random.default_rng(0).normal(size=(200, 7)))
    ours.save(tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name == "v.bin")
    assert theirs.index_to_key == words
    assert np.array_equal(theirs.vectors, ours.matrix)
    theirs.save_word2vec_format(str(tmp_path / "theirs"), binary=name == "v.bin")
    assert as_dict(Vectors.load(tmp_path / "theirs")) == as_dict(ours)
    expected = theirs.most_similar("szó3", topn=5)
    assert [each.word for each in ours.nearest("SZÓ3", top=5)] == [word for word, _ in expected]


@pytest.mark.shared
@pytest.mark.parametrize(
    "name",
    ["word2vec-c-tool.bin", "word2vec-c-tool.txt", "fasttext-lee.vec", "glove-no-header.txt"],
)
def test_files_of_other_tools_read_as_in_gensim(shared_data, name):
    path = shared_data / "vector-samples" / name
    theirs = KeyedVectors.load_word2vec_format(
        path, binary=name.endswith("bin"), no_header=name.startswith("glove")
    )
    ours = Vectors.load(path)
    assert list(ours) == theirs.index_to_key
    assert np.array_equal(ours.matrix, theirs.vectors)


def test_a_folder_of_format_1_opens_whole():
    vectors = Vectors.load(Path(__file__).parents[1] / "released" / "vectors-1")
    assert as_dict(vectors) == {"ház": [1, 0], "házak": [0.5, 2]}
    assert vectors.counts.tolist() == [7, 5]
    assert vectors.splitting == Splitting(pretokenized=False, keep_case=False)
    assert vectors.space == "example"
    assert vectors["Házam"].tolist() == [2, 3]
    assert vectors.vector("kert") is None


def test_a_damaged_folder_is_named(tmp_path):
    Vectors(["a", "b"], np.eye(2)).save(tmp_path / "v")
    matrix = tmp_path / "v" / "vectors.npy"
    matrix.write_bytes(matrix.read_bytes()[:-4])
    with pytest.raises(InputError, match="the folder is damaged"):
        Vectors.load(tmp_path / "v")


def test_saving_over_a_folder_keeps_what_its_user_put_there(tmp_path):
    Vectors(["a"], [[1]], counts=[1]).save(tmp_path)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "words.json").write_text("mine")
    Vectors(["b"], [[2]]).save(tmp_path)
    assert Vectors.load(tmp_path).words == ("b",)
    assert (tmp_path / "notes" / "words.json").read_text() == "mine"
    assert not (tmp_path / "counts.npy").exists()


def test_words_and_rows_must_agree():
    with pytest.raises(InputError, match=r"3 words but a matrix of shape \(2, 2\)"):
        Vectors(["a", "b", "c"], np.eye(2))
    with pytest.raises(InputError, match="'a' is repeated"):
        Vectors(["a", "a"], np.eye(2))
