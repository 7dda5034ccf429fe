"""Read a stored draft: its entries as they stand, their concordances, and how much is done."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from crossgloss.core.options import takes
from crossgloss.core.results import Result
from crossgloss.dictionary.entry import PartOfSpeech, Quotation
from crossgloss.files.opening import FilePath
from crossgloss.review import entry_tables as rows
from crossgloss.review.concordance import concordance_of
from crossgloss.review.database import read_fact, transaction
from crossgloss.review.events import DraftEntry, Status
from crossgloss.review.lookup import entry_in, form_in
from crossgloss.review.options import (
    Kind,
    ListOptions,
    Sort,
)
from crossgloss.review.rerun import Rejections
from crossgloss.review.searching import find_entries
from crossgloss.text.alphabets import Alphabet
from crossgloss.text.languages import language_tag
from crossgloss.text.words import fold


@dataclass(frozen=True)
class EntryPage(Result):
    """Some `entries` of the `total` that match."""

    total: int
    entries: tuple[DraftEntry, ...]


@dataclass(frozen=True)
class ReviewCounts(Result):
    """How many entries a draft has, in all and in each state."""

    total: int
    open: int
    accepted: int
    rejected: int


class DraftReader:
    """The methods of a `Draft` that change nothing."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        with transaction(path) as db:
            source, target = map(language_tag, read_fact(db, "languages"))
            self.languages = source, target
            self.about: Mapping[str, Any] = read_fact(db, "about")

    def __len__(self) -> int:
        return self.counts().total

    def __repr__(self) -> str:
        return f"Draft({str(self.path)!r})"

    @takes(ListOptions)
    def entries(
        self,
        q: str | None = None,
        *,
        status: Status | None = None,
        kind: Kind | None = None,
        pos: PartOfSpeech | None = None,
        min_confidence: float | None = None,
        sort: Sort | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> EntryPage:
        """Search, filter and sort. Entries that have `q` as a whole word come first.

        Args:
            q: A part of a headword, form or translation. Case and accents are ignored.
        """
        options = ListOptions.among(locals())
        with transaction(self.path) as db:
            total, numbers = find_entries(db, options)
            return EntryPage(total, tuple(rows.load(db, numbers)))

    def ids(self, listing: ListOptions) -> tuple[int, list[int]]:
        """Search as `entries` does, and give the total and only the `id` of each entry."""
        with transaction(self.path) as db:
            return find_entries(db, listing)

    def entries_among(self, ids: Sequence[int]) -> list[DraftEntry]:
        """Return those of some entries that are still there."""
        with transaction(self.path) as db:
            return list(rows.load(db, ids))

    def entry(self, source: str | int) -> DraftEntry:
        """Return one entry."""
        with transaction(self.path) as db:
            return entry_in(db, source)

    def concordance(self, source: str | int, *, form: str | None = None) -> list[Quotation]:
        """Give sentences of the texts that have the headword, or one `form` of it.

        Those with a translation come first. A draft of release 0.3 has only its examples, until it
        is drafted again.
        """
        with transaction(self.path) as db:
            entry = entry_in(db, source)
            return concordance_of(db, entry, form and form_in(entry, form))

    def articles(self) -> Iterator[DraftEntry]:
        """Return every entry whose headword is not rejected, from A to Z, with its decisions."""
        alphabet = Alphabet(self.languages[0])
        with transaction(self.path) as db:
            db.create_function("place", 1, lambda word: alphabet.key(fold(word)))
            query = "SELECT id FROM entries ORDER BY place(headword), fold(headword), headword DESC"
            numbers = array("q", (number for (number,) in db.execute(query)))
            rejections = Rejections.of(db)
        # In batches, since no one can write while a transaction reads.
        for batch in rows.in_batches(numbers):
            with transaction(self.path) as db:
                entries = list(map(rejections.applied, rows.load(db, [*batch])))
            yield from (entry for entry in entries if not entry.headword_rejected)

    @property
    def version(self) -> str:
        """A word that changes whenever the draft does."""
        with transaction(self.path) as db:
            return str(read_fact(db, "version") or "")

    def counts(self) -> ReviewCounts:
        """Say how much is done."""
        with transaction(self.path) as db:
            found = dict(db.execute("SELECT status, count(*) FROM entries GROUP BY status"))
        return ReviewCounts(sum(found.values()), *(found.get(s, 0) for s in get_args(Status)))
