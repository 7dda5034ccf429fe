"""Review a stored draft: decide on its translations, and mend its entries."""

import getpass
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from sqlite3 import Connection
from typing import TYPE_CHECKING, get_args

from crossgloss.core.errors import InputError, require_choice, require_range
from crossgloss.core.options import takes
from crossgloss.core.results import Result
from crossgloss.dictionary.entry import Decision, Decisions, PartOfSpeech
from crossgloss.dictionary.formats.decisions import as_decisions
from crossgloss.dictionary.offensive.labels import is_withheld
from crossgloss.files.opening import FilePath
from crossgloss.review import changes
from crossgloss.review import entry_tables as rows
from crossgloss.review.database import transaction
from crossgloss.review.events import ActionKind, Change, DraftEntry
from crossgloss.review.importing import ImportedDecisions, import_into
from crossgloss.review.lookup import candidate_in, entry_in, require_own
from crossgloss.review.options import (
    AddOptions,
    EditOptions,
    ExampleOptions,
    LabelOptions,
    SensesOptions,
    SplitOptions,
    TargetsOptions,
    typed_word,
)
from crossgloss.review.reading import DraftReader
from crossgloss.review.rerun import Rejections
from crossgloss.review.searching import offensive_entries

if TYPE_CHECKING:
    from crossgloss.review.relearning import Relearned


@dataclass(frozen=True)
class Undone(Result):
    """The kind of `action` that was taken back, how many `entries` it had changed, and one."""

    action: ActionKind
    entries: int
    entry: DraftEntry | None


class Draft(DraftReader):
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

        def asked(db: Connection, entry: DraftEntry) -> Iterator[Change]:
            if (candidate := candidate_in(entry, target)).decision != decision:
                yield entry.change("decision", candidate.target, decision)

        return self._act("decide", asked, source, reviewer, revision, target)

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
        options = EditOptions.among(locals())
        asked, target = partial(changes.editing, options=options), options.instead_of or options.add
        return self._act("edit", asked, source, reviewer, revision, target)

    @takes(AddOptions)
    def add_entry(
        self,
        headword: str,
        targets: Sequence[str] = (),
        *,
        pos: Sequence[PartOfSpeech] = (),
        reviewer: str | None = None,
    ) -> DraftEntry:
        """Add an entry. With another `pos` than an entry of its spelling, it is a homograph.

        Args:
            reviewer: Who does it.
        """
        options, name = AddOptions.among(locals()), reviewer_name(reviewer)
        with transaction(self.path, write=True) as db:
            number, asked = changes.adding(db, options)
            rows.log(db, "add_entry", name, asked)
            return entry_in(db, number)

    def merge(
        self,
        source: str | int,
        into: str | int,
        *,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Put an entry's forms, translations, examples and note into another, and give that.

        It is refused if a translation is accepted in one of the two and rejected in the other.
        """
        name = reviewer_name(reviewer)
        with transaction(self.path, write=True) as db:
            entry, host = entry_in(db, source, revision), entry_in(db, into)
            rows.log(db, "merge", name, changes.merging(entry, host))
            return entry_in(db, host.id)

    @takes(SplitOptions)
    def split(
        self,
        source: str | int,
        headword: str,
        *,
        forms: Sequence[str] = (),
        targets: Sequence[str] = (),
        pos: Sequence[PartOfSpeech] = (),
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Take forms and translations out of an entry, and give the entry that gets them.

        Args:
            source: The headword, or the entry's `id`. To keep its spelling makes a homograph.
            reviewer: Who does it.
            revision: The entry's revision that they saw.
        """
        options, name = SplitOptions.among(locals()), reviewer_name(reviewer)
        with transaction(self.path, write=True) as db:
            entry = entry_in(db, source, revision, next(iter(options.targets), None))
            number, asked = changes.splitting(db, entry, options)
            rows.log(db, "split", name, asked)
            return entry_in(db, number)

    def move_form(
        self,
        source: str | int,
        form: str,
        to: str | int,
        *,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Move a form, with its count and its sentences, and give the entry that it has left."""

        def asked(db: Connection, entry: DraftEntry) -> list[Change]:
            return changes.moving(entry, entry_in(db, to), [form])

        return self._act("move_form", asked, source, reviewer, revision)

    def order(
        self,
        source: str | int,
        targets: Sequence[str],
        *,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Put these translations first, in this order. The senses follow their translations."""
        asked = partial(changes.ordering, options=TargetsOptions(targets=targets))
        return self._act("order", asked, source, reviewer, revision, targets[0])

    def split_sense(
        self,
        source: str | int,
        targets: Sequence[str],
        *,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Give these translations a sense of their own."""
        asked = partial(changes.splitting_sense, options=TargetsOptions(targets=targets))
        return self._act("split_sense", asked, source, reviewer, revision, targets[0])

    def join_senses(
        self,
        source: str | int,
        senses: Sequence[int],
        *,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Make one sense of those that have these numbers."""
        asked = partial(changes.joining_senses, options=SensesOptions(senses=senses))
        return self._act("join_senses", asked, source, reviewer, revision)

    def label(
        self,
        source: str | int,
        usage: Sequence[str],
        *,
        target: str | None = None,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Set the usage labels of the headword, or of the translation `target`."""
        asked = partial(changes.labelling, options=LabelOptions.among(locals()))
        return self._act("label", asked, source, reviewer, revision, target)

    def set_example(
        self,
        source: str | int,
        text: str,
        *,
        target: str | None = None,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> DraftEntry:
        """Make a line of the concordance the example: of the entry, or of the sense of `target`."""
        asked = partial(changes.exemplifying, options=ExampleOptions.among(locals()))
        return self._act("set_example", asked, source, reviewer, revision, target)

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
            asked = [
                entry.change("decision", candidate.target, "accepted")
                for entry in map(rejections.applied, rows.load(db, read))
                if not entry.headword_rejected
                for candidate in entry.candidates
                if candidate.decision is None and candidate.confidence >= confidence
                if not is_withheld(entry, candidate)
            ]
            if not dry_run:
                rows.log(db, "accept_above", reviewer_name(reviewer), asked)
        return len(numbers) - len(read) + len({change.entry for change in asked})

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
            left = rows.load(db, rows.leftovers(db, numbers))
            rows.drop_articles(db, [entry.id for entry in left if not entry.candidates])
            return Undone(last[1], len(numbers), next(rows.hosts(db, numbers[:1]), None))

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

    def _act(
        self,
        kind: ActionKind,
        asked: Callable[[Connection, DraftEntry], Iterable[Change]],
        source: str | int,
        reviewer: str | None = None,
        revision: int | None = None,
        target: str | None = None,
    ) -> DraftEntry:
        """Log what is `asked` of an entry, which of homographs is the one that has `target`."""
        name = reviewer_name(reviewer)
        with transaction(self.path, write=True) as db:
            entry = entry_in(db, source, revision, target)
            listed = list(asked(db, entry))
            if revision is None:
                require_own(entry, listed, name)
            rows.log(db, kind, name, listed)
            return entry_in(db, entry.id)


def reviewer_name(reviewer: str | None) -> str:
    """Check the name under which changes are logged. None stands for the login name."""
    if reviewer is not None:
        return typed_word(reviewer, "reviewer")
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "anonymous"
