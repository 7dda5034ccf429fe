"""Uploads that stall or are abandoned take only so much, and only for so long."""

import gzip
import socket
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import httpx
import psutil
import pytest


@pytest.fixture
def address(start):
    return start()


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture
def begin(address):
    """Send a request's head and as much of its body as is given, and leave the socket open."""

    def begun(line, length, body):
        connection = socket.create_connection(("127.0.0.1", urlsplit(address).port), 60)
        head = f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
        stack.enter_context(connection).sendall(head.encode() + body)
        return connection

    with ExitStack() as stack:
        yield begun


def status(connection):
    return int(connection.recv(100).split()[1])


def soon(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.1)
    pytest.fail("It did not happen.")


def test_stalled_uploads_are_counted_before_they_are_read_and_time_out(begin, client, monkeypatch):
    monkeypatch.setattr("crossgloss.server.guards._SECONDS_OF_SILENCE", 3)
    stalled = [begin("PUT /api/documents?name=a.txt", 40_000_000, b"a") for _ in range(20)]
    stalled.append(begin("POST /api/check", 1000, b"{"))
    assert client.get("/api/drafts/hu-en/export").status_code == 200
    assert sorted(map(status, stalled)) == [408] * 9 + [429] * 12
    assert client.put("/api/documents?name=a.txt", content="A dam.").status_code == 200


def test_an_upload_that_only_trickles_is_dropped(begin, monkeypatch):
    monkeypatch.setattr("crossgloss.server.guards._SECONDS_OF_SILENCE", 1)
    connection = begin("PUT /api/documents?name=a.txt", 1000, b"a")
    connection.settimeout(0.1)

    def answer():
        with suppress(TimeoutError):
            return status(connection)
        connection.sendall(b"a")
        return None

    assert soon(answer) == 408


def test_an_abandoned_file_is_read_no_further_and_holds_up_no_export(begin, client):
    before = set(psutil.Process().children())
    client.put("/api/documents?name=a.txt", content="A dam.").raise_for_status()
    (reader,) = (
        p for p in set(psutil.Process().children()) - before if "popen" in str(p.cmdline())
    )
    idle = reader.cpu_times().user
    long_array = gzip.compress(b"[" + b"1," * 8_000_000 + b"1]")
    connection = begin("PUT /api/documents?name=a.json.gz", len(long_array), long_array)
    soon(lambda: reader.cpu_times().user > idle + 0.3)
    assert client.get("/api/drafts/hu-en/export").status_code == 200
    connection.close()
    soon(lambda: not reader.is_running())
    assert client.put("/api/documents?name=a.txt", content="A dam.").status_code == 200
