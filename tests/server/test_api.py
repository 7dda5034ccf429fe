"""The HTTP API answers as the commands do, and refuses what it should."""

import io
import json
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

import crossgloss
from crossgloss.core.progress import Step
from crossgloss.explainers.registry import METHODS
from crossgloss.server.batching import QueueFullError, WorkQueue
from crossgloss.server.recent import RecentItems

SMALL_MODEL = Path(__file__).parents[1] / "released" / "model-lstm-2"
EVIDENCE = "The dam opened in 1931. The dam is 40 metres tall."
CHECK = {"text": "The dam opened in 1931. The dam is 90 metres tall.", "evidence": [EVIDENCE]}
PAIR = {"premise": "A dog runs.", "hypothesis": "A dog runs not."}
DRAFT = "/api/drafts/hu-en"


@pytest.fixture
def connect(start):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            httpx.Client(base_url=start(**options), timeout=60, trust_env=False)
        )


@pytest.fixture
def client(connect):
    return connect()


def streamed(client, body):
    return list(map(json.loads, client.post("/api/check/stream", json=body).text.splitlines()))


def test_eight_clients_get_what_the_commands_print(connect, cli, write):
    client, evidence = connect(model=SMALL_MODEL), write(EVIDENCE, "evidence.txt")
    texts = [f"The dam is {10 * n} metres tall. A man sleeps." for n in range(8)]
    bodies = [{"text": text, "evidence": {str(evidence): EVIDENCE}} for text in texts]
    pairs = [{"premise": EVIDENCE, "hypothesis": text} for text in texts]
    with ThreadPoolExecutor(8) as pool:
        checks = list(pool.map(lambda body: client.post("/api/check", json=body).json(), bodies))
        found = list(pool.map(lambda body: client.post("/api/explain", json=body).json(), pairs))
    flags = "--model", SMALL_MODEL, "--json"
    for text, checked, explained in zip(texts, checks, found, strict=True):
        assert checked == cli("check", write(text), "--evidence", evidence, *flags).json
        printed = cli("explain", EVIDENCE, text, *flags).json
        assert (explained.keys(), explained["label"]) == (printed.keys(), printed["label"])
        assert explained["probabilities"] == pytest.approx(printed["probabilities"], abs=1e-5)


def test_options_hold_for_their_own_request_alone(client):
    assert (
        client.post("/api/check", json=CHECK | {"threshold": 0}).json()["counts"]["supported"] == 2
    )
    assert client.post("/api/check", json=CHECK).json()["counts"]["supported"] == 1
    assert "xx" in client.post("/api/check", json=CHECK | {"language": "xx"}).json()["warnings"][0]
    assert client.post("/api/explain", json=PAIR | {"method": "lime"}).json()["method"] == "lime"
    assert client.post("/api/explain", json=PAIR).json()["method"] == "occlusion"


def test_a_struck_word_moves_the_verdict(client, overlap):
    answer = client.post("/api/explain/verdict", json=PAIR | {"without_hypothesis": [3]})
    assert (answer.json()["label"], overlap.hypotheses[-1]) == ("entailment", "A dog runs.")


def test_an_upload_is_checked_a_claim_at_a_time_and_only_an_edit_again(client, overlap):
    upload = client.put("/api/documents?name=../dam.md", content=f"# Dam\n\n{EVIDENCE}").json()
    body = {"text": CHECK["text"], "documents": [upload["id"]]}
    *lines, last = streamed(client, body)
    assert [line["claim"] for line in lines if "claim" in line] == last["checked"]["claims"]
    assert last["checked"]["claims"][0]["passages"][0]["headings"] == ["Dam"]
    assert "90" in client.get(f"/api/checks/{last['id']}/report").text
    body["text"] = body["text"].replace("The dam opened in 1931", "In 1931 the dam opened then")
    overlap.hypotheses.clear()
    again = streamed(client, body | {"earlier": last["id"]})[-1]["checked"]
    assert set(overlap.hypotheses) == {"In 1931 the dam opened then."}
    assert again == client.post("/api/check", json=body).json()
    other = streamed(client, body | {"earlier": last["id"], "threshold": 0})[-1]["checked"]
    assert other["counts"]["supported"] == 2


def test_evidence_is_never_a_path(client, write):
    answer = client.post("/api/check", json=CHECK | {"evidence": str(write(EVIDENCE))})
    assert answer.json()["counts"]["supported"] == 0


def test_a_review(client, draft):
    found = client.get(f"{DRAFT}/entries?q=CASTLE&limit=5&offset=0").json()
    assert (found["total"], found["entries"][0]["source"]) == (1, "vár")
    first = {"target": "wait", "confidence": 0.9, "decision": None}
    assert found["entries"][0]["candidates"][0].items() >= first.items()
    decision = {"source": "vár", "target": "wait", "decision": "accepted", "reviewer": "A"}
    assert client.post(f"{DRAFT}/decisions", json=decision).json()["status"] == "accepted"
    assert draft.entry("vár").candidates[0].reviewer == "A"
    other = client.post(
        f"{DRAFT}/decisions", json=decision | {"decision": "rejected", "reviewer": "B"}
    )
    assert (other.status_code, other.json()["entry"]["revision"]) == (409, 1)
    imported = client.put(f"{DRAFT}/imports", content="source,target,decision\nház,home,accept")
    assert imported.json()["imported"] == 1
    assert client.post(f"{DRAFT}/accept-above", json={"confidence": 0.7}).json() == {"entries": 1}
    assert client.post(f"{DRAFT}/undo", json={}).json()["action"] == "accept_above"
    assert client.get(DRAFT).json()["counts"]["accepted"] == 2
    assert len(client.get(f"{DRAFT}/export?accepted=true").text.splitlines()) == 3
    archive = zipfile.ZipFile(io.BytesIO(client.get(f"{DRAFT}/export?format=ifo").content))
    assert sorted(archive.namelist()) == ["hu-en.dict", "hu-en.idx", "hu-en.ifo", "hu-en.syn"]


def test_bad_input_gets_the_usual_message(client):
    decision = {"source": "vár", "target": "wait", "decision": "accepted"}
    for path, body, status, message in [
        ("/api/check", CHECK | {"threshold": 2}, 400, "`threshold` is 2; give a value from 0 to 1"),
        ("/api/check", CHECK | {"treshold": 1}, 400, "try `threshold`"),
        ("/api/check", {"text": "A dam."}, 400, "`evidence` is missing"),
        ("/api/check", CHECK | {"text": ""}, 400, "no sentences"),
        ("/api/check", CHECK | {"documents": ["x"]}, 404, "upload it again"),
        ("/api/check", [], 400, "send a JSON object"),
        ("/api/explain", PAIR | {"premise": " "}, 400, "the premise is empty"),
        ("/api/explain", PAIR | {"method": "gradient"}, 400, "choose one of occlusion"),
        ("/api/explain/verdict", PAIR | {"without_premise": [9]}, 400, "no token 9"),
        (f"{DRAFT}/decisions", decision | {"decision": "yes"}, 400, "choose one of accepted"),
        (f"{DRAFT}/decisions", decision | {"target": "x"}, 404, "no candidate"),
        (f"{DRAFT}/learn", {}, 400, "learning needs 5 of each"),
        ("/api/drafts/other/decisions", decision, 404, "this server has hu-en"),
        *(
            ("/api/check", CHECK | {name: str(SMALL_MODEL)}, 400, "chosen when the server starts")
            for name in ("model", "vectors", "encoder", "calibration")
        ),
    ]:
        answer = client.post(path, json=body)
        assert (answer.status_code, message in answer.json()["error"]) == (status, True), (
            answer.text
        )
    assert "from 0 to 1,000" in client.get(f"{DRAFT}/entries?limit=-1").json()["error"]
    assert "choose one of tei" in client.get(f"{DRAFT}/export?format=../x").json()["error"]
    assert (
        "dam.pdf: " in client.put("/api/documents?name=dam.pdf", content="%PDF-1").json()["error"]
    )


SCALARS = st.sampled_from([None, True, -1, 2**70, 0.5, "", "vár", "wait", "\ud800", "a\0b", "."])
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(st.just("a"), SCALARS)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=400)
@given(st.data())
def test_no_value_makes_the_server_fail(client, data):
    path, body = data.draw(
        st.sampled_from(
            [
                ("/api/check", CHECK | dict.fromkeys(["question", "language", "documents"])),
                ("/api/explain", PAIR | dict.fromkeys(["seed", "method", "max_calls"])),
                (f"{DRAFT}/decisions", {"source": 1, "target": "wait", "decision": "accepted"}),
                (f"{DRAFT}/merge", {"source": 5, "into": 6}),
                (f"{DRAFT}/split", {"source": 1, "headword": "a", "forms": [], "targets": ["war"]}),
                (f"{DRAFT}/move-form", {"source": 1, "form": "várban", "to": 2}),
                (f"{DRAFT}/entries", {"headword": "b", "targets": ["c"], "pos": ["noun"]}),
                (f"{DRAFT}/labels", {"source": 1, "usage": ["rare"], "target": "wait"}),
                (f"{DRAFT}/order", {"source": 1, "targets": ["wait"]}),
                (f"{DRAFT}/join-senses", {"source": 1, "senses": [1, 2]}),
                (f"{DRAFT}/example", {"source": 1, "text": "Anna vár.", "target": "wait"}),
                ("/api/layout", {"text": "a | b", "around": [0, 1], "document": None}),
                (
                    f"{DRAFT}/edits",
                    dict.fromkeys(["note", "add", "reviewer", "pos"]) | {"source": 2},
                ),
            ]
        )
    )
    changed = body | {data.draw(st.sampled_from(sorted(body))): data.draw(VALUES)}
    headers = {"Content-Type": "application/json"}
    assert client.post(path, content=json.dumps(changed), headers=headers).status_code < 500


def test_pages_of_other_sites_are_refused(client):
    for headers in (
        {"Host": "dictionary.example"},
        {"Host": "localhost.example"},
        {"Origin": "http://dictionary.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert client.get(f"{DRAFT}/entries", headers=headers).status_code == 403
    own = client.get(DRAFT, headers={"Origin": str(client.base_url).rstrip("/")})
    assert own.status_code == 200
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]


def test_with_a_token_every_route_but_health_needs_it(connect, write):
    client = connect(token_file=write("s3cret\n"), allow_host=["dictionary.example"])
    for path, verbs in client.get("/openapi.json").json()["paths"].items():
        for verb in verbs:
            answer = client.request(verb, path, headers={"Authorization": "Bearer wrong"})
            assert answer.status_code == (200 if path == "/api/health" else 401)
    headers = {"Authorization": "Bearer s3cret", "Host": "dictionary.example"}
    assert client.get(DRAFT, headers=headers).status_code == 200
    assert client.get(DRAFT, headers=headers | {"Host": "other.example"}).status_code == 403


def test_an_oversized_body_is_refused_with_or_without_a_length(connect):
    client = connect(max_request_mb=0.001, max_upload_mb=0.002)
    assert client.post("/api/check", json=CHECK | {"text": "a " * 600}).status_code == 413
    assert client.post("/api/check", content=iter([b" " * 600] * 2)).status_code == 413
    assert client.put("/api/documents?name=a.txt", content="a " * 600).status_code == 200
    assert client.put("/api/documents?name=a.txt", content=iter([b"a " * 1200])).status_code == 413


def test_a_full_queue_answers_429_while_the_review_goes_on(connect, overlap):
    client = connect(max_waiting=2)
    overlap.may_answer.clear()
    with ThreadPoolExecutor(4) as pool:
        first = pool.submit(client.post, "/api/explain", json=PAIR)
        assert overlap.entered.wait(60)
        rest = [pool.submit(client.post, "/api/check", json=CHECK) for _ in range(3)]
        refused = next(as_completed(rest)).result()
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert client.get(f"{DRAFT}/entries").status_code == 200
        overlap.may_answer.set()
    assert sorted(each.result().status_code for each in [first, *rest]) == [200, 200, 200, 429]


def test_what_waits_together_is_one_batch_and_a_bad_item_fails_alone():
    queue, batches, begun, go = WorkQueue(4), [], threading.Event(), threading.Event()

    def invert(numbers):
        batches.append(numbers)
        return [1 / number for number in numbers]

    queue.call(lambda: begun.set() or go.wait(60))
    assert begun.wait(60)
    answers = [queue.submit(invert, number) for number in (1, 2, 3, 0)]
    with pytest.raises(QueueFullError):
        queue.submit(invert, 4)
    answers.pop(2).cancel()
    answers.append(queue.submit(invert, 4))
    go.set()
    assert [answers[at].result(60) for at in (0, 1, 3)] == [1, 0.5, 0.25]
    assert (batches[0], type(answers[2].exception())) == ([1, 2, 0, 4], ZeroDivisionError)
    queue.close()


def test_what_is_remembered_is_bounded():
    recent = RecentItems(count=3, size=10)
    for key in "abc":
        recent.put(key, key, 3)
    recent.get("a")
    recent.put("d", "d", 1)
    assert list(map(recent.get, "abcd")) == ["a", None, "c", "d"]
    recent.put("e", "e", 99)
    assert list(filter(recent.get, "abcde")) == ["e"]


def test_a_server_that_cannot_start_says_why(cli, start, draft, write):
    for flags, message in [
        (["--host", "0.0.0.0"], "give --token-file"),
        (["--port", urlsplit(start()).port], "choose another --port"),
        (["--port", 0, write("not a draft")], "not a draft"),
        (["--port", 0, draft.path, draft.path], "also called 'hu-en'"),
        (["--port", 0, "--token-file", write("", "token")], "a token is one word"),
    ]:
        refused = cli("serve", *flags)
        assert (refused.status, message in refused.stderr) == (2, True), refused.stderr


def test_a_killed_server_has_lost_no_decision_that_it_confirmed(draft):
    command = [sys.executable, "-m", "crossgloss", "serve", draft.path, "--port", "0"]
    confirmed = []

    def decide(number):
        body = {"source": f"szó{number}", "target": f"word{number}", "decision": "accepted"}
        with suppress(httpx.TransportError):
            client.post(f"{DRAFT}/decisions", json=body).raise_for_status()
            if number % 2:
                merge = {"source": body["source"], "into": "ház"}
                client.post(f"{DRAFT}/merge", json=merge).raise_for_status()
            confirmed.append(("ház" if number % 2 else body["source"], body["target"]))
            if len(confirmed) >= 30:
                server.kill()

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            with (
                httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
                ThreadPoolExecutor(4) as pool,
            ):
                list(pool.map(decide, range(96)))
        finally:
            server.kill()
    stored = crossgloss.Draft(draft.path).entries(status="accepted", limit=100).entries
    assert 30 <= len(confirmed) < 96
    assert set(confirmed) <= {
        (e.source, c.target) for e in stored for c in e.candidates if c.decision
    }


@pytest.mark.parametrize("mounted", [True, False])
def test_the_guards_hold_under_a_prefix(draft, model, write, mounted):
    app = crossgloss.create_app(draft, model=model, token_file=write("s3cret"))
    outer = Starlette(routes=[Mount("/gloss", app)]) if mounted else app
    client = TestClient(outer, "http://localhost", root_path="" if mounted else "/gloss")
    token = {"Authorization": "Bearer s3cret"}
    for path, headers, status in [
        (DRAFT, {}, 401),
        (DRAFT, token | {"Origin": "http://other.example"}, 403),
        (DRAFT, token, 200),
        ("/a-route-of-a-later-release", {}, 401),
        ("/api/health", {}, 200),
        ("/review", {}, 200),
        ("/static/api.js", {}, 200),
    ]:
        assert client.get(f"/gloss{path}", headers=headers).status_code == status, path


def test_a_report_holds_the_whole_source_only_if_asked(client):
    asked = CHECK | {
        "evidence": ["Keepers earn 9100.\n\n" + "Rain fell. " * 30 + f"\n\n{EVIDENCE}"]
    }
    last = json.loads(client.post("/api/check/stream", json=asked).text.splitlines()[-1])
    report = f"/api/checks/{last['id']}/report"
    pages = client.get(report).text, client.get(report, params={"whole_sources": True}).text
    assert ["9100" in page for page in pages] == [False, True]
    upload = client.put("/api/documents?name=report.html", content=pages[0]).json()["id"]
    again = client.post("/api/check", json=CHECK | {"documents": [upload]}).json()
    assert again["counts"]["supported"] == 1
    assert again["warnings"] == ["report.html is a result of crossgloss, so it is not evidence."]


def test_an_explanation_ends_when_its_client_leaves(client, monkeypatch):
    ended = threading.Event()

    def endless(classifier, pairs, settings):
        try:
            for step in range(6000):
                settings.progress(Step("Asking the model", step, None, "calls"))
                time.sleep(0.01)
        finally:
            ended.set()

    monkeypatch.setitem(METHODS._entries, "lime", replace(METHODS["lime"], attribute=endless))
    with pytest.raises(httpx.ReadTimeout):
        client.post("/api/explain", json=PAIR | {"method": "lime"}, timeout=1)
    assert ended.wait(30)


def test_an_editors_decisions_are_rows_that_calibrate(client, model, write):
    text = " ".join(f"The dam opened in 1931. The dam is {90 + n} metres tall." for n in range(20))
    last = streamed(client, CHECK | {"text": text})[-1]
    decisions = [{"start": c["start"], "decision": "confirmed"} for c in last["checked"]["claims"]]
    labels = f"/api/checks/{last['id']}/labels"
    rows = client.post(labels, json={"decisions": decisions}).text
    assert [json.loads(row)["label"] for row in rows.splitlines()] == [
        "supported",
        "unsupported",
    ] * 20
    assert 0 < crossgloss.calibrate_claims(write(rows, "labels.jsonl"), model=model).threshold < 1
    stray = client.post(labels, json={"decisions": [{"start": 1, "decision": "dismissed"}]})
    assert "no claim begins at 1" in stray.json()["error"]
