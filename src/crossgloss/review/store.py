"""Write a draft, or bring one up to date without losing what its reviewers did."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Decisions, Entry, Line
from crossgloss.dictionary.morphology.lemma_text import homograph_key
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file, require_output
from crossgloss.review import entry_tables as rows
from crossgloss.review.concordance import packed
from crossgloss.review.database import create, discard_journal, read_fact, transaction, write_facts
from crossgloss.review.events import examined_decisions
from crossgloss.review.mending import follow_mended_headwords
from crossgloss.review.rerun import Drafted, Stored, carry_over, reviewed_entries
from crossgloss.text.languages import language_tag

Lines = dict[tuple[str, ...], bytes]
"""Stored concordances, by the name and the forms of their article."""


class Review(NamedTuple):
    """A draft's `decisions`, those of them that were made one by one, and whether it has learnt."""

    decisions: Decisions
    examined: Decisions
    was_relearnt: bool


def read_review(path: FilePath) -> Review:
    """Read what a rerun learns from. There is nothing if the draft does not exist yet."""
    if not _holds_anything(path):
        return Review({}, {}, False)
    with transaction(path) as db:
        entries = [
            entry
            for entry in reviewed_entries(db).values()
            if not (entry.headword_rejected or entry.merged_into)
        ]
        was_relearnt = rows.column(db, "SELECT 1 FROM articles WHERE learned IS NOT NULL LIMIT 1")
    words = [
        homograph_key(e.source, e.pos[0]) if e.homograph and e.pos else e.source for e in entries
    ]
    named = list(zip(words, entries, strict=True))
    return Review(
        {
            (w, c.target): c.decision == "accepted"
            for w, e in named
            for c in e.candidates
            if c.decision
        },
        {(w, t): right for w, e in named for t, right in examined_decisions(e).items()},
        bool(was_relearnt),
    )


def require_draft_output(
    path: FilePath, inputs: Iterable[FilePath] = (), *, languages: tuple[str, str] | None = None
) -> None:
    """Refuse a path that cannot be written, or holds anything but a draft of these `languages`."""
    require_output(path, inputs=inputs)
    if Path(path).exists() and not Path(path).is_file():
        raise InputError("a draft needs an ordinary file; choose another output.", path)
    if _holds_anything(path):
        with transaction(path, write=True) as db:
            _require_languages(db, languages, path)


def write_draft(
    path: FilePath,
    articles: Iterable[Entry],
    *,
    languages: tuple[str, str],
    about: Mapping[str, Any] | None = None,
    features: Mapping[str, np.ndarray] | None = None,
    concordances: Mapping[str, Iterable[Line]] | None = None,
    analysis: str | None = None,
    offensive: Sequence[str] = (),
) -> None:
    """Store articles as a draft, in one transaction.

    If the draft exists, its articles are replaced. Every decision, edit, note and added translation
    stays, together with any headword or candidate that it concerns and the new articles lack.

    Args:
        path: The draft's file.
        articles: One for each headword, or for each of its homographs.
        languages: The codes of the source and the target language.
        about: JSON values that say how the draft was made.
        features: By an article's name, a row for each candidate of what the ranker knew of it, with
            NaN where it knew nothing. `Draft.learn` uses them.
        concordances: By an article's name, the lines that show its forms in use.
        analysis: Names what those lines were drawn from. If the last run had the same, an article
            with the same forms keeps its lines, and those in `concordances` are not read.
        offensive: The user's own list of offensive words. Without one, the draft keeps its last.

    Example:
        >>> house = Entry("ház", (Candidate("house", 0.9),))
        >>> write_draft("hu-en.draft", [house], languages=("hu", "en"))
    """
    require_draft_output(path, languages=languages)
    articles = list(articles)
    unchanged = _lines_from(analysis, path)
    stored, width = _serialised(articles, features or {}, concordances or {}, unchanged)
    facts = {"languages": languages, "about": dict(about or {}), "features": width}
    facts |= {"analysis": analysis}
    facts |= {"offensive": list(offensive)} if offensive else {}
    if _holds_anything(path):
        _update(path, articles, stored, facts)
    else:
        with replacing_file(path) as new:
            create(new)
            _update(new, articles, stored, facts)
            discard_journal(path)


def _holds_anything(path: FilePath) -> bool:
    return Path(path).is_file() and Path(path).stat().st_size > 0


def _lines_from(analysis: str | None, path: FilePath) -> Lines:
    """Read the stored concordances, if they were drawn from this analysis."""
    if not (analysis and _holds_anything(path)):
        return {}
    columns = "source, ifnull(json_extract(json, '$.forms'), '[]'), lines"
    query = f"SELECT {columns} FROM articles JOIN concordances ON article = id WHERE in_last_run"
    with transaction(path) as db:
        found = db.execute(query) if read_fact(db, "analysis") == analysis else ()
        return {(name, *json.loads(forms)): lines for name, forms, lines in found}


def _require_languages(db: Connection, languages: tuple[str, str] | None, path: FilePath) -> None:
    found = read_fact(db, "languages")
    if languages and found and list(languages) != list(map(language_tag, found)):
        raise InputError(f"this is a draft of {','.join(found)}; choose another output.", path)


def _serialised(
    articles: Iterable[Entry],
    features: Mapping[str, np.ndarray],
    concordances: Mapping[str, Iterable[Line]],
    unchanged: Lines,
) -> tuple[Stored, int]:
    stored: Stored = {}
    width = 0
    for article in articles:
        name, count = rows.name_of(article), len(article.candidates)
        if name in stored or len({each.target for each in article.candidates}) < count:
            raise InputError(f"{article.source!r} or a translation of it is given twice.")
        if not all(0 <= each.confidence <= 1 for each in article.candidates):
            raise InputError(f"a confidence of {article.source!r} is not from 0 to 1.")
        known = None
        if count and (matrix := features.get(name)) is not None:
            width = width or matrix.shape[-1]
            if matrix.shape != (count, width):
                problem = f"the features of {article.source!r} have the shape {matrix.shape}"
                raise InputError(f"{problem}; give {count} rows of {width}.")
            known = matrix.astype("<f4").tobytes()
        lines = unchanged.get((name, *article.forms)) or packed(concordances.get(name, ()))
        stored[name] = Drafted(rows.encode(article), known, lines)
    return stored, width


def _update(
    path: FilePath, articles: Sequence[Entry], drafted: Stored, facts: Mapping[str, Any]
) -> None:
    with transaction(path, write=True) as db:
        write_facts(db, facts)
        follow_mended_headwords(db, articles)
        stored = carry_over(db, drafted)
        db.execute("UPDATE articles SET in_last_run = 0, features = NULL, learned = NULL")
        db.executemany(
            "INSERT INTO articles (source, in_last_run, json, features) VALUES (?, 1, ?, ?)"
            " ON CONFLICT (source) DO UPDATE"
            " SET in_last_run = 1, json = excluded.json, features = excluded.features",
            ((name, each.article, each.features) for name, each in stored.items()),
        )
        db.executemany(
            "INSERT OR REPLACE INTO concordances SELECT id, ? FROM articles WHERE source = ?",
            ((each.lines, name) for name, each in stored.items()),
        )
        numbers = rows.column(db, "SELECT id FROM articles ORDER BY id")
        rows.drop_articles(db, rows.leftovers(db, numbers))
        rows.refresh(db, numbers)
