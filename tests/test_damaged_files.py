"""Damage that can be told is named, and no damage ends in a traceback."""

import gzip
import io
import json
import re
import shutil
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossgloss import (
    InputError,
    Vectors,
    build_questions,
    explain,
    extract_pairs,
    read_pairs,
    score_analogies,
    score_similarity,
)
from crossgloss.dictionary.formats.decisions import read_decisions
from crossgloss.dictionary.formats.pairs import read_words
from crossgloss.explainers.batches import read_explanations
from crossgloss.nli.data.labelled import LabelledReader
from crossgloss.study.grid import read_study
from crossgloss.study.planning import plan_study
from crossgloss.vectors.questions.files import QuestionSet, read_questions
from crossgloss.vectors.questions.rules import read_relations

RELEASED = Path(__file__).parent / "released"
VECTORS = Vectors(["a", "b", "c", "d"], [[1, 0], [0, 1], [1, 1], [1, 2]])
ROW = {"premise": "A b", "hypothesis": ["c"], "label": "neutral", "premise_highlights": [[1]]}
STARRED = "gold_label,Sentence1,Sentence2,Sentence1_marked_1,Sentence1_Highlighted_1\n"
TOKEN = "1\t{}\t{}\tNOUN\t_\tCase=Nom|Number={}\t0\troot\t_\t_\n"
NOUNS = [("a", "Sing"), ("ak", "Plur"), ("b", "Sing"), ("bk", "Plur")]
TREEBANK = "".join(TOKEN.format(word, word[0], number) for word, number in NOUNS)
FORMS = "".join(f"{w}\t{w[0]}\tNOUN|Case=Nom|Number={n}\t1e2\n" for w, n in NOUNS)
STUDY = """
[defaults.vectors]
corpus = ["damaged"]
[[experiment]]
show = ["size"]
analogies = { questions = "damaged" }
grid.vectors.words = [1, 2]
grid.loss.tree = { vectors = { hs = true } }
"""
RELATIONS = '[[rule]]\nsection = "a"\nform = "b"\nsuffixes = [["k", ""]]\n'


def workbook():
    """Packed again without its dates, so that the bytes are the same in every run."""
    book, dated, plain = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["kutya", "dog"])
    book.save(dated)
    with ZipFile(dated) as source, ZipFile(plain, "w") as target:
        for name in sorted(set(source.namelist()) - {"docProps/core.xml"}):
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return plain.getvalue()


def explanation():
    found = explain("A b", "c", model=lambda p, h: [[1, 0]] * len(p), labels=["yes", "no"])
    return json.dumps(found.to_dict())


READERS = {
    "questions": (": gram\na b c d\nb a d c\n", lambda path: score_analogies(VECTORS, path)),
    "ratings": ("w1,w2,score\na,b,1\na,c,2.5\n", lambda path: score_similarity(VECTORS, path)),
    "treebank": (TREEBANK, lambda path: build_questions(path, relations="hu")),
    "forms": (FORMS, lambda path: build_questions(path, relations="hu")),
    "relations": (RELATIONS, read_relations),
    "pairs": ('source;target\n"a";b, c\nd;e\n', read_pairs),
    "packed pairs": (gzip.compress(b"a\tb\n" * 9, mtime=0), read_pairs),
    "workbook": (workbook(), read_pairs),
    "words": ("word,count\na,1\nb,2\n", read_words),
    "decisions": ("source,target,decision\na,b,accept\n", read_decisions),
    "parallel": ("hu\ten\na b\tc d\na\tc\n", lambda path: extract_pairs([path])),
    "json lines": (f"{json.dumps(ROW)}\n" * 2, LabelledReader().read),
    "json array": (json.dumps([ROW, ROW], indent=1), LabelledReader().read),
    "e-snli": (f'{STARRED}neutral,A b,c,A *b*,"1"\n', LabelledReader().read),
    "explanations": (explanation(), lambda path: list(read_explanations(path))),
    "study": (STUDY, lambda path: plan_study(read_study(path), path)),
}
PIECES = [b"", *(bytes([byte]) for byte in b'\n\r\t ,;:="*[]{}#-.09\0\xff'), "é".encode(), b"null"]
EDITS = st.lists(
    st.tuples(st.integers(0, 9999), st.integers(0, 9), st.sampled_from(PIECES)), max_size=3
)


def damage(data, edits):
    for place, removed, piece in edits:
        start = place % (len(data) + 1)
        data = data[:start] + piece + data[start + removed :]
    return data


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("damage")


def sample_bytes(name):
    sample = READERS[name][0]
    return sample.encode() if isinstance(sample, str) else sample


def read_damaged(name, data, folder):
    path = folder / "damaged"
    path.write_bytes(data)
    return READERS[name][1](path)


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=150)
@given(edits=EDITS)
def test_random_damage_raises_nothing_but_an_input_error(scratch, name, edits):
    with suppress(*[InputError] * bool(edits)):
        assert read_damaged(name, damage(sample_bytes(name), edits), scratch) is not None


@pytest.mark.parametrize("name", ["packed pairs", "workbook"])
@settings(max_examples=150)
@given(edits=EDITS)
def test_a_file_with_a_checksum_is_read_rightly_or_refused(scratch, name, edits):
    # Without its first bytes a file is no longer of its kind.
    head, rest = sample_bytes(name)[:4], sample_bytes(name)[4:]
    whole = read_damaged(name, head + rest, scratch)
    with suppress(InputError):
        assert read_damaged(name, head + damage(rest, edits), scratch) == whole


@pytest.mark.parametrize(
    ("name", "good", "bad", "line"),
    [
        ("questions", b"b a d c", b"b a d", 3),
        ("ratings", b"2.5", b"2..5", 3),
        ("treebank", b"bk\tb\tNOUN\t", b"bk\t", 4),
        ("forms", b"Plur\t1e2", b"Plur\t1x2", 2),
        ("relations", b'form = "b"', b'form = "b', 3),
        ("pairs", b"d;e", b"d;", 3),
        ("pairs", b"d;e", b'"d;e', 3),
        ("words", b"b,2", b"\xff,2", 3),
        ("decisions", b"accept", b"axcept", 2),
        ("parallel", b"a\tc\n", b"a\n", 3),
        ("json lines", b"]]}", b"]]", 1),
        ("json lines", b"[[1]]", b"[[7]]", 1),
        ("json array", b'"neutral",', b'"neutral"', 8),
        ("e-snli", b"A b,c,", b",c,", 2),
        ("explanations", b'"label"', b'"lable"', 1),
        ("study", b"[1, 2]", b"[1, 2", 8),
    ],
)
def test_a_broken_row_is_named_by_file_and_line(tmp_path, caplog, name, good, bad, line):
    assert good in sample_bytes(name)
    refusal = ""
    try:
        read_damaged(name, sample_bytes(name).replace(good, bad, 1), tmp_path)
    except InputError as error:
        refusal = str(error)
    told = caplog.text + refusal
    assert str(tmp_path / "damaged") in told
    assert re.search(rf"\blines? {line}\b", told), told


MODEL_ARRAYS = ["weights.safetensors", "vectors/vectors.npy"]
MODEL_PARTS = ["crossgloss.json", "vectors/crossgloss.json", "vectors/words.json", *MODEL_ARRAYS]


def explain_with_damaged(part, change, scratch):
    folder = shutil.copytree(RELEASED / "model-lstm-1", scratch / "model", dirs_exist_ok=True)
    (folder / part).write_bytes(change((folder / part).read_bytes()))
    return explain("The dog", "is sad", model=folder, method="tagger")


@pytest.mark.parametrize("part", MODEL_PARTS)
@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.98])
def test_a_model_with_a_part_cut_short_is_refused(scratch, part, kept):
    with pytest.raises(InputError, match=re.escape(str(scratch / "model"))):
        explain_with_damaged(part, lambda data: data[: int(kept * len(data))], scratch)


@pytest.mark.parametrize("part", MODEL_ARRAYS)
def test_a_model_whose_numbers_have_slipped_is_refused(scratch, part):
    with pytest.raises(InputError, match=re.escape(str(scratch / "model"))):
        explain_with_damaged(part, lambda data: data[:-400] + bytes(4) + data[-400:], scratch)


@pytest.mark.filterwarnings("ignore:Reading `.npy`")
@pytest.mark.parametrize("part", MODEL_PARTS)
@given(edits=EDITS)
def test_a_randomly_damaged_model_is_refused_or_still_gives_probabilities(scratch, part, edits):
    with suppress(*[InputError] * bool(edits)):
        found = explain_with_damaged(part, lambda data: damage(data, edits), scratch)
        assert sum(found.probabilities.values()) == pytest.approx(1, abs=1e-5)
        assert all(0 <= token.score <= 1 for token in found.hypothesis.tokens)


ANY_WORD = st.text(st.characters(codec="utf-8", exclude_characters="\0 \t\r\n:"), min_size=1)


@given(st.lists(st.tuples(ANY_WORD, ANY_WORD), min_size=2, max_size=3))
def test_questions_with_any_words_come_back(scratch, pairs):
    built = QuestionSet({"gram": pairs}, ordered=True)
    built.save(scratch / "questions")
    assert read_questions(scratch / "questions") == built.sections
