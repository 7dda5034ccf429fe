"""Turn what a reviewer asks for into events, and refuse what cannot be done."""

import json
from collections.abc import Iterator, Sequence
from itertools import count
from sqlite3 import Connection

from crossgloss.core.errors import InputError
from crossgloss.dictionary.entry import Entry, PartOfSpeech
from crossgloss.review import entry_tables as rows
from crossgloss.review.concordance import concordance_of
from crossgloss.review.events import Change, DraftEntry
from crossgloss.review.lookup import NotInDraftError, candidate_in, entries_spelt, form_in
from crossgloss.review.options import (
    AddOptions,
    EditOptions,
    ExampleOptions,
    LabelOptions,
    SensesOptions,
    SplitOptions,
    TargetsOptions,
)
from crossgloss.text.words import compose

_OF_A_LINE = ("text", "start", "end", "source", "translation")


def editing(db: Connection, entry: DraftEntry, options: EditOptions) -> Iterator[Change]:
    """Change the fields that differ."""
    if options.headword not in (None, entry.source):
        if rows.column(db, "SELECT id FROM entries WHERE headword = ?", options.headword):
            raise InputError(f"{options.headword!r} has an entry already; merge this one into it.")
        yield entry.change("headword", None, options.headword)
    if options.headword_rejected not in (None, entry.headword_rejected):
        yield entry.change(
            "headword_decision", None, "rejected" * options.headword_rejected or None
        )
    if options.pos is not None and tuple(options.pos) != entry.pos:
        yield entry.change("pos", None, ",".join(dict.fromkeys(options.pos)))
    if options.note not in (None, entry.note):
        yield entry.change("note", None, options.note)
    if options.instead_of is not None:
        if options.add is None:
            raise InputError("`instead_of` needs `add`, the right translation.")
        wrong = candidate_in(entry, options.instead_of).target
        if wrong != options.add:
            yield entry.change("decision", wrong, "rejected")
        yield entry.change("correction", options.add, wrong)
    elif options.add is not None:
        yield entry.change("decision", options.add, "accepted")


def adding(db: Connection, options: AddOptions) -> tuple[int, list[Change]]:
    """Make an entry with accepted translations, and give its number too."""
    twins = entries_spelt(db, options.headword)
    if _entry_for(twins, options.headword, options.pos):
        advice = "add the translations there, or give another `pos` for a homograph"
        raise InputError(f"{options.headword!r} has an entry already; {advice}.")
    number, changes = _new_entry(db, twins, options.headword, options.pos)
    targets = dict.fromkeys(options.targets)
    return number, changes + [Change(number, "decision", each, "accepted") for each in targets]


def merging(entry: DraftEntry, host: DraftEntry) -> list[Change]:
    """Put all of an entry into another."""
    _require_movable(entry, host, [each.target for each in entry.candidates])
    return [Change(entry.id, "merge", other=host.id)]


def moving(
    entry: DraftEntry, host: DraftEntry, forms: Sequence[str], targets: Sequence[str] = ()
) -> list[Change]:
    """Put some forms and translations into another entry."""
    targets = _targets(entry, targets)
    _require_movable(entry, host, targets)
    spelt = list(dict.fromkeys(form_in(entry, form) for form in forms))
    return [
        Change(entry.id, "move", None, _as_value({"forms": spelt, "targets": targets}), host.id)
    ]


def splitting(db: Connection, entry: DraftEntry, options: SplitOptions) -> tuple[int, list[Change]]:
    """Move parts to the entry of a headword, which is made if need be. Give its number too."""
    if not (options.forms or options.targets):
        raise InputError("nothing is chosen; give the `forms` or the `targets` that are to leave.")
    changes: list[Change] = []
    twins = entries_spelt(db, options.headword)
    if (host := _entry_for(twins, options.headword, options.pos, but=entry.id)) is None:
        number, changes = _new_entry(db, twins, options.headword, options.pos)
        (host,) = rows.load(db, [number])
    return host.id, changes + moving(entry, host, options.forms, options.targets)


def ordering(db: Connection, entry: DraftEntry, options: TargetsOptions) -> list[Change]:
    """Put some translations first."""
    return [entry.change("order", None, _as_value(_targets(entry, options.targets)))]


def splitting_sense(db: Connection, entry: DraftEntry, options: TargetsOptions) -> list[Change]:
    """Make a sense of some translations."""
    senses, leaving = _senses(entry), _targets(entry, options.targets)
    if any({*leaving} == {*sense} for sense in senses.values()):
        raise InputError("those translations are a sense of their own already.")
    staying = [[each for each in sense if each not in leaving] for sense in senses.values()]
    return [entry.change("senses", None, _as_value([*filter(None, staying), leaving]))]


def joining_senses(db: Connection, entry: DraftEntry, options: SensesOptions) -> list[Change]:
    """Make one sense of several."""
    senses, numbers = _senses(entry), options.senses
    for number in set(numbers) - senses.keys():
        raise NotInDraftError(f"{entry.source!r} has no sense {number}.")
    if len(set(numbers)) < 2:
        raise InputError("give the numbers of two `senses` or more.")
    joined = [each for number in dict.fromkeys(numbers) for each in senses.pop(number)]
    return [entry.change("senses", None, _as_value([joined, *senses.values()]))]


def labelling(db: Connection, entry: DraftEntry, options: LabelOptions) -> Iterator[Change]:
    """Set the labels of the headword or of a translation, if they differ."""
    candidate = None if options.target is None else candidate_in(entry, options.target)
    if (usage := tuple(dict.fromkeys(options.usage))) != (candidate or entry).usage:
        yield entry.change("usage", candidate.target if candidate else None, _as_value(usage))


def exemplifying(db: Connection, entry: DraftEntry, options: ExampleOptions) -> list[Change]:
    """Store the line itself, which a rerun from other texts may lack."""
    target = options.target and candidate_in(entry, options.target).target
    for line in (*concordance_of(db, entry, None), *entry.examples):
        if line.text == compose(options.text):
            kept = {name: getattr(line, name) for name in _OF_A_LINE}
            return [entry.change("example", target or None, _as_value(kept))]
    raise NotInDraftError(f"the concordance of {entry.source!r} has no such line; give one whole.")


def _as_value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _senses(entry: DraftEntry) -> dict[int, list[str]]:
    return {sense[0].sense: [each.target for each in sense] for sense in entry.senses}


def _targets(entry: DraftEntry, typed: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(candidate_in(entry, each).target for each in typed))


def _require_movable(entry: DraftEntry, host: DraftEntry, targets: Sequence[str]) -> None:
    if host.id == entry.id:
        raise InputError(f"that is the entry {entry.source!r} itself; choose another.")
    if host.headword_rejected:
        raise InputError(f"the headword {host.source!r} is rejected; restore it first.")
    decided = {each.target: each.decision for each in host.candidates if each.decision}
    for each in (c for c in entry.candidates if c.decision and c.target in targets):
        if (other := decided.get(each.target, each.decision)) != each.decision:
            problem = f"{each.target!r} is {each.decision} in {entry.source!r} and {other} in"
            raise InputError(f"{problem} {host.source!r}; withdraw one of the decisions first.")


def _entry_for(
    twins: Sequence[DraftEntry], headword: str, pos: Sequence[PartOfSpeech], but: int | None = None
) -> DraftEntry | None:
    """Find the entry of just this spelling, unless it is of another class than is asked for."""
    alike = (each for each in twins if each.id != but)
    fitting = (each for each in alike if not (pos and each.pos) or {*pos} & {*each.pos})
    return next((each for each in fitting if each.source == headword), None)


def _new_entry(
    db: Connection, twins: Sequence[DraftEntry], headword: str, pos: Sequence[PartOfSpeech]
) -> tuple[int, list[Change]]:
    """Store an empty article, under the name that a rerun would give the word if that is free."""
    pos = tuple(dict.fromkeys(pos))
    name = rows.name_of(Entry(headword, (), pos=pos, homograph=len(twins)))
    names = (f"{name} #{number}" if number else name for number in count())
    # A word that was merged or edited away keeps its name, whatever capitals a rerun gives it.
    taken = "SELECT 1 FROM articles WHERE source IN (?, ?, ?)"
    free = next(n for n in names if not rows.column(db, taken, n, n.lower(), n.capitalize()))
    number = rows.add_article(db, free, Entry(headword, ()))
    # As events, the spelling and the class hold whatever a rerun makes of the word.
    changes = [Change(number, "headword", value=headword)]
    changes += [Change(number, "pos", value=",".join(pos))] * bool(pos)
    unnumbered = [each.id for each in twins if not each.homograph] + [number] * bool(twins)
    numbers = enumerate(unnumbered, 1 + max((each.homograph or 0 for each in twins), default=0))
    return number, changes + [Change(each, "homograph", value=str(n)) for n, each in numbers]
