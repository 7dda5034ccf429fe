"""A small draft, a model with known answers, and a server of the test's own on loopback."""

import re
import socket
import threading
from contextlib import ExitStack

import numpy as np
import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount

from crossgloss import Draft, create_app, load_classifier
from crossgloss.dictionary.entry import Candidate, Entry, Quotation
from crossgloss.review.store import write_draft

HOSTILE = '<img src=x onerror="throw 1">'


class Overlap:
    """Entails a hypothesis whose words the premise has; another number or `not` contradicts."""

    __name__ = "overlap"

    def __init__(self):
        self.hypotheses = []
        self.entered, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()

    def __call__(self, premises, hypotheses):
        self.entered.set()
        assert self.may_answer.wait(60)
        self.hypotheses += hypotheses
        return np.array(list(map(self.judge, premises, hypotheses)))

    @staticmethod
    def judge(premise, hypothesis):
        known, said = (set(re.findall(r"\w+", text.lower())) for text in (premise, hypothesis))
        if any(word.isdigit() or word == "not" for word in said - known):
            return [0.01, 0.01, 0.98]
        return [0.98, 0.01, 0.01] if said <= known else [0.01, 0.98, 0.01]


@pytest.fixture
def overlap():
    return Overlap()


@pytest.fixture
def model(overlap):
    return load_classifier(overlap, labels=["entailment", "neutral", "contradiction"])


@pytest.fixture
def draft(tmp_path):
    castle = Entry(
        "vár",
        tuple(map(Candidate, ("wait", "castle", "war"), (0.9, 0.6, 0.2))),
        frequency=9000,
        examples=(Quotation("😀 A vár magas.", 4, 7, HOSTILE, "The castle is tall."),),
    )
    articles = [
        castle,
        Entry("ház", (Candidate("hose", 0.8), Candidate("home", 0.4)), frequency=5000),
        Entry("lovat", (Candidate("horse", 0.7),), frequency=4000),
        Entry(HOSTILE, (Candidate(HOSTILE, 0.6),), frequency=3000),
        *(Entry(f"szó{n}", (Candidate(f"word{n}", 0.5),), frequency=900 - n) for n in range(96)),
    ]
    write_draft(tmp_path / "hu-en.draft", articles, languages=("hu", "en"))
    return Draft(tmp_path / "hu-en.draft")


@pytest.fixture
def start(draft, model, overlap):
    """Start a server in a thread, and give its address."""

    def started(drafts=(draft,), prefix=None, **options):
        app = create_app(drafts, **{"model": model} | options)
        app = Starlette(routes=[Mount(prefix, app)]) if prefix else app
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        listener = stack.enter_context(socket.socket(proto=socket.IPPROTO_TCP))
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        stack.callback(thread.join, 30)
        stack.callback(setattr, server, "should_exit", True)
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    with ExitStack() as stack:
        yield started
        overlap.may_answer.set()
