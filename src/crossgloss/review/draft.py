"""Read and review a stored draft."""

import getpass
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, get_args

from crossgloss.core.errors import InputError, require_choice, require_range
from crossgloss.core.options import takes
from crossgloss.core.results import Result
from crossgloss.dictionary.entry import Candidate, Decision, Decisions, PartOfSpeech
from crossgloss.dictionary.formats.decisions import as_decisions
from crossgloss.dictionary.offensive.labels import is_withheld
from crossgloss.files.opening import FilePath
from crossgloss.review import entry_tables as rows
from crossgloss.review.database import read_fact, transaction
from crossgloss.review.events import ActionKind, DraftEntry, Status
from crossgloss.review.importing import ImportedDecisions, import_into
from crossgloss.review.options import EditOptions, Kind, ListOptions, Sort, typed_word
from crossgloss.review.rerun import Rejections
from crossgloss.review.searching import entry_named, find_entries, offensive_entries
from crossgloss.text.languages import language_tag
from crossgloss.text.words import compose, fold

if TYPE_CHECKING:
    from crossgloss.review.relearning import Relearned


class NotInDraftError(InputError):
    """The draft has no such headword or candidate."""


class ConflictError(InputError):
    """Someone else has changed the entry. `entry` is how it stands now."""

    def __init__(self, problem: str, entry: DraftEntry) -> None:
        super().__init__(problem)
        self.entry = entry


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


@dataclass(frozen=True)
class Undone(Result):
    """The kind of `action` that was taken back, how many `entries` it had changed, and one."""

    action: ActionKind
    entries: int
    entry: DraftEntry | None


class Draft:
    """A drafted dictionary with its review. Threads and processes may use one file at once.

    Each change is on disk when its method returns, with the reviewer's name, by default the login
    name, and the time. A method that takes `source` takes a headword or an entry's `id`. Of
    homographs, a headword means the one that has the translation, or else the commonest. Give it
    the `revision` that you saw, and it raises `ConflictError` if the entry has changed since.

    Args:
        path: A file that `crossgloss dictionary draft` wrote.

    Attributes:
        path: That file.
        languages: The codes of the source and the target language.
        about: How the draft was made.

    Example:
        >>> draft = Draft("hu-en.draft")
        >>> entry = draft.entries(status="open").entries[0]
        >>> draft.decide(entry.source, entry.candidates[0].target, "accepted").status
        'accepted'
    """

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

    def entry(self, source: str | int) -> DraftEntry:
        """Return one entry."""
        with transaction(self.path) as db:
            return _entry(db, source)

    def articles(self) -> Iterator[DraftEntry]:
        """Return every entry whose headword is not rejected, from A to Z, with its decisions."""
        with transaction(self.path) as db:
            numbers = rows.column(db, "SELECT id FROM entries ORDER BY search, headword")
            rejections = Rejections.of(db)
        # In batches, since no one can write while a transaction reads.
        for batch in rows.in_batches(numbers):
            with transaction(self.path) as db:
                entries = list(map(rejections.applied, rows.load(db, batch)))
            yield from (entry for entry in entries if not entry.headword_rejected)

    def counts(self) -> ReviewCounts:
        """Say how much is done."""
        with transaction(self.path) as db:
            found = dict(db.execute("SELECT status, count(*) FROM entries GROUP BY status"))
        return ReviewCounts(sum(found.values()), *(found.get(s, 0) for s in get_args(Status)))

    def decide(
        self,
        source: str | int,
        target: str,
        decision: Decision | None,
        *,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Accept or reject a candidate, or with None withdraw the decision. Gives the new entry.

        To overturn another reviewer's decision, `revision` must be given.
        """
        if decision is not None:
            require_choice("decision", decision, get_args(Decision))
        name = reviewer_name(reviewer)
        with transaction(self.path, write=True) as db:
            entry = _entry(db, source, revision, target)
            candidate = _candidate(entry, target)
            if candidate.decision == decision:
                return entry
            if revision is None:
                _require_own(entry, candidate, name)
            rows.log(db, "decide", name, [(entry.id, "decision", candidate.target, decision)])
            return _entry(db, entry.id)

    @takes(EditOptions)
    def edit(
        self,
        source: str | int,
        *,
        headword: str | None = None,
        headword_rejected: bool | None = None,
        pos: Sequence[PartOfSpeech] | None = None,
        note: str | None = None,
        add: str | None = None,
        instead_of: str | None = None,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Change an entry in one step, and give it as it then is.

        Args:
            source: The headword, or the entry's `id`.
            reviewer: Who does it.
            revision: The entry's revision that they saw. It is needed to overwrite what another
                reviewer wrote.
        """
        options, name = EditOptions.among(locals()), reviewer_name(reviewer)
        with transaction(self.path, write=True) as db:
            entry = _entry(db, source, revision, options.instead_of or options.add)
            if options.headword not in (None, entry.source) and rows.column(
                db, "SELECT id FROM entries WHERE headword = ?", options.headword
            ):
                problem = f"{options.headword!r} has an entry already"
                raise InputError(f"{problem}; add the translations there, and reject this one.")
            changes = list(_edits(entry, options))
            if revision is None:
                _require_own_fields(entry, changes, name)
            rows.log(db, "edit", name, changes)
            return _entry(db, entry.id)

    def accept_above(
        self, confidence: float, *, reviewer: str | None = None, dry_run: bool = False
    ) -> int:
        """In open entries, accept every undecided candidate of at least this confidence.

        An offensive word is left for a reviewer to look at. Gives the number of entries. It is one
        action to `undo`; `dry_run` only counts.
        """
        require_range("confidence", confidence, 0, 1)
        query = "SELECT id FROM entries NOT INDEXED WHERE status = 'open' AND confidence >= ?"
        with transaction(self.path, write=not dry_run) as db:
            numbers = rows.column(db, query, confidence)
            # To count, only the entries that may be held back need reading.
            rejections = Rejections.of(db)
            held = {*offensive_entries(db), *rejections.numbers} if dry_run else {*numbers}
            read = [number for number in numbers if number in held]
            changes: list[rows.Change] = [
                (entry.id, "decision", candidate.target, "accepted")
                for entry in map(rejections.applied, rows.load(db, read))
                if not entry.headword_rejected
                for candidate in entry.candidates
                if candidate.decision is None and candidate.confidence >= confidence
                if not is_withheld(entry, candidate)
            ]
            if not dry_run:
                rows.log(db, "accept_above", reviewer_name(reviewer), changes)
        return len(numbers) - len(read) + len({change[0] for change in changes})

    def undo(self, *, reviewer: str | None = None) -> Undone:
        """Take back a reviewer's last action that still stands. What others did since, stays."""
        name = reviewer_name(reviewer)
        with transaction(self.path, write=True) as db:
            last = db.execute(
                "SELECT id, kind FROM actions WHERE reviewer = ? AND undone IS NULL"
                " ORDER BY id DESC LIMIT 1",
                (name,),
            ).fetchone()
            if last is None:
                raise InputError(f"{name} has nothing to undo.")
            db.execute("UPDATE actions SET undone = ? WHERE id = ?", (rows.now(), last[0]))
            numbers = rows.touched_by(db, last[0])
            rows.refresh(db, numbers)
            if last[1] == "import":
                rows.drop_leftovers(db)
            return Undone(last[1], len(numbers), next(rows.load(db, numbers[:1]), None))

    def import_decisions(
        self, decisions: Decisions | FilePath, *, reviewer: str | None = None
    ) -> ImportedDecisions:
        """Take over the decisions of a review page or a workbook, as one action to `undo`.

        Headwords and translations that the draft lacks are added. Its own decisions stand.
        """
        read = as_decisions(decisions)
        with transaction(self.path, write=True) as db:
            return import_into(db, read, reviewer_name(reviewer))

    def learn(self) -> "Relearned":
        """Rank the open entries again by the decisions so far, if that predicts them better."""
        from crossgloss.review.relearning import relearn

        return relearn(self.path)


def reviewer_name(reviewer: str | None) -> str:
    """Check the name under which changes are logged. None stands for the login name."""
    if reviewer is not None:
        return typed_word(reviewer, "reviewer")
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "anonymous"


def _entry(
    db: Connection, source: str | int, revision: int | None = None, target: str | None = None
) -> DraftEntry:
    if isinstance(source, int):
        entry = next(rows.load(db, [source] if 0 < source < 2**63 else []), None)
    else:
        entry = entry_named(db, source, target)
    if entry is None:
        raise NotInDraftError(f"the draft has no entry {source!r:.80}; check the spelling.")
    if revision is not None and revision != entry.revision:
        last = max(reversed(entry.history), key=lambda e: e.undone or e.time, default=None)
        problem = f"{last.reviewer if last else 'someone'} has changed {entry.source!r} meanwhile"
        raise ConflictError(f"{problem}; look at it again.", entry)
    return entry


def _candidate(entry: DraftEntry, target: str) -> Candidate:
    for spelt in (compose, fold):
        for candidate in entry.candidates:
            if spelt(candidate.target) == spelt(target):
                return candidate
    raise NotInDraftError(f"{target!r:.80} is no candidate of {entry.source!r}; add it first.")


def _require_own(entry: DraftEntry, candidate: Candidate, reviewer: str) -> None:
    if candidate.reviewer not in (None, reviewer):
        problem = f"{candidate.reviewer} has {candidate.decision} {candidate.target!r}"
        raise ConflictError(f"{problem}; give the entry's `revision` to overrule that.", entry)


def _require_own_fields(entry: DraftEntry, changes: Sequence[rows.Change], reviewer: str) -> None:
    authors = {e.target or (e.field,): e.reviewer for e in entry.history if not e.undone}
    for _, field, target, _ in changes:
        if (author := authors.get(target or (field,), reviewer)) != reviewer:
            problem = f"{author} has changed that part of {entry.source!r}"
            raise ConflictError(f"{problem}; give the entry's `revision` to overrule that.", entry)


def _edits(entry: DraftEntry, options: EditOptions) -> Iterator[rows.Change]:
    source = entry.id
    if options.headword not in (None, entry.source):
        yield source, "headword", None, options.headword
    if options.headword_rejected not in (None, entry.headword_rejected):
        yield source, "headword_decision", None, "rejected" if options.headword_rejected else None
    if options.pos is not None and tuple(options.pos) != entry.pos:
        yield source, "pos", None, ",".join(dict.fromkeys(options.pos))
    if options.note not in (None, entry.note):
        yield source, "note", None, options.note
    if options.instead_of is not None:
        if options.add is None:
            raise InputError("`instead_of` needs `add`, the right translation.")
        wrong = _candidate(entry, options.instead_of).target
        if wrong != options.add:
            yield source, "decision", wrong, "rejected"
        yield source, "correction", options.add, wrong
    elif options.add is not None:
        yield source, "decision", options.add, "accepted"
