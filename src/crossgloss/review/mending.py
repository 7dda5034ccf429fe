"""Move a reviewer's work to the right headword, when a rerun has read a word's forms anew."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from sqlite3 import Connection

from crossgloss.dictionary.entry import Entry
from crossgloss.dictionary.formats.base import DOUBTFUL
from crossgloss.review import entry_tables as rows
from crossgloss.review.events import DraftEntry
from crossgloss.review.rerun import reviewed_entries
from crossgloss.text.words import fold


def follow_mended_headwords(db: Connection, drafted: Sequence[Entry]) -> None:
    """Let decisions follow the forms of their word to its heirs: from `éle` to `élet`, life.

    A headword that a reviewer has added, edited, rejected, merged or split is their own decision,
    and stays.
    """
    reviewed, articles = reviewed_entries(db), {rows.name_of(each): each for each in drafted}
    query = "SELECT source, json FROM articles"
    if all(
        name in articles and _forms(rows.decode(old)).keys() <= _forms(articles[name]).keys()
        for name, old in db.execute(f"{query} WHERE id IN ({rows.REVIEWED})").fetchall()
    ):
        return
    stored = {name: _forms(rows.decode(old)) for name, old in db.execute(query)}
    tied = set(rows.column(db, f"SELECT source FROM articles WHERE id IN ({rows.TIED})"))
    # A word that only changes its capitals has gained no form.
    respelt = {fold(name): forms for name, forms in stored.items() if name not in articles}
    gained_by = defaultdict(list)
    for name in (each for each in articles if each not in tied):
        for form in _forms(articles[name]).keys() - stored.get(name, respelt.get(fold(name), ())):
            gained_by[form].append(name)
    spellings = {fold(name): name for name in articles}
    for name, entry in reviewed.items():
        same = articles.get(name) or articles.get(spellings.get(fold(name), ""))
        kept = _forms(same) if same else {}
        heirs = {
            n: articles[n] for form in stored[name] if form not in kept for n in gained_by[form]
        }
        heirs = {n: heir for n, heir in heirs.items() if _succeeds(heir, entry, same)}
        is_typed = any(event.field == "headword" and not event.undone for event in entry.history)
        if heirs and not (is_typed or entry.headword_rejected or name in tied):
            _bequeath(db, name, entry, same, heirs)


def _forms(article: Entry) -> dict[str, None]:
    return dict.fromkeys(map(fold, (*article.forms, article.source)))


def _succeeds(heir: Entry, entry: DraftEntry, same: Entry | None) -> bool:
    """Say whether an heir is the word that was reviewed, and has not just taken a form from it."""
    if fold(entry.source) in _forms(heir) and (not same or fold(heir.source) == fold(same.source)):
        return True
    accepted = [each for each in entry.candidates if each.decision == "accepted"]
    return any(
        _offer(heir, each.target) >= DOUBTFUL > (_offer(same, each.target) * 2 if same else 0)
        for each in accepted or entry.candidates[:1]
    )


def _bequeath(
    db: Connection, name: str, entry: DraftEntry, same: Entry | None, heirs: Mapping[str, Entry]
) -> None:
    """Give each accepted translation to whichever offers it best, and the rest to the main heir."""
    homes = {name: same, **heirs} if same else heirs
    accepted = [each.target for each in entry.candidates if each.decision == "accepted"]
    best = {word: max(homes, key=lambda home: _offer(homes[home], word)) for word in accepted}
    # If the headword is still there, it keeps all unless every accepted translation leaves it.
    main = next(iter(best.values())) if len({*best.values()}) == 1 else next(iter(homes))
    for word, home in best.items():
        if home not in (main, name) and not _clashes(db, name, home, word):
            _provide(db, home, homes[home])
            db.execute(
                "UPDATE events SET source = ? WHERE source = ? AND target = ?", (home, name, word)
            )
    rejected = [each.target for each in entry.candidates if each.decision == "rejected"]
    for home, heir in heirs.items():
        # What was rejected under this very spelling is rejected in each of its homographs.
        if home != main and fold(heir.source) == fold(entry.source):
            for word in (
                w for w in rejected if _offer(heir, w) and not _clashes(db, name, home, w)
            ):
                _provide(db, home, heir)
                db.execute(
                    "INSERT INTO events (action, source, field, target, value) SELECT action, ?,"
                    " field, target, value FROM events WHERE source = ? AND target = ? ORDER BY id",
                    (home, name, word),
                )
    if main != name and not _clashes(db, name, main):
        _rename(db, name, main, homes[main])


def _offer(article: Entry, word: str) -> float:
    return max(
        (c.confidence for c in article.candidates if fold(c.target) == fold(word)), default=0
    )


def _clashes(db: Connection, name: str, home: str, target: str | None = None) -> bool:
    """Say whether a move would overrule what a reviewer did under the other headword."""
    query = (
        "SELECT 1 FROM events AS own JOIN events AS other ON other.target IS own.target"
        " AND (own.target NOT NULL OR other.field = own.field) AND other.value IS NOT own.value"
        " WHERE own.source = ?1 AND other.source = ?2 AND (?3 IS NULL OR own.target = ?3)"
    )
    return bool(rows.column(db, query, name, home, target))


def _provide(db: Connection, name: str, article: Entry) -> None:
    insert = "INSERT OR IGNORE INTO articles (source, in_last_run, json) VALUES (?, 1, ?)"
    db.execute(insert, (name, rows.encode(article)))


def _rename(db: Connection, name: str, home: str, heir: Entry) -> None:
    """Move all the events. The entry keeps its number, unless the heir has been reviewed too."""
    if not rows.column(db, "SELECT 1 FROM events WHERE source = ?", home):
        rows.drop_articles(db, rows.column(db, "SELECT id FROM articles WHERE source = ?", home))
        (old,) = rows.column(db, "SELECT json FROM articles WHERE source = ?", name)
        renamed = rows.encode(replace(rows.decode(old), source=heir.source, name=heir.name))
        db.execute(
            "UPDATE articles SET source = ?, json = ? WHERE source = ?", (home, renamed, name)
        )
    db.execute("UPDATE events SET source = ? WHERE source = ?", (home, name))
