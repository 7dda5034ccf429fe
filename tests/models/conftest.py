"""A tiny model, and a hub of the test's own on loopback."""

import hashlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
import transformers

LABELS = ("entailment", "neutral", "contradiction")
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "Dog", "dog", "cat", "ice", "cream", "."]


@pytest.fixture
def make_model(tmp_path, monkeypatch):
    """Save a cased BERT with random weights. Each test has a cache of its own."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def make(head="BertForSequenceClassification", labels=LABELS, shard="1GB", **settings):
        sizes = {"hidden_size": 24, "intermediate_size": 32, "num_hidden_layers": 2}
        config = transformers.BertConfig(
            vocab_size=len(PIECES), id2label=dict(enumerate(labels)), **sizes, **settings
        )
        torch.manual_seed(0)
        folder = tmp_path / head
        getattr(transformers, head)(config).save_pretrained(folder, max_shard_size=shard)
        vocabulary = {piece: index for index, piece in enumerate(PIECES)}
        transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
        return folder

    return make


@dataclass
class Mirror:
    """Serves `folder` by file name as the model `name`, and answers 404 to all else.

    Each of `faults` spoils one request: with a status, or by never answering. `listings` has the
    answers to further paths, and `revisions` the folders of other commits.
    """

    name: str
    cache: Path
    folder: Path | None = None
    faults: list = field(default_factory=list)
    listings: dict = field(default_factory=dict)
    revisions: dict = field(default_factory=dict)
    asked: list = field(default_factory=list)
    closing: threading.Event = field(default_factory=threading.Event)

    def answer(self, request):
        self.asked.append(request.path)
        fault = self.faults.pop(0) if self.faults else None
        if fault == "stall":
            self.closing.wait(20)
            return
        model, _, rest = request.path[1:].partition("/resolve/")
        revision, _, name = rest.partition("/")
        file = self.revisions.get(revision, self.folder) / name if model == self.name else None
        listing = self.listings.get(request.path.partition("?")[0])
        status = fault or (200 if listing or (file and file.is_file()) else 404)
        body = b""
        if status == 200:
            body = json.dumps(listing).encode() if listing else file.read_bytes()
        request.send_response(status)
        request.send_header("Content-Length", str(len(body)))
        if status == 200:
            request.send_header(
                "X-Repo-Commit", revision if revision in self.revisions else "c" * 40
            )
            request.send_header("ETag", hashlib.sha256(body).hexdigest())
        request.end_headers()
        request.wfile.write(body if request.command == "GET" else b"")


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    found = Mirror(f"tests/{hashlib.sha256(bytes(tmp_path)).hexdigest()[:8]}", tmp_path / "hub")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            found.answer(self)

        def do_HEAD(self):
            found.answer(self)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(found.cache),
        }.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        # The client's pauses between its tries.
        monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda seconds: None)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield found
        found.closing.set()
        server.shutdown()
