"""Lead each word of a rerun to the entry that it had, so that a decision follows its word."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import NamedTuple

from crossgloss.dictionary.entry import Entry
from crossgloss.review import entry_tables as rows
from crossgloss.review.events import DraftEntry
from crossgloss.text.words import fold


class Drafted(NamedTuple):
    """What a run has for one headword, as it is stored."""

    article: str
    features: bytes | None
    lines: bytes


Stored = dict[str, Drafted]


def carry_over(db: Connection, drafted: Stored) -> Stored:
    """Return the new articles under the words by which the draft knows them.

    What a reviewer has seen keeps its spelling, whatever capitals the rerun gives it, and an entry
    whose headword was edited takes in the article of that word.
    """
    reviewed = reviewed_entries(db)
    known = set(rows.column(db, "SELECT source FROM articles"))
    headwords = _headwords(drafted, reviewed, known)
    _respell_unreviewed(db, known - reviewed.keys() - drafted.keys(), headwords.values(), known)
    words = defaultdict(list)
    for word, headword in headwords.items():
        words[headword].append(word)
    carried: Stored = {}
    for headword, found in words.items():
        # The article of the edited headword speaks for the entry, and not that of the old one.
        word = max(found, key=lambda each: fold(each) != fold(headword))
        carried[headword] = new = drafted[word]
        if headword in reviewed:
            article = _with_decided(db, rows.decode(new.article), reviewed[headword])
            carried[headword] = new._replace(article=rows.encode(article))
    return carried


def reviewed_entries(db: Connection) -> dict[str, DraftEntry]:
    """Read the entries that hold a reviewer's work, by the names under which they are stored."""
    return {entry.stored_as: entry for entry in rows.played(db, rows.column(db, rows.REVIEWED))}


def _headwords(
    drafted: Stored, reviewed: Mapping[str, DraftEntry], known: set[str]
) -> dict[str, str]:
    """Name, for each new word, the reviewed entry that it belongs to, or else the word itself."""
    by_fold = {fold(word): word for word in reviewed if word not in drafted}
    # A homograph's name has its class, so a word's name changes as it gains or loses a twin.
    by_class = {(fold(reviewed[w].source), reviewed[w].pos): w for w in by_fold.values()}
    edited = {e.source: word for word, e in reviewed.items() if e.source != e.drafted_as}
    # A reviewer may have set `polish` beside a `Polish` that was there already.
    had = set(map(fold, known))
    edited_by_fold = {fold(new): word for new, word in edited.items() if fold(new) not in had}
    headwords = {}
    for word in drafted:
        if word in reviewed:
            headwords[word] = word
        elif word in edited:
            headwords[word] = edited[word]
        elif fold(word) in by_fold:
            # Of several spellings in the rerun, only the first takes the entry.
            headwords[word] = by_fold.pop(fold(word))
        else:
            headwords[word] = edited_by_fold.get(fold(word), word)
    taken = set(headwords.values())
    for word in (w for w in drafted if by_class and w not in known and headwords[w] == w):
        new = rows.decode(drafted[word].article)
        for key in ((fold(new.source), pos) for pos in (new.pos, ())):
            if key in by_class and by_class[key] not in taken:
                headwords[word] = by_class.pop(key)
                break
    return headwords


def _respell_unreviewed(
    db: Connection, leftovers: Iterable[str], headwords: Iterable[str], known: set[str]
) -> None:
    """Give the new capitals to each entry that no one has reviewed. It keeps its number."""
    spellings = {fold(headword): headword for headword in headwords if headword not in known}
    for old in leftovers:
        if new := spellings.pop(fold(old), None):
            db.execute("UPDATE articles SET source = ? WHERE source = ?", (new, old))
            db.execute("UPDATE events SET source = ? WHERE source = ?", (new, old))


def _with_decided(db: Connection, new: Entry, entry: DraftEntry) -> Entry:
    """Keep the candidates that reviewers named. They go last, so rows of features keep theirs."""
    before = rows.decode(*rows.column(db, "SELECT json FROM articles WHERE id = ?", entry.id))
    events = rows.events_of(db, rows.families(db, [entry.id])[entry.id])
    decided = [target for event in events if not event.undone for target in event.targets]
    targets = _as_decided([each.target for each in new.candidates], decided)
    candidates = [replace(c, target=t) for c, t in zip(new.candidates, targets, strict=True)]
    candidates += [
        replace(each, sense=1)
        for each in before.candidates
        if each.target in decided and each.target not in targets
    ]
    name = new.name if new.source in (before.source, entry.source) else before.name
    return replace(new, source=before.source, name=name, candidates=tuple(candidates))


def _as_decided(targets: Sequence[str], decided: Sequence[str]) -> list[str]:
    spellings = {fold(word): word for word in decided if word not in targets}
    return [word if word in decided else spellings.pop(fold(word), word) for word in targets]


@dataclass(frozen=True)
class Rejections:
    """The entries that share their headword with another but for its capitals, by that word.

    Homographs are two words, and what is rejected in one says nothing of the other.
    """

    twins: Mapping[str, Sequence[DraftEntry]]

    @classmethod
    def of(cls, db: Connection) -> "Rejections":
        """Read the twins of a draft."""
        query = "SELECT fold(headword), json_group_array(id) FROM entries GROUP BY 1"
        found = db.execute(f"{query} HAVING count(*) > 1").fetchall()
        return cls({word: list(rows.load(db, json.loads(numbers))) for word, numbers in found})

    @property
    def numbers(self) -> list[int]:
        """The `id` of each twin."""
        return [entry.id for twins in self.twins.values() for entry in twins]

    def applied(self, entry: DraftEntry) -> DraftEntry:
        """Reject in an entry what is undecided there and rejected under another spelling."""
        alike = self.twins.get(fold(entry.source), ())
        if not (alike or entry.revision):
            return entry
        twins = [entry, *(twin for twin in alike if not (twin.homograph and entry.homograph))]
        is_accepted = entry.status == "accepted"
        if not is_accepted and any(twin.headword_rejected for twin in twins):
            return replace(entry, headword_rejected=True)
        rejected = {fold(c.target) for t in twins for c in t.candidates if c.decision == "rejected"}
        if not rejected:
            return entry
        candidates = (
            replace(each, decision="rejected")
            if not each.decision and fold(each.target) in rejected
            else each
            for each in entry.candidates
        )
        return replace(entry, candidates=tuple(candidates))
