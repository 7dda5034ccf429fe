"""Kill each command that writes, and fill its disk. Each run is a fork of one loaded process."""

import errno
import json
import multiprocessing
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import numpy as np
import psutil
import pytest

from crossgloss import Draft, Vectors
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.review.store import write_draft
from crossgloss.text import language_id

MODEL = Path(__file__).parent / "released" / "model-aligned-1"
DRAFT = next((Path(__file__).parent / "released" / "draft-1").glob("*.draft"))
WORDS = [f"w{number}" for number in range(40)]
FIT = "a.bin b.bin --seeds seeds.tsv --mapping procrustes"
COMMANDS = {
    "out": "vectors train corpus --architecture glove --epochs 2 --dim 4 --threads 1 -o out",
    "out.bin": "vectors convert a.bin out.bin",
    "out.html": f"dictionary build {FIT} -o out.html",
    "aligned": f"dictionary align {FIT} -o aligned",
    "out.tsv": "dictionary extract corpus corpus -o out.tsv",
    "model": "nli train rows --dev rows --vectors a.bin --epochs 2 --hidden 2 -o model",
    "explained": f"explain --input rows --model {MODEL} --method occlusion -o explained",
    "checked": f"check --input rows --column text=premise --model {MODEL} -o checked",
    "out.tei": f"dictionary export {DRAFT} -o out.tei",
    "study/results.csv": "study run study.toml -o study",
}
PRELOADED = [
    *("cli.app", "nli.training.train", "checking.batches", "dictionary.evaluation"),
    *("study.steps.vectors", "review.drafting", "report.study_plots", "review.exporting"),
    *("vectors.training.train", "explainers.batches", "dictionary.formats.workbook"),
    *("cli.dictionary", "cli.check", "cli.explain", "cli.vectors", "cli.nli", "cli.study"),
]
# Audit events come just before a file is opened, moved or removed.
RUN = """
import gc, io, os, resource, signal, sys
from crossgloss.cli.app import main

def count(event, details):
    global kill_at
    writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event in ("os.rename", "shutil.rmtree")) and folder in str(details[0]):
        kill_at -= 1
        if kill_at == 0:
            os.kill(os.getpid(), signal.SIGKILL)

os.chdir(folder)
sys.stdout = sys.stderr = io.TextIOWrapper(io.BytesIO())
# What a destructor raises would be printed as a traceback.
sys.unraisablehook = lambda _: os._exit(3)
# Python would leave bytecode that the limit cuts short.
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
sys.addaudithook(count)
try:
    main(command.split())
except SystemExit as ending:
    status = ending.code
gc.collect(1)
sys.exit(status)
"""


@pytest.fixture(scope="module")
def run():
    context = multiprocessing.get_context("forkserver")
    modules = [
        "torch._dynamo",
        "lightgbm",
        "icu",
        "matplotlib.figure",
        "lxml.etree",
        *(f"crossgloss.{name}" for name in PRELOADED),
    ]
    # The server passes over a module that has moved, and every run then imports it for itself.
    assert all(map(find_spec, modules))
    context.set_forkserver_preload(modules)

    def run_command(command, folder, kill_at=-1, room=2**40):
        names = {"command": command, "folder": str(folder), "kill_at": kill_at, "room": room}
        process = context.Process(target=exec, args=(RUN, names))
        process.start()
        process.join()
        return process.exitcode

    return run_command


@pytest.fixture
def inputs(tmp_path, write):
    generator = np.random.default_rng(0)
    for name in ("a.bin", "b.bin"):
        Vectors(WORDS, generator.normal(size=(40, 4))).save(tmp_path / name)
    write("\n".join(f"{word}\t{word}" for word in WORDS), "seeds.tsv")
    write("\n".join(" ".join(generator.choice(WORDS, 5)) for _ in range(200)), "corpus")
    row = {"premise": "The dog is w1.", "hypothesis": "It is w2.", "evidence": "The dog is big."}
    labels = ("entailment", "neutral", "contradiction")
    write("\n".join(json.dumps(row | {"label": label}) for label in labels), "rows")
    write(
        '[[experiment]]\nseeds.pairs = "seeds.tsv"\ngrid.seeds.reverse = [true, false]',
        "study.toml",
    )
    return tmp_path


def content(path):
    return {file.name: file.read_bytes() for file in [path, *path.rglob("*")] if file.is_file()}


def listing(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*"))


def mark_as_earlier(output):
    with (output / "crossgloss.json" if output.is_dir() else output).open("a") as file:
        file.write(" ")
    return content(output)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_leaves_the_old_result_or_the_new_and_no_pile(run, inputs, name):
    command, output = COMMANDS[name], inputs / name
    assert run(command, inputs) == 0
    whole, clean = content(output), listing(inputs)
    earlier = mark_as_earlier(output)
    shutil.rmtree(inputs / "study" / "steps", ignore_errors=True)
    kills = 0
    for kill_at in (1, 2, 3, 7, 13):
        if run(command, inputs, kill_at) == 0:
            break
        kills += 1
        # Between its two renames a folder lies aside, whole, until the next run puts it back.
        aside = [content(path) for path in inputs.glob(f".{name}.partial-*/old")]
        assert content(output) in (earlier, whole) or aside in ([earlier], [whole])
    assert kills >= 3
    assert run(command, inputs) == 0
    assert (content(output), listing(inputs)) == (whole, clean)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_is_an_error_and_damages_nothing(run, inputs, name):
    assert run(COMMANDS[name], inputs) == 0
    earlier, before = mark_as_earlier(inputs / name), listing(inputs)
    assert run(COMMANDS[name], inputs, room=20) == 2
    assert (content(inputs / name), listing(inputs)) == (earlier, before)


@pytest.mark.parametrize("suffix", ["xlsx", "ifo", "html", "lift", "tbx", "jsonl"])
@pytest.mark.parametrize("room", [20, 3000])
def test_no_export_is_harmed_by_a_full_disk(run, tmp_path, suffix, room):
    entries = (Entry(f"szó{n}", (Candidate(f"word{n}", 0.9),)) for n in range(200))
    write_draft(tmp_path / "d.draft", entries, languages=("hu", "en"))
    command = f"dictionary export d.draft -o out.{suffix}"
    assert run(command, tmp_path) == 0
    before = content(tmp_path)
    assert run(command, tmp_path, room=room) == 2
    assert content(tmp_path) == before


def test_a_full_temporary_folder_is_named(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.TemporaryFile", full)
    with pytest.raises(OSError, match="set TMPDIR"):
        language_id._identifier.__wrapped__()


def test_stardicts_files_are_never_a_mixture(run, tmp_path):
    command = f"dictionary export {DRAFT} -o out.ifo --all"
    assert run(command, tmp_path) == 0
    new = content(tmp_path)
    assert run(f"{command} --max-entries 1", tmp_path) == 0
    old, aside = content(tmp_path), 0
    for kill_at in count(1):
        run(command, tmp_path, kill_at)
        if not (tmp_path / "out.ifo").exists():
            aside += 1
            # Any next run puts the earlier files back, even one that fails.
            assert run(command, tmp_path, room=20) == 2
        if visible(tmp_path) != old:
            break
        for left in tmp_path.glob(".*partial*"):
            shutil.rmtree(left)
    assert visible(tmp_path) == new
    assert aside > 4


def visible(folder):
    return {file.name: file.read_bytes() for file in folder.glob("out.*")}


def test_a_draft_keeps_its_decisions_through_kills_and_a_full_disk(run, inputs):
    sample = Path(__file__).parents[1] / "examples" / "dictionary" / "sentences.tsv"
    (inputs / "sentences.tsv").write_bytes(sample.read_bytes().partition(b"\n")[2])
    # These tags have no lemmas, which would take seconds in each process.
    command = "dictionary draft --languages qaa,qab --encoder none -o d.draft"
    command += " --parallel sentences.tsv"
    assert run(command, inputs) == 0
    Draft(inputs / "d.draft").decide("kutya", "dog", "rejected")
    before = list(Draft(inputs / "d.draft").articles())
    assert run(command, inputs, room=20) == 2
    assert run(command, inputs, kill_at=1) == -signal.SIGKILL
    assert list(Draft(inputs / "d.draft").articles()) == before
    assert run(command, inputs) == 0
    assert list(Draft(inputs / "d.draft").articles()) == before


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_studys_workers_end_with_it(inputs, write, ending):
    vectors = 'vectors = { corpus = "corpus", epochs = 10_000, subsample = 0 }'
    study = write(f"[[experiment]]\n{vectors}\ngrid.vectors.dim = [999, 1000]", "long.toml")
    command = [sys.executable, "-m", "crossgloss", "study", "run", study, "--jobs", "2", "-o"]
    with psutil.Popen([*command, inputs / "out"], stderr=subprocess.PIPE) as process:
        while not any((inputs / "out" / "steps").glob(".*")) and process.poll() is None:
            time.sleep(0.01)
        assert len(process.children()) >= 2
        process.send_signal(ending)
        # The pipe stays open for as long as any worker lives.
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert not any((inputs / "out" / "steps").glob("vectors-*"))
