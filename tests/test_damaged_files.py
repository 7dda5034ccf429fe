"""Whatever is done to a good file, its reader gives a result or an `InputError`."""

import gzip
import io
import json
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
from crossgloss.dictionary.decisions import read_decisions
from crossgloss.dictionary.pairs import read_words
from crossgloss.explainers.files import read_explanations
from crossgloss.nli.labelled import LabelledReader
from crossgloss.study.grid import read_study
from crossgloss.study.planning import plan_study
from crossgloss.vectors.questions.files import read_questions, write_questions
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


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=150)
@given(edits=EDITS)
def test_a_damaged_file_gets_a_message(scratch, name, edits):
    sample, read = READERS[name]
    path = scratch / "damaged"
    path.write_bytes(damage(sample.encode() if isinstance(sample, str) else sample, edits))
    with suppress(*[InputError] * bool(edits)):
        assert read(path) is not None


@pytest.mark.filterwarnings("ignore:Reading `.npy`")
@pytest.mark.parametrize(
    "part",
    ["crossgloss.json", "weights.safetensors", "vectors/crossgloss.json", "vectors/vectors.npy"],
)
@given(edits=EDITS)
def test_a_damaged_model_folder_gets_a_message(scratch, part, edits):
    folder = shutil.copytree(RELEASED / "model-lstm-1", scratch / "model", dirs_exist_ok=True)
    (folder / part).write_bytes(damage((folder / part).read_bytes(), edits))
    with suppress(*[InputError] * bool(edits)):
        json.dumps(
            explain("The dog", "is sad", model=folder, method="tagger").to_dict(), allow_nan=False
        )


ANY_WORD = st.text(st.characters(codec="utf-8", exclude_characters="\0 \t\r\n:"), min_size=1)


@given(st.lists(st.tuples(*[ANY_WORD] * 4), min_size=1, max_size=3))
def test_questions_with_any_words_come_back(scratch, questions):
    write_questions({"gram": questions}, scratch / "questions")
    assert read_questions(scratch / "questions") == {"gram": questions}
