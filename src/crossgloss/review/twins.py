"""Hold a rejection against a word's other spellings, which a draft of release 0.3 may also have."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection

from crossgloss.review import entry_tables as rows
from crossgloss.review.events import DraftEntry
from crossgloss.text.words import fold


@dataclass(frozen=True)
class Rejections:
    """The entries that share their headword with another but for its capitals, by that word."""

    twins: Mapping[str, Sequence[DraftEntry]]

    @classmethod
    def of(cls, db: Connection) -> "Rejections":
        """Read the twins of a draft."""
        numbers = defaultdict(list)
        for number, headword in db.execute("SELECT id, headword FROM entries"):
            numbers[fold(headword)].append(number)
        return cls(
            {word: list(rows.load(db, found)) for word, found in numbers.items() if found[1:]}
        )

    @property
    def numbers(self) -> list[int]:
        """The `id` of each twin."""
        return [entry.id for twins in self.twins.values() for entry in twins]

    def applied(self, entry: DraftEntry) -> DraftEntry:
        """Reject in an entry what is undecided there and rejected under another spelling."""
        twins = self.twins.get(fold(entry.source), [entry])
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
