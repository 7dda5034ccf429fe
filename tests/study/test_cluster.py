"""A real scheduler and two worker processes, on the loopback address only."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from distributed import Client, futures_of

from crossgloss import InputError, explain_file, run_study
from crossgloss.batch import workers

LABELS = ["entailment", "neutral", "contradiction"]
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


@contextmanager
def dask(*arguments):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    # A scheduler that is asked for a dead worker's result calls that worker for this long.
    patience = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "5s"}
    with subprocess.Popen(command, env=os.environ | patience) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def scheduler(tmp_path):
    """The process and its address."""
    announcement = tmp_path / "scheduler.json"
    with dask("scheduler", "--port=0", "--scheduler-file", announcement) as process:
        with Client(scheduler_file=announcement, set_as_default=False) as client:
            address = client.scheduler.address
        yield process, address


@pytest.fixture
def cluster(scheduler, tmp_path):
    """The address of a scheduler with two workers, which stay dead once they are killed."""
    _, address = scheduler
    worker = "worker", address, "--no-nanny", "--nthreads=1", "--local-directory", tmp_path
    with dask(*worker), dask(*worker):
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address


def make_model(folder, fatal_word=None):
    """A model that notes who calls it, and kills the first process that shows it `fatal_word`."""

    def model(premises, hypotheses):
        (folder / f"pid-{os.getpid()}").touch()
        if f"Row {fatal_word} is here" in premises and not (folder / "killed").exists():
            (folder / "killed").touch()
            os.kill(os.getpid(), 9)
        shares = [len(p + h) % 7 / 7 for p, h in zip(premises, hypotheses, strict=True)]
        return [[share, 0, 1 - share] for share in shares]

    return model


def test_a_worker_killed_halfway_loses_no_row_and_repeats_none(cluster, write, tmp_path):
    rows = [{"premise": f"Row {number} is here", "hypothesis": "A row"} for number in range(400)]
    rows[7]["hypothesis"] = ""
    pairs = write("\n".join(map(json.dumps, rows)), "pairs.jsonl")
    summary = explain_file(
        pairs, tmp_path / "remote", model=make_model(tmp_path, 200), labels=LABELS, cluster=cluster
    )
    callers = {path.name for path in tmp_path.glob("pid-*")}
    explain_file(pairs, tmp_path / "local", model=make_model(tmp_path), labels=LABELS)
    assert (tmp_path / "killed").exists()
    assert len(callers - {f"pid-{os.getpid()}"}) >= 2
    assert (summary.rows, summary.failed) == (400, 1)
    assert (tmp_path / "remote").read_bytes() == (tmp_path / "local").read_bytes()


def test_a_result_stands_when_its_worker_dies_as_it_arrives(cluster, monkeypatch, tmp_path):
    gather, killed = Client._gather, []

    async def gather_and_kill(client, futures, **options):
        [sent] = futures_of(futures)
        killed.append(await gather(client, sent, **options))
        os.kill(killed[0], 9)
        while sent.status == "finished":
            await asyncio.sleep(0.01)
        return killed[0] if futures is sent else killed

    def first_pid():
        # The other worker must not make up for the loss before it has been seen.
        if (tmp_path / "ran").exists():
            time.sleep(600)
        (tmp_path / "ran").touch()
        return os.getpid()

    monkeypatch.setattr(Client, "_gather", gather_and_kill)
    with workers.open_workers(cluster) as (executor, _):
        assert [executor.submit(first_pid).result(timeout=60)] == killed


def test_an_item_s_own_error_arrives_as_it_is(cluster, tmp_path):
    with workers.open_workers(cluster) as (executor, _), pytest.raises(FileNotFoundError):
        workers.result_of(executor.submit(os.stat, tmp_path / "absent"))


def test_a_study_stops_with_one_message_when_its_scheduler_dies(scheduler, study, tmp_path):
    path = study("[[experiment]]\ngrid.vectors.words = [1000, 2000]")
    process, address = scheduler
    with pytest.raises(InputError, match=f"the scheduler at {address} went away"):
        run_study(path, tmp_path / "out", cluster=address, progress=lambda _: process.kill())


def test_a_study_gives_the_local_rows_and_failures(cluster, study, tmp_path):
    path = study("[[experiment]]\nanalogies = {}\ngrid.vectors.words = [1000, 9000, 2000, 3000]")
    remote = run_study(path, tmp_path / "remote", cluster=cluster)
    assert remote.sections == run_study(path, tmp_path / "local").sections
    assert (remote.ran, remote.failed) == (6, 2)


def test_an_address_where_nothing_answers_is_named(study, tmp_path, monkeypatch):
    monkeypatch.setattr("crossgloss.batch.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(InputError, match=f"no Dask scheduler answers at {address}"):
            run_study(study("[[experiment]]\nvectors = {}"), tmp_path / "out", cluster=address)


def test_only_the_flag_needs_dask(study, tmp_path):
    script = "import sys; sys.modules['distributed'] = None; import crossgloss.__main__"
    path = study("[[experiment]]\nvectors = {}")
    command = [sys.executable, "-c", script, "study", "run", path, "-o", tmp_path / "out"]
    assert subprocess.run(command).returncode == 0
    refused = subprocess.run([*command, "--cluster", "127.0.0.1:1"], capture_output=True, text=True)
    assert (refused.returncode, "needs Dask" in refused.stderr) == (2, True)


def test_a_local_pool_goes_on_after_a_process_dies():
    with workers.open_workers(None, jobs=2) as (executor, in_flight):
        with pytest.raises(InputError, match="a worker died"):
            workers.result_of(executor.submit(os._exit, 9))
        assert list(workers.map_in_order(abs, range(0, -9, -1), executor, in_flight)) == [*range(9)]


def test_a_cluster_without_workers_or_with_another_release_says_so(scheduler, monkeypatch, caplog):
    _, address = scheduler
    with workers.open_workers(address):
        for _ in range(200):
            time.sleep(0.05 * ("has no workers" not in caplog.text))
    assert "has no workers" in caplog.text
    monkeypatch.setattr(Client, "run", lambda *_: {"tcp://a-worker": "0.1.0"})
    with pytest.raises(InputError, match=r"a-worker has crossgloss 0\.1\.0"):
        workers.open_workers(address).__enter__()
