"""A real scheduler and two worker processes, on the loopback address only."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster, futures_of

from crossgloss import InputError, explain_file, run_study
from crossgloss.execution import workers

LABELS = ["entailment", "neutral", "contradiction"]


@pytest.fixture(scope="module")
def running_cluster():
    with LocalCluster(
        host="127.0.0.1",
        scheduler_port=0,
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
    ) as started:
        yield started


@pytest.fixture
def cluster(running_cluster):
    """The scheduler's address, once any worker that an earlier test killed is back."""
    running_cluster.wait_for_workers(2)
    return running_cluster.scheduler_address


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


def test_a_result_stands_when_its_worker_dies_as_it_arrives(cluster, monkeypatch):
    gather, killed = Client._gather, []

    async def gather_and_kill(client, futures, **options):
        [sent] = futures_of(futures)
        killed.append(await gather(client, sent, **options))
        os.kill(killed[0], 9)
        while sent.status == "finished":
            await asyncio.sleep(0.01)
        return killed[0] if futures is sent else killed

    def slow_pid():
        # Long enough that the loss is seen before the other worker has made up for it.
        time.sleep(1)
        return os.getpid()

    monkeypatch.setattr(Client, "_gather", gather_and_kill)
    with workers.open_workers(cluster) as (executor, _):
        assert [executor.submit(slow_pid).result(timeout=60)] == killed


def test_an_item_s_own_error_arrives_as_it_is(cluster, tmp_path):
    with workers.open_workers(cluster) as (executor, _), pytest.raises(FileNotFoundError):
        workers.result_of(executor.submit(os.stat, tmp_path / "absent"))


def test_a_study_stops_with_one_message_when_its_scheduler_dies(study, tmp_path):
    path = study("[[experiment]]\ngrid.vectors.words = [1000, 2000]")
    announcement = tmp_path / "scheduler.json"
    command = [sys.executable, "-m", "dask", "scheduler", "--scheduler-file", announcement]
    command += ["--host=127.0.0.1", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as scheduler:
        try:
            with Client(scheduler_file=announcement, set_as_default=False) as client:
                address = client.scheduler.address
            with pytest.raises(InputError, match=f"the scheduler at {address} went away"):
                run_study(
                    path, tmp_path / "out", cluster=address, progress=lambda _: scheduler.kill()
                )
        finally:
            scheduler.kill()


def test_a_study_gives_the_local_rows_and_failures(cluster, study, tmp_path):
    path = study("[[experiment]]\nanalogies = {}\ngrid.vectors.words = [1000, 9000, 2000, 3000]")
    remote = run_study(path, tmp_path / "remote", cluster=cluster)
    assert remote.sections == run_study(path, tmp_path / "local").sections
    assert (remote.ran, remote.failed) == (6, 2)


def test_an_address_where_nothing_answers_is_named(study, tmp_path, monkeypatch):
    monkeypatch.setattr("crossgloss.execution.cluster.CONNECT_SECONDS", 1)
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
