"""A small draft, a model with known answers, a server on loopback, and a browser's tab on it."""

import re
import socket
import threading
from contextlib import ExitStack

import numpy as np
import pytest
import uvicorn
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

from crossgloss import Draft, create_app, load_classifier
from crossgloss.dictionary.entry import Candidate, Entry, Line, Quotation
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
        forms=("vár", "várban"),
        examples=(Quotation("😀 A vár magas.", 4, 7, HOSTILE, "The castle is tall."),),
    )
    articles = [
        castle,
        Entry("ház", (Candidate("hose", 0.8), Candidate("home", 0.4)), frequency=5000),
        Entry("lovat", (Candidate("horse", 0.7),), frequency=4000, doubtful=True),
        Entry(HOSTILE, (Candidate(HOSTILE, 0.6),), frequency=3000),
        *(Entry(f"szó{n}", (Candidate(f"word{n}", 0.5),), frequency=900 - n) for n in range(96)),
    ]
    lines = Line("vár", "Anna vár.", "Anna waits.", "a"), Line("várban", "A várban él.", None, "b")
    write_draft(
        tmp_path / "hu-en.draft", articles, languages=("hu", "en"), concordances={"vár": lines}
    )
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


class Tab:
    """A page, with what a person does at its keyboard."""

    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def keys(self, *keys):
        for key in keys:
            self.keyboard.press(key)

    def answer(self, key, text=""):
        """Open a dialog with a key, type into it, and wait until it has closed."""
        self.keys(key)
        self.keyboard.type(text)
        self.confirm()

    def confirm(self):
        self.keys("Enter")
        expect(self.locator("dialog")).to_have_count(0)

    def button(self, name):
        return self.get_by_role("button", name=name, exact=True)

    def require_accessible(self):
        """Put the page to axe: narrow and dark, and then wide and light."""
        for width, scheme in ((380, "dark"), (1280, "light")):
            self.set_viewport_size({"width": width, "height": 800})
            self.emulate_media(color_scheme=scheme)
            found = Axe().run(self.page).response["violations"]
            serious = [each for each in found if each["impact"] in ("serious", "critical")]
            assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
            assert self.evaluate("document.documentElement.scrollWidth") <= width


@pytest.fixture
def visit(browser, start):
    """Open a screen. A script error, or a request to anywhere else, fails the test."""
    faults = []
    expect.set_options(timeout=30_000)

    def opened(path, **options):
        address = start(**options)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.route(
            lambda url: not url.startswith((f"{address}/", "blob:")),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page.goto(address + path)
        return Tab(page)

    with browser.new_context(reduced_motion="reduce") as context:
        yield opened
    assert not faults
