"""Lead each word of a rerun to the entry that it had, so that a decision follows its word."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from sqlite3 import Connection

from crossgloss.dictionary.entry import Entry
from crossgloss.review import entry_tables as rows
from crossgloss.review.events import DraftEntry
from crossgloss.text.words import fold

Stored = dict[str, tuple[str, bytes | None]]
"""The encoded article and the features of each headword."""


def carry_over(db: Connection, drafted: Stored) -> Stored:
    """Return the new articles under the words by which the draft knows them.

    What a reviewer has seen keeps its spelling, whatever capitals the rerun gives it, and an entry
    whose headword was edited takes in the article of that word.
    """
    reviewed = {entry.drafted_as: entry for entry in reviewed_entries(db)}
    known = set(rows.column(db, "SELECT source FROM articles"))
    places = _places(drafted, reviewed, known)
    _respell_unreviewed(db, known - reviewed.keys() - drafted.keys(), places.values(), known)
    words = defaultdict(list)
    for word, place in places.items():
        words[place].append(word)
    carried: Stored = {}
    for place, found in words.items():
        # The article of the edited headword speaks for the entry, and not that of the old one.
        word = max(found, key=lambda each: fold(each) != fold(place))
        encoded, features = drafted[word]
        if place in reviewed:
            (before,) = rows.column(db, "SELECT json FROM articles WHERE source = ?", place)
            article = _with_decided(rows.decode(encoded), rows.decode(before), reviewed[place])
            encoded = rows.encode(article)
        carried[place] = encoded, features
    return carried


def reviewed_entries(db: Connection) -> list[DraftEntry]:
    """Read the entries that hold a reviewer's work."""
    entries = rows.load(db, rows.column(db, "SELECT id FROM entries WHERE revision > 0"))
    return [entry for entry in entries if any(not event.undone for event in entry.history)]


def _places(
    drafted: Iterable[str], reviewed: Mapping[str, DraftEntry], known: set[str]
) -> dict[str, str]:
    """Name, for each new word, the reviewed entry that it belongs to, or else the word itself."""
    words = dict.fromkeys(drafted)
    by_fold = {fold(word): word for word in reviewed if word not in words}
    edited = {e.source: word for word, e in reviewed.items() if e.source != word}
    # A reviewer may have set `polish` beside a `Polish` that was there already.
    had = set(map(fold, known))
    edited_by_fold = {fold(new): word for new, word in edited.items() if fold(new) not in had}
    places = {}
    for word in words:
        if word in reviewed:
            places[word] = word
        elif word in edited:
            places[word] = edited[word]
        elif fold(word) in by_fold:
            # Of several spellings in the rerun, only the first takes the entry.
            places[word] = by_fold.pop(fold(word))
        else:
            places[word] = edited_by_fold.get(fold(word), word)
    return places


def _respell_unreviewed(
    db: Connection, leftovers: Iterable[str], places: Iterable[str], known: set[str]
) -> None:
    """An entry that no one has reviewed takes the new capitals, and keeps its number."""
    spellings = {fold(place): place for place in places if place not in known}
    for old in leftovers:
        if new := spellings.pop(fold(old), None):
            db.execute("UPDATE articles SET source = ? WHERE source = ?", (new, old))
            db.execute("UPDATE events SET source = ? WHERE source = ?", (new, old))


def _with_decided(new: Entry, before: Entry, entry: DraftEntry) -> Entry:
    """Decided candidates that the rerun lacks go last, so the rows of features keep their own."""
    decided = [event.target for event in entry.history if event.target and not event.undone]
    targets = _respelt([each.target for each in new.candidates], decided)
    candidates = [replace(c, target=t) for c, t in zip(new.candidates, targets, strict=True)]
    last_sense = max((each.sense for each in candidates), default=0)
    candidates += [
        replace(each, sense=last_sense + each.sense)
        for each in before.candidates
        if each.target in decided and each.target not in targets
    ]
    name = new.name if new.source in (before.source, entry.source) else before.name
    return replace(new, source=before.source, name=name, candidates=tuple(candidates))


def _respelt(targets: Sequence[str], decided: Sequence[str]) -> list[str]:
    spellings = {fold(word): word for word in decided if word not in targets}
    return [word if word in decided else spellings.pop(fold(word), word) for word in targets]
