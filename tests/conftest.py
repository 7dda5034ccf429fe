"""Fixtures for all tests, and the rules for those that need something beyond pip."""

import gc
import json
import os
import shutil
import subprocess
import threading
import uuid
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

from crossgloss.cli.app import main

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
HUB_MODEL = "cross-encoder/nli-MiniLM2-L6-H768"

# Importing the libraries makes millions of objects, which would be searched for cycles often.
gc.set_threshold(100_000)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


def has_hub_model():
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(HUB_MODEL, "config.json")
    except Exception:
        return False
    return True


def has_hunspell():
    command = ["hunspell", "-d", "hu_HU,sl_SI,lt_LT,en_US", "-l"]
    return shutil.which("hunspell") and not subprocess.run(command, input=b"").returncode


def find_chromium():
    # The shell draws no browser around a page, so it takes far less CPU time.
    return shutil.which("chromium-headless-shell") or shutil.which("chromium")


def has_avx2():
    from crossgloss.kernels.byte_products import IS_SUPPORTED

    return IS_SUPPORTED


def may_use_default_models():
    from huggingface_hub import try_to_load_from_cache

    from crossgloss.checking.options import CHECKING_MODEL
    from crossgloss.nli.options import MULTILINGUAL_MODEL

    cached = (
        try_to_load_from_cache(n, "config.json") for n in (CHECKING_MODEL, MULTILINGUAL_MODEL)
    )
    return os.environ.get("CROSSGLOSS_FORBID_SKIPS") or all(cached)


NEEDS = {
    "avx2": (has_avx2, "without AVX2 the product does not multiply in integers"),
    "defaults": (may_use_default_models, "the default models of `check`, 2 GB, are not cached"),
    "shared": (SHARED_DATA.is_dir, "the data sets are not in ../shared/data"),
    "hub": (has_hub_model, f"{HUB_MODEL} is neither cached nor reachable"),
    "hunspell": (has_hunspell, "hunspell with its hu, sl, lt and en-us dictionaries is missing"),
    "chromium": (find_chromium, "chromium is not on PATH"),
}


@cache
def is_available(need):
    return bool(NEEDS[need][0]())


def pytest_collection_finish():
    # Each full collection would otherwise walk the million objects of the imported libraries.
    gc.freeze()


def pytest_make_parametrize_id(val, argname):
    # Packed bytes hold the time, and workers that name a test differently refuse to start.
    return argname if isinstance(val, bytes) else None


def pytest_runtest_setup(item):
    for need, (_, reason) in NEEDS.items():
        if item.get_closest_marker(need) and not is_available(need):
            pytest.skip(reason)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # CI can install all that a test needs, except another CPU.
    is_excused = item.get_closest_marker("avx2")
    if report.skipped and os.environ.get("CROSSGLOSS_FORBID_SKIPS") and not is_excused:
        report.outcome = "failed"
        report.longrepr = f"skips are forbidden here: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _ask_hunspell_once():
    """Many tests draft from the same sample, and Hunspell is slow to start."""
    from crossgloss.text.hunspell import Speller

    ask, answers = Speller._answers, {}

    def remembering(speller, mode, words, *rest, **options):
        if (key := (speller.key, mode, *words, *options.items())) not in answers:
            answers[key] = list(ask(speller, mode, words, *rest, **options))
        return iter(answers[key])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Speller, "_answers", remembering)
        yield


@pytest.fixture(scope="session")
def shared_data():
    return SHARED_DATA


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a new file, exactly as given."""

    def write_file(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.status == 0, self.stderr
        return json.loads(self.stdout)


@pytest.fixture
def cli(capsys):
    """Run the command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Outcome(ending.value.code, *capsys.readouterr())

    return run


@dataclass
class ChatServer:
    """Answers each request by `reply(data)`: with an object or a text, a status, or raw bytes."""

    url: str = ""
    reply: object = None
    requests: list = field(default_factory=list)
    keys: set = field(default_factory=set)
    closing: threading.Event = field(default_factory=threading.Event)

    @property
    def flags(self):
        return "--llm", "tiny", "--llm-url", self.url

    @property
    def cases(self):
        return [json.loads(request["messages"][1]["content"]) for request in self.requests]

    def answer(self, http):
        self.requests.append(
            request := json.loads(http.rfile.read(int(http.headers["Content-Length"])))
        )
        self.keys.add(key := http.headers["Authorization"])
        reply = self.reply(json.loads(request["messages"][1]["content"]))
        if reply == "stall":
            self.closing.wait(20)
            return
        status, said = reply if isinstance(reply, tuple) else (reply, key)
        body = {"error": {"message": said}}
        if not isinstance(status, int):
            content = json.dumps(reply) if isinstance(reply, dict) else reply
            status, body = 200, {"choices": [{"message": {"content": content}}]}
        body = reply if isinstance(reply, bytes) else json.dumps(body).encode()
        http.send_response(status)
        http.send_header("Content-Type", "application/json")
        http.send_header("Content-Length", str(len(body)))
        http.send_header("Retry-After-Ms", "1")
        http.send_header("Location", f"{self.url}/elsewhere")
        http.end_headers()
        http.wfile.write(body)


@pytest.fixture
def chat(monkeypatch):
    """A server of the test's own that speaks the OpenAI API, with no answers in the cache."""
    found = ChatServer()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            found.answer(self)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        # The address is part of an answer's key in the cache.
        found.url = f"http://127.0.0.1:{server.server_port}/{uuid.uuid4().hex}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield found
        found.closing.set()
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium())
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A browser tab that fails the test on a script error or a request to the network."""
    faults = []
    with browser.new_context() as context:
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.route("http*://**", lambda route: (faults.append(route.request.url), route.abort()))
        yield tab
    assert not faults
