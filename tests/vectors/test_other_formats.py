"""fastText's models and the Projector's files, and the outputs that are refused."""

import gzip
import mmap
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_model, load_facebook_vectors
from gensim.test.utils import datapath

from crossgloss import InputError, Vectors, train_vectors

UNSEEN = ["Landlady", "хозяйкой", "który", "a", "日本語x"]
SAMPLES = ["crime-and-punishment.bin", "lee_fasttext_new.bin", "lee_fasttext.bin"]


def assert_same(ours, theirs, words):
    np.testing.assert_allclose([ours[w] for w in words], [theirs[w] for w in words], atol=1e-5)


@pytest.mark.parametrize("name", [*SAMPLES, "non_ascii_fasttext.bin"])
def test_fasttext_gives_gensims_vectors_there_and_back(name, tmp_path):
    ours, theirs = Vectors.load(datapath(name)), load_facebook_vectors(datapath(name))
    words = [*theirs.index_to_key, *(word for word in UNSEEN if word not in ours)]
    assert list(ours) == theirs.index_to_key
    assert_same(ours, theirs, words)
    assert_same(Vectors.from_gensim(theirs), theirs, words)
    ours.save(tmp_path / "folder")
    Vectors.load(tmp_path / "folder").save(tmp_path / "back.bin")
    assert_same(load_facebook_model(str(tmp_path / "back.bin")).wv, theirs, words)


def test_a_model_is_mapped_unless_it_is_compressed(write):
    path = Path(datapath(SAMPLES[0]))
    mapped = Vectors.load(path, max_words=9)
    owner = mapped.subwords.matrix
    while isinstance(owner, np.ndarray):
        owner = owner.base
    assert isinstance(owner.obj, mmap.mmap)
    packed = Vectors.load(write(gzip.compress(path.read_bytes())), max_words=9)
    assert_same(mapped, packed, [*mapped, *UNSEEN])


@pytest.mark.parametrize("length", [30, 200, 8000])
def test_a_cut_model_is_named(write, length):
    with pytest.raises(InputError, match="damaged or cut short"):
        Vectors.load(write(Path(datapath(SAMPLES[0])).read_bytes()[:length]))


@pytest.mark.parametrize("subwords", [False, True])
def test_gensim_loads_what_we_trained(tmp_path, subwords):
    text = [["kutyák", "kutyával", "házak", "házával"]] * 50
    output = {"output": tmp_path / "v.bin", "output_format": "fasttext"}
    ours = train_vectors(text, subwords=subwords, dim=8, threads=1, **output)
    theirs = load_facebook_vectors(str(tmp_path / "v.bin"))
    assert_same(ours, theirs, list(ours))
    assert_same(ours, Vectors.load(tmp_path / "v.bin"), list(ours))
    if subwords:
        assert ours.similarity("kutyá", theirs["kutyá"]) > 0.95


def test_the_projector_gets_numbers_and_words(tmp_path):
    vectors = Vectors(["a b", "é"], [[1, 0.1], [-2, 3e-9]])
    vectors.save(tmp_path / "v.tsv")
    assert np.array_equal(np.loadtxt(tmp_path / "v.tsv", "f4", delimiter="\t"), vectors.matrix)
    assert (tmp_path / "v.metadata.tsv").read_text("utf-8") == "word\trank\na b\t1\né\t2\n"


@pytest.mark.parametrize("name", ["v.kv", "v.NPY", "v.gz", "v.npy.gz"])
def test_a_suffix_of_another_format_makes_no_folder(tmp_path, name):
    with pytest.raises(InputError, match="are not written as"):
        train_vectors([["never", "read"]], output=tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("size", [1, 3, 50])
def test_binary_in_float64_is_named(write, size):
    rows = np.random.default_rng(0).normal(size=(size, 10))
    body = b"".join(b"w%d " % number + row.tobytes() for number, row in enumerate(rows))
    with pytest.raises(InputError, match="the numbers are float64"):
        Vectors.load(write(b"%d 10\n" % size + body), max_words=2)


def test_nan_is_refused_from_memory_and_from_a_folder(tmp_path):
    Vectors(["a", "b"], np.eye(2)).save(tmp_path / "v")
    np.save(tmp_path / "v" / "vectors.npy", np.array([[1, 0], [np.nan, 1]], "f4"))
    with pytest.raises(InputError, match=r"v: row 2 \('b'\) holds NaN"):
        Vectors.load(tmp_path / "v")
    keyed = KeyedVectors(1)
    keyed.add_vectors(["a"], np.array([[np.inf]]))
    with pytest.raises(InputError, match="holds NaN or infinity"):
        Vectors.from_gensim(keyed)


def test_training_replaces_neither_its_input_nor_a_models_vectors(write, tmp_path):
    corpus = write("a b c\n" * 99, "c.txt")
    with corpus.open() as text:
        command = [sys.executable, "-m", "crossgloss", "vectors", "train", "-", "-o", corpus]
        assert subprocess.run(command, stdin=text, capture_output=True).returncode == 2
    assert corpus.read_text() == "a b c\n" * 99
    Vectors(["a"], [[1]]).save(tmp_path / "vectors")
    write('{"kind": "model", "format": 1}', "crossgloss.json")
    with pytest.raises(InputError, match="part of a crossgloss folder"):
        train_vectors(corpus, output=tmp_path / "vectors")
