"""Choose what an export holds, as the entries of a draft stream past."""

import heapq
import sqlite3
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from crossgloss.dictionary.cutoffs import cutoff_for_precision
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.dictionary.formats.base import numbered_senses
from crossgloss.review import entry_tables as rows
from crossgloss.review.database import plain_errors, transaction
from crossgloss.review.events import DraftEntry
from crossgloss.review.options import ExportOptions
from crossgloss.review.reading import DraftReader
from crossgloss.text.alphabets import Alphabet
from crossgloss.text.words import fold

_OF_THE_WORD = ("frequency", "forms", "offensive", "usage")


class Selection:
    """The entries that the options ask for, in the order of their alphabet.

    Each pass reads the draft anew. A guess of less than the `least` confidence is left out.

    Attributes:
        languages: Of the headwords, and of the translations.
        printable: How many pairs the last pass has met that may be printed.
        withheld: How many it has met with an offensive word that no reviewer has accepted.
    """

    def __init__(
        self,
        draft: DraftReader,
        options: ExportOptions,
        least: float = 0,
        offensive: Sequence[str] = (),
    ) -> None:
        self._draft, self._options, self._least = draft, options, least
        first, second = draft.languages
        self.languages = (second, first) if options.reverse else (first, second)
        self._alphabet = Alphabet(self.languages[0])
        self.printable = self.withheld = 0
        with transaction(draft.path) as db:
            self._label = rows.labeller(db, offensive)

    def __iter__(self) -> Iterator[Entry]:
        if not (precision := self._options.min_precision):
            return _renumbered(self._entries())
        confidences = array("d", unreviewed_confidences(self._entries()))
        return _renumbered(_likely(self._entries(), cutoff_for_precision(confidences, precision)))

    def _entries(self) -> Iterable[Entry]:
        entries = self._eligible()
        entries = _likely(
            self._reversed(entries) if self._options.reverse else entries, self._least
        )
        if most := self._options.max_entries:
            commonest = heapq.nlargest(most, enumerate(entries), lambda at: at[1].frequency or 0)
            return [entry for _, entry in sorted(commonest, key=itemgetter(0))]
        return entries

    def _eligible(self) -> Iterator[Entry]:
        self.printable = self.withheld = 0
        for whole in self._draft.articles():
            entry = self._label.printable(whole)
            self.printable += len(entry.candidates)
            self.withheld += len(whole.candidates) - len(entry.candidates)
            if not (self._options.no_names and entry.name):
                yield _with(entry, _eligible(entry, self._options))

    def _reversed(self, articles: Iterable[Entry]) -> Iterator[Entry]:
        """Make an entry of each translation. A nameless database sorts them, on disk if need be."""
        with plain_errors(self._draft.path), closing(sqlite3.connect("")) as db:
            db.execute("CREATE TABLE uses (place, word, is_guess, confidence, json)")
            uses = (
                (self._alphabet.key(use.source), use.source, not c.status, c.confidence, stored)
                for article in articles
                for use in _turned(article)
                for c, stored in [(use.candidates[0], rows.encode(use))]
            )
            db.executemany("INSERT INTO uses VALUES (?, ?, ?, ?, ?)", uses)
            order = "place, word, is_guess, confidence DESC, rowid"
            found = db.execute(f"SELECT word, json FROM uses ORDER BY {order}")
            for _, alike in groupby(found, itemgetter(0)):
                entries = [rows.decode(stored) for _, stored in alike]
                turned: dict[str, Candidate] = {}
                for entry in entries:
                    turned.setdefault(entry.candidates[0].target, entry.candidates[0])
                yield replace(entries[0], candidates=tuple(turned.values()))


def unreviewed_confidences(articles: Iterable[Entry]) -> Iterator[float]:
    """Yield the confidence of each translation that no one vouches for."""
    return (c.confidence for article in articles for c in article.candidates if not c.status)


def _with(entry: Entry, candidates: tuple[Candidate, ...]) -> Entry:
    return entry if candidates == entry.candidates else replace(entry, candidates=candidates)


def _eligible(entry: DraftEntry, options: ExportOptions) -> tuple[Candidate, ...]:
    """Put first what someone vouches for, unless a reviewer has given the order."""
    if options.accepted:
        return tuple(each for each in entry.candidates if each.decision == "accepted")
    left = [each for each in entry.candidates if each.decision != "rejected"]
    unreviewed = [each for each in left if not each.status]
    kept = (*(each for each in left if each.status), *unreviewed[: options.top])
    return tuple(each for each in left if each in kept) if entry.ordered else kept


def _likely(articles: Iterable[Entry], least: float) -> Iterator[Entry]:
    for article in articles:
        if likely := [c for c in article.candidates if c.confidence >= least or c.status]:
            yield _with(article, tuple(likely))


def _turned(article: Entry) -> Iterator[Entry]:
    """Turn each pair of an article round, into an entry of its own."""
    of_source = {name: getattr(article, name) for name in _OF_THE_WORD}
    for sense in numbered_senses(article):
        for each in sense.candidates:
            turned = replace(each, target=article.source, sense=1, pos=sense.pos, **of_source)
            of_target = {name: getattr(each, name) for name in _OF_THE_WORD}
            yield Entry(each.target, (turned,), name=article.name, **of_target)


def _renumbered(articles: Iterable[Entry]) -> Iterator[Entry]:
    """Number the homographs that are left, and put them in that order."""
    for _, group in groupby(articles, lambda article: fold(article.source)):
        alike = sorted(group, key=lambda article: article.homograph or 0)
        plain = sum(not article.homograph for article in alike)
        yield from alike[:plain]
        for number, article in enumerate(alike[plain:], 1):
            yield replace(article, homograph=number if alike[plain + 1 :] else None)
