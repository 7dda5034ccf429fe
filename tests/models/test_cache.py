"""The cache keeps no sentence, is closed to other users, and does not grow for ever."""

import os
import sqlite3
import stat
import time
from contextlib import closing

import pytest
from starlette.testclient import TestClient

from crossgloss import Checker, create_app, embed_words
from crossgloss.files.cache import ENCODINGS
from crossgloss.models import encoder

LABELS = ["entailment", "neutral", "contradiction"]
EVIDENCE = " ".join(f"The secret of dog {number} is cream." for number in range(400))


def sure(premises, hypotheses):
    return [[1, 0, 0]] * len(premises)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "crossgloss"


def contents(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_long_evidence_leaves_its_vectors_and_no_sentence(make_model, cache):
    checker = Checker(sure, labels=LABELS, encoder=make_model("BertModel"))
    checker.index(EVIDENCE)
    assert len(contents(cache)) > 400 * 24 * 2
    assert b"secret" not in contents(cache)
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700
    steps = []
    checker.index(EVIDENCE, steps.append)
    assert "Encoding" not in {step.task for step in steps}


def test_a_server_keeps_nothing_of_its_clients_on_disk(make_model, cache):
    app = create_app(model=sure, labels=LABELS, encoder=make_model("BertModel"))
    before = contents(cache)
    with TestClient(app, "http://localhost") as client:
        answer = client.post("/api/check", json={"text": "A dog.", "evidence": EVIDENCE})
    assert (answer.status_code, contents(cache)) == (200, before)


@pytest.mark.parametrize("run", ["python", "command"])
def test_the_sentences_that_0_3_left_are_gone_after_any_run(cache, cli, write, run):
    (cache / "encodings-1").mkdir(parents=True)
    with closing(sqlite3.connect(cache / "encodings-1" / "key.sqlite")) as old, old:
        old.execute("CREATE TABLE vectors (text TEXT PRIMARY KEY, vector)")
        old.execute("INSERT INTO vectors VALUES ('A secret.', x'0000')")
    (cache / "documents-0.3.0").mkdir()
    (cache / "documents-0.3.0" / "digest.json").write_text("A secret.")
    if run == "python":
        Checker(sure, labels=LABELS)
    else:
        cli("vectors", "nearest", write("1 1\na 1\n"), "a")
    assert b"secret" not in contents(cache)
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700


def test_what_was_used_longest_ago_goes_first(cache):
    from crossgloss.files.cache import CacheArea

    area = CacheArea("things", 1, max_megabytes=1, max_days=30)
    for name, days, size in [("old", 31, 1), ("a", 3, 400), ("b", 2, 400), ("c", 1, 400)]:
        area.use(name).write_bytes(bytes(size * 1000))
        os.utime(area.path / name, (time.time() - days * 86_400,) * 2)
    area.use("a")
    area.trim()
    assert sorted(item.name for item in area.path.iterdir()) == ["a", "c"]
    os.utime(area.path / "c", (0, 0))
    area.trim()
    assert [item.name for item in area.path.iterdir()] == ["a"]


SHORT_EVIDENCE = EVIDENCE[:2000]


def test_a_rerun_encodes_nothing_again(make_model, cache, monkeypatch):
    checker = Checker(sure, labels=LABELS, encoder=make_model("BertModel"))
    first = checker.check("A dog.", SHORT_EVIDENCE).to_dict()
    monkeypatch.setattr("crossgloss.models.encoder._loaded", None)
    assert checker.check("A dog.", SHORT_EVIDENCE).to_dict() == first
    with pytest.raises(TypeError):
        checker.check("A cat.", SHORT_EVIDENCE)


def test_a_check_needs_no_cache(make_model, cache):
    checker = Checker(sure, labels=LABELS, encoder=make_model("BertModel"))
    (cache / ENCODINGS.path.name).touch()
    assert checker.check("A dog.", SHORT_EVIDENCE).claims


@pytest.mark.avx2
def test_encodings_in_integers_do_not_answer_for_those_in_floats(make_model, cache, monkeypatch):
    folder = make_model("BertModel", initializer_range=0.5)
    in_integers = embed_words(["ice cream"], model=folder).matrix
    monkeypatch.setenv("CROSSGLOSS_FLOAT32", "1")
    encoder.unload()
    assert (embed_words(["ice cream"], model=folder).matrix != in_integers).any()
