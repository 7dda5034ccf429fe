import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from crossgloss import InputError, train_vectors
from crossgloss.files.manifest import MANIFEST
from crossgloss.vectors.training import train
from crossgloss.vectors.training.architectures.base import Tally

COMMAND = [sys.executable, "-m", "crossgloss", "vectors", "train", "--threads", "1"]
TEXT = "a b c d\ne f g h\n" * 500


def stop_in_epoch(epoch):
    def progress(step):
        if step.note.startswith(f"epoch {epoch},"):
            raise KeyboardInterrupt

    return progress


def stopped_run(corpus, output, **options):
    with pytest.raises(KeyboardInterrupt):
        train_vectors(corpus, output=output, threads=1, progress=stop_in_epoch(3), **options)
    assert not output.exists()


@pytest.mark.parametrize(
    "options",
    [
        {"subwords": True, "hs": True, "subsample": 1e-4},
        {"architecture": "lbl-cbow"},
        {"architecture": "glove"},
    ],
    ids=str,
)
def test_a_resumed_run_gives_the_bytes_of_an_unbroken_one(zipf_sentences, tmp_path, options):
    corpus, options = zipf_sentences(2000, 300), options | {"epochs": 4, "dim": 10}
    stopped_run(corpus, tmp_path / "v.bin", **options)
    options |= {"threads": 1}
    steps = []
    train_vectors(corpus, output=tmp_path / "v.bin", progress=steps.append, **options)
    train_vectors(corpus, output=tmp_path / "unbroken.bin", **options)
    assert {step.note[:7] for step in steps if step.task == "Training"} == {"epoch 3", "epoch 4"}
    assert (tmp_path / "v.bin").read_bytes() == (tmp_path / "unbroken.bin").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["unbroken.bin", "v.bin"]


def test_resuming_refuses_another_corpus_or_other_options(write, tmp_path):
    corpus, output = write(TEXT), tmp_path / "v"
    stopped_run(corpus, output)
    with pytest.raises(InputError, match=r"`window` 5 \(now 3\)"):
        train_vectors(corpus, output=output, window=3)
    write(TEXT.replace("a b", "b a", 1))
    with pytest.raises(InputError, match="another corpus"):
        train_vectors(corpus, output=output)


def test_a_resumed_run_keeps_its_subsampling_if_none_is_given(write, tmp_path):
    stopped_run(write(TEXT), tmp_path / "v", subsample=0.01)
    with pytest.raises(InputError, match=r"`subsample` 0\.01 .*delete v\.checkpoint"):
        train_vectors(write(TEXT), output=tmp_path / "v")
    resumed = train_vectors(write(TEXT), output=tmp_path / "v", threads=1, resume=True)
    assert np.array_equal(
        resumed.matrix, train_vectors(write(TEXT), threads=1, subsample=0.01).matrix
    )


@pytest.fixture
def thresholds(monkeypatch):
    """Train nothing, and list the subsampling of each epoch that would have run."""
    met = []

    def run_epoch(model, options, *_):
        met.append(options.subsample)
        return Tally()

    monkeypatch.setattr(train, "run_epoch", run_epoch)
    return met


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_checkpoint_resumes(write, tmp_path, thresholds, version):
    released = Path(__file__).parents[2] / "released" / f"vector-checkpoint-{version}"
    shutil.copytree(released, tmp_path / "v.checkpoint")
    given = {"subsample": 0} if version > 1 else {}
    resumed = train_vectors(write(TEXT), output=tmp_path / "v", resume=True, dim=4, **given)
    assert np.array_equal(resumed.matrix, np.load(released / "0.npy")[:, :4])
    assert thresholds == [0] * (5 - json.loads((released / MANIFEST).read_text())["epochs"])


@pytest.mark.parametrize(("version", "threshold"), [(1, 0.01), (2, 0.001)])
def test_a_stopped_run_keeps_the_default_of_its_release(tmp_path, request, version, threshold):
    corpus, manifest = [["a", "b"] * 50] * 10_000, tmp_path / "v.checkpoint" / MANIFEST
    stopped_run(corpus, tmp_path / "v")
    if version == 1:
        stored = json.loads(manifest.read_text()) | {"format": 1}
        del stored["subsample"]
        manifest.write_text(json.dumps(stored))
    thresholds = request.getfixturevalue("thresholds")
    train_vectors(corpus, output=tmp_path / "v")
    assert set(thresholds) == {threshold}


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_command_resumes_in_a_process_with_other_hashes(write, tmp_path, ending):
    command = [*COMMAND, write(TEXT * 20), "--subsample", "0", "--epochs", "40", "--resume", "-o"]
    # A test run in the background would hand on its deafness to Ctrl-C.
    listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"stderr": subprocess.PIPE, "preexec_fn": listening}
    with subprocess.Popen([*command, tmp_path / "v.bin"], **options) as process:
        while not (tmp_path / "v.bin.checkpoint").exists() and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(ending)
        assert b"Traceback" not in process.communicate()[1]
    assert not (tmp_path / "v.bin").exists()
    for name, hash_seed in (("v.bin", "1"), ("unbroken.bin", "2")):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        run = subprocess.run([*command, tmp_path / name], env=environment, capture_output=True)
        assert (b"Resuming after epoch" in run.stderr) == (name == "v.bin")
    assert (tmp_path / "v.bin").read_bytes() == (tmp_path / "unbroken.bin").read_bytes()
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("name", ["v.txt", "v"])
@pytest.mark.parametrize("epochs", ["1", "2"])
def test_a_full_disk_leaves_the_earlier_result_whole(write, tmp_path, name, epochs):
    corpus = write(TEXT)
    train_vectors(corpus, output=tmp_path / name, subsample=0)
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    run = subprocess.run(
        [*COMMAND, corpus, "-o", tmp_path / name, "--dim", "4000", "--epochs", epochs],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # The limit would cut bytecode short.
        capture_output=True,
        text=True,
    )
    assert run.returncode == 2
    assert f"error: {tmp_path / name}" in run.stderr
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before
