"""Whatever two reviewers do, undo and draft again, no decision is lost, doubled or revived.

Each translation belongs to one word, so a plain list of the decisions tells what must stand.
"""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from crossgloss import Draft, InputError
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.review.store import write_draft

WORDS = ["alma", "bor", "cipő", "dió", "eper"]
UNDRAFTED = ["fa", "gomb"]


def articles(draw, words, *, vary):
    for word in words:
        spell = str.title if vary and draw.random() < 0.2 else str
        targets = [f"{word}-{n}" for n in range(4) if not vary or draw.random() < 0.8]
        candidates = (Candidate(spell(t), draw.random(), sense=draw.randint(1, 2)) for t in targets)
        yield Entry(
            spell(word), tuple(candidates), 3, forms=(f"{word}t", f"{word}k"), form_counts=(2, 1)
        )


class Review:
    def __init__(self, path, seed):
        self.draw, self.path = random.Random(seed), path
        self.write(articles(self.draw, WORDS, vary=False))
        self.draft = Draft(path)
        # For each action that stands: its reviewer, and the decisions that it made.
        self.actions = []
        self.kinds, self.typed = set(), 0

    def write(self, drafted):
        write_draft(self.path, drafted, languages=("hu", "en"))

    def rerun(self):
        words = [word for word in WORDS + UNDRAFTED if self.draw.random() < 0.8]
        self.write(articles(self.draw, words, vary=True))

    def undo(self, reviewer):
        if own := [at for at, (name, _) in enumerate(self.actions) if name == reviewer]:
            self.kinds.add(f"undo {self.draft.undo(reviewer=reviewer).action}")
            del self.actions[own[-1]]

    def act(self, reviewer):
        draw, draft, self.typed = self.draw, self.draft, self.typed + 1
        entries = draft.entries().entries
        entry, other, new = draw.choice(entries), draw.choice(entries), f"new-{self.typed}"
        some = [each.target for each in entry.candidates if draw.random() < 0.5]
        forms = [form for form in entry.forms if draw.random() < 0.5]
        who = {"reviewer": reviewer, "revision": entry.revision}
        headword = draw.choice([*UNDRAFTED, entry.source, other.source, new])
        own = draw.choice(entry.candidates or [Candidate("none", 0)])
        decision = draw.choice([d for d in ("accepted", "rejected", None) if d != own.decision])
        deciding = (
            lambda: draft.decide(entry.id, own.target, decision, **who),
            {own.target: decision},
        )
        action, decided = draw.choice(
            [
                *[deciding] * 4,
                (lambda: draft.edit(entry.id, add=new, **who), {new: "accepted"}),
                (lambda: draft.add_entry(headword, [new], reviewer=reviewer), {new: "accepted"}),
                (lambda: draft.edit(entry.id, headword=new, **who), {}),
                (lambda: draft.merge(entry.id, other.id, **who), {}),
                (lambda: draft.split(entry.id, headword, forms=forms, targets=some, **who), {}),
                (lambda: draft.move_form(entry.id, "".join(forms[:1]), other.id, **who), {}),
                (lambda: draft.order(entry.id, some, **who), {}),
                (lambda: draft.split_sense(entry.id, some, **who), {}),
                (lambda: draft.join_senses(entry.id, [1, 2], **who), {}),
                (lambda: draft.label(entry.id, [new], target=own.target, **who), {}),
            ]
        )
        with suppress(InputError):
            action()
            self.actions.append((reviewer, decided))

    def verify(self):
        last = {t.lower(): d for _, decided in self.actions for t, d in decided.items()}
        entries = list(self.draft.articles())
        found = [(c.target.lower(), c.decision) for entry in entries for c in entry.candidates]
        assert sorted(p for p in found if p[1]) == sorted(p for p in last.items() if p[1])
        assert len(dict(found)) == len(found)
        assert {e.id: e.status for e in entries} == {
            e.id: e.status for e in self.draft.entries().entries
        }
        assert len(self.draft) == len(entries)


def bare(draft):
    return [replace(entry, id=0, revision=0, history=()) for entry in draft.articles()]


@pytest.mark.parametrize("seed", [*range(10), 32, 69, 428])
def test_no_decision_is_lost_doubled_or_revived(tmp_path, seed):
    review = Review(tmp_path / "x.draft", seed)
    for _ in range(80):
        reviewer, chance = review.draw.choice("AB"), review.draw.random()
        if chance < 0.12:
            review.rerun()
        else:
            (review.undo if chance < 0.35 else review.act)(reviewer)
        review.verify()
    while review.actions:
        review.undo(review.draw.choice("AB"))
        review.verify()
    assert {"undo decide", "undo merge", "undo split"} & review.kinds
    last = list(articles(review.draw, WORDS, vary=False))
    review.write(last)
    write_draft(fresh := tmp_path / "fresh.draft", last, languages=("hu", "en"))
    assert bare(review.draft) == bare(Draft(fresh))
