"""An LLM's answer is evidence for a draft, worth as much as it proves to be on the seeds."""

import random
from pathlib import Path

import pytest

import crossgloss
from crossgloss import Draft, InputError
from crossgloss.models import llm

SENTENCES = Path(__file__).parents[2] / "examples" / "dictionary" / "sentences.tsv"
NAMES = [a + b + c + "ex" for a in "bdfglmps" for b in "aiou" for c in "klmnr"]
TRUTH = {name: name[::-1] + "um" for name in NAMES}


def said(words):
    return f"{' '.join(words).capitalize()}."


@pytest.fixture
def draft(chat, tmp_path, write):
    """Draft between two made-up languages, from text that leaves each word in some doubt."""
    chance = random.Random(0)
    lines = [chance.sample(NAMES, 8) for _ in range(40)]
    pairs = (f"{said(words)}\t{said(sorted(map(TRUTH.get, words)))}" for words in lines)
    parallel = write("\n".join(pairs), "secret-name.tsv")

    def run(seeds=(), **options):
        path = tmp_path / "made-up.draft"
        summary = crossgloss.draft_dictionary(
            path,
            languages=("qaa", "qab"),
            parallel=[parallel],
            seeds=[(word, TRUTH[word]) for word in seeds],
            encoder="none",
            **options,
        )
        return summary, {entry.source: entry for entry in Draft(path).articles()}

    run.llm = {"llm": "tiny", "llm_url": chat.url}
    return run


def right(entries):
    new = [entry for entry in entries.values() if entry.is_new]
    return sum(entry.candidates[0].target == TRUTH[entry.source] for entry in new) / len(new)


def test_a_good_model_is_heeded_and_a_poor_one_is_not(draft, chat):
    seeds = NAMES[::2]
    alone = right(draft(seeds)[1])
    chat.reply = lambda case: {"translations": [TRUTH[case["headword"]]]}
    good = right(draft(seeds, **draft.llm)[1])
    chat.reply = lambda case: {"translations": ["nonsense", *case["candidates"][:1]]}
    poor = right(draft(seeds, **draft.llm | {"llm": "poor"})[1])
    assert (alone < 0.85, good, poor) == (True, 1, pytest.approx(alone, abs=0.06))


def test_a_request_has_examples_and_other_seeds_but_never_its_own_answer(draft, chat):
    chat.reply = lambda case: {"translations": []}
    summary, entries = draft(NAMES[::2], **draft.llm)
    assert summary.llm == {"asked": sum(e.is_new for e in entries.values()), "unanswered": 0}
    assert {case["headword"] for case in chat.cases} & {*NAMES[::2]}
    for case in chat.cases:
        assert all(case["headword"] in example[0].lower() for example in case["examples"])
        assert len(case["known_pairs"].keys() - {case["headword"]}) == 5
        assert all(known == [TRUTH[word]] for word, known in case["known_pairs"].items())
    assert any(case["examples"] for case in chat.cases)
    assert "secret-name" not in str(chat.requests)


def test_its_words_are_marked_and_are_no_decisions(draft, chat, tmp_path):
    chat.reply = lambda case: {"translations": ["new word", "=cmd()", case["candidates"][-1]]}
    summary, entries = draft(max_words=5, **draft.llm)
    assert "llm" in summary.evidence
    for case in chat.cases:
        candidates = entries[case["headword"]].candidates
        assert {c.target for c in candidates} == {"new word", *case["candidates"]}
        assert {c.target for c in candidates if "llm" in c.evidence} == {
            "new word",
            case["candidates"][-1],
        }
        assert not any(c.known or c.decision for c in candidates)
    review = Draft(tmp_path / "made-up.draft")
    entry = review.entries().entries[0]
    review.decide(entry.id, "new word", "rejected")
    draft(max_words=5, **draft.llm)
    again = review.entry(entry.id)
    assert [c.decision for c in again.candidates if c.target == "new word"] == ["rejected"]


def test_a_failure_leaves_the_entry_as_it_was_and_a_rerun_asks_only_for_it(
    draft, chat, monkeypatch
):
    monkeypatch.setattr(llm, "_RETRIES", 0)
    plain = draft(max_words=5)[1]
    unlucky, broken, *_ = plain
    faults = {unlucky: 429, broken: '{"translations": "dog"}'}
    chat.reply = lambda case: faults.get(case["headword"], {"translations": ["new"]})
    summary, entries = draft(max_words=5, **draft.llm)
    assert summary.llm == {"asked": 5, "unanswered": 2}
    assert {word for word in plain if entries[word] == plain[word]} == faults.keys()
    faults.clear()
    assert draft(max_words=5, **draft.llm)[0].llm["unanswered"] == 0
    assert len(chat.requests) == 7


def test_a_wrong_key_is_an_error_after_the_draft_is_safe(draft, chat, tmp_path):
    chat.reply = lambda case: 401
    with pytest.raises(InputError, match=r"OPENAI_API_KEY.*written without"):
        draft(max_words=5, **draft.llm)
    assert len(list(Draft(tmp_path / "made-up.draft").articles())) == 5


def test_the_command_announces_what_it_sends_and_withholds_what_offends(cli, chat, tmp_path):
    chat.reply = lambda case: {"translations": ["motherfucker", "lovely"]}
    files = "--parallel", SENTENCES, "-o", tmp_path / "d.draft", "--max-words", 3
    outcome = cli("dictionary", "draft", "--languages=hu,en", "--encoder=none", *files, *chat.flags)
    assert f"Sending {len(chat.requests)} requests to tiny at {chat.url}" in outcome.stderr
    assert "from Hungarian to English" in chat.requests[0]["messages"][0]["content"]
    cli("dictionary", "export", tmp_path / "d.draft", "-o", table := tmp_path / "d.tsv")
    assert ("lovely" in table.read_text("utf-8"), "fuck" in table.read_text("utf-8")) == (
        True,
        False,
    )
