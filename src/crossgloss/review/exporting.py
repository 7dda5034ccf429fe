"""Write a draft in a format that a lexicographer's tools open."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crossgloss.batch.rows import paths_among
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.results import Result
from crossgloss.dictionary.cutoffs import cutoff_for_precision
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.dictionary.formats.base import DOUBTFUL, Edition, numbered_senses
from crossgloss.dictionary.formats.decisions import notes_of, read_decisions
from crossgloss.dictionary.formats.pairs import as_words
from crossgloss.dictionary.formats.writing import (
    find_format,
    require_dictionary_output,
    write_edition,
)
from crossgloss.dictionary.offensive.labels import tell_of_missing_lists
from crossgloss.files.opening import FilePath
from crossgloss.files.tables import is_workbook
from crossgloss.review.database import read_fact, transaction
from crossgloss.review.draft import Draft
from crossgloss.review.entry_tables import column, labeller
from crossgloss.review.events import DraftEntry
from crossgloss.review.options import ExportFileOptions, ExportOptions
from crossgloss.text.alphabets import Alphabet
from crossgloss.text.languages import language_name
from crossgloss.text.words import fold

_OF_THE_WORD = ("frequency", "forms", "offensive", "usage")


@dataclass(frozen=True)
class Exported(Result):
    """What was written.

    Attributes:
        files: The output, and any other parts of it.
        entries: How many headwords it has.
        translations: How many translations.
        unreviewed: How many of those are neither seeds nor accepted.
        expected_precision: Their mean confidence.
        withheld: How many pairs were left out for an offensive word that no reviewer has accepted.
    """

    files: tuple[Path, ...]
    entries: int
    translations: int
    unreviewed: int
    expected_precision: float | None
    withheld: int = 0


@takes(ExportFileOptions)
def export_dictionary(
    draft: Draft | FilePath,
    output: FilePath,
    *,
    accepted: bool | None = None,
    min_precision: float | None = None,
    top: int | None = None,
    all: bool | None = None,  # noqa: A002
    max_entries: int | None = None,
    reverse: bool | None = None,
    no_names: bool | None = None,
    title: str | None = None,
    format: str | None = None,  # noqa: A002
    offensive: FilePath | Iterable[str] | None = None,
) -> Exported:
    """Write a draft's entries, without what reviewers rejected, in the order of its alphabet.

    The formats for readers leave out unreviewed guesses under 0.5. Tables and JSON Lines keep all.
    A pair with an offensive word is written only if a reviewer has accepted it, and is labelled.

    Args:
        draft: A draft, or its file.
        output: Its suffix chooses the format: `.tei` or `.xml` (TEI Lex-0), `.lift`, `.tbx`, `.ifo`
            (StarDict), `.csv`, `.tsv`, `.jsonl`, `.xlsx` or `.html`.

    Returns:
        The files, and how much they hold.

    Example:
        >>> export_dictionary("hu-en.draft", "hu-en.tei", min_precision=0.9).files
        (PosixPath('hu-en.tei'),)
    """
    options = ExportFileOptions.among(locals())
    draft = draft if isinstance(draft, Draft) else Draft(draft)
    files = require_dictionary_output(output, paths_among(draft.path, offensive), name=format)
    _require_no_lost_notes(draft, output)
    least = DOUBTFUL if find_format(output, format).for_readers and not options.all else 0
    printable, withheld = printable_entries(draft, as_words(offensive))
    articles = chosen_entries(printable, options, least)
    if not articles:
        advice = "review some first" if options.accepted else "lower `min_precision` or raise `top`"
        if withheld and not any(each.candidates for each in printable):
            advice = "accept those that are withheld as offensive"
        elif chosen_entries(printable, options):
            advice = "every guess is weak, so review some, or keep them with `all`"
        raise InputError(f"no translation is left to export; {advice}.", draft.path)
    first, second = draft.languages[:: -1 if options.reverse else 1]
    order = Alphabet(first).key
    articles.sort(key=lambda each: (order(each.source), each.homograph or 0))
    name = options.title or f"{language_name(first)}–{language_name(second)} dictionary"
    write_edition(Edition(name, (first, second), articles), output, format)
    unreviewed = unreviewed_confidences(articles)
    precision = sum(unreviewed) / len(unreviewed) if unreviewed else None
    translations = sum(len(article.candidates) for article in articles)
    return Exported(files, len(articles), translations, len(unreviewed), precision, withheld)


def _require_no_lost_notes(draft: Draft, output: FilePath) -> None:
    """Refuse to replace a workbook in which someone has written a note that the draft never had."""
    if not is_workbook(output):
        return
    try:
        notes = {note for _, note in notes_of(read_decisions(output))}
    except InputError:
        return
    with transaction(draft.path) as db:
        known = "\n".join(column(db, "SELECT value FROM events WHERE field = 'note'"))
    # By line, since a merge joins two notes.
    if any(line not in known for note in notes for line in note.splitlines()):
        raise InputError("this workbook has notes that would be lost; import it first.", output)


def printable_entries(draft: Draft, offensive: Sequence[str]) -> tuple[list[DraftEntry], int]:
    """Return the articles without their withheld pairs, and the number of those."""
    with transaction(draft.path) as db:
        label = labeller(db, offensive)
        if not (offensive or read_fact(db, "offensive")):
            tell_of_missing_lists(draft.languages)
    articles: list[DraftEntry] = []
    withheld = 0
    for entry in draft.articles():
        articles.append(label.printable(entry))
        withheld += len(entry.candidates) - len(articles[-1].candidates)
    return articles, withheld


def chosen_entries(
    articles: Iterable[DraftEntry], options: ExportOptions, least: float = 0
) -> list[Entry]:
    """Keep what the options ask for, and no guess of less than the `least` confidence."""
    kept: list[Entry] = [
        replace(each, candidates=_eligible(each, options))
        for each in articles
        if not (options.no_names and each.name)
    ]
    kept = _likely(_reversed(kept) if options.reverse else kept, least)
    if options.max_entries:
        kept = sorted(kept, key=lambda each: -(each.frequency or 0))[: options.max_entries]
    if options.min_precision:
        kept = _likely(
            kept, cutoff_for_precision(unreviewed_confidences(kept), options.min_precision)
        )
    return _renumbered(kept)


def _likely(articles: Iterable[Entry], least: float) -> list[Entry]:
    return [
        replace(article, candidates=likely)
        for article in articles
        if (likely := tuple(c for c in article.candidates if c.status or c.confidence >= least))
    ]


def _reversed(articles: Iterable[Entry]) -> list[Entry]:
    """Make an entry of each translation, with the headwords that it translates."""
    uses = defaultdict(list)
    for article in articles:
        for sense in numbered_senses(article):
            for each in sense.candidates:
                uses[each.target].append((article, each, sense.pos))
    index = []
    for word, found in uses.items():
        found.sort(key=lambda use: (not use[1].status, -use[1].confidence))
        turned: dict[str, Candidate] = {}
        for article, each, pos in found:
            own = {name: getattr(article, name) for name in _OF_THE_WORD}
            turned.setdefault(
                article.source, replace(each, target=article.source, sense=1, pos=pos, **own)
            )
        article, each, _ = found[0]
        own = {name: getattr(each, name) for name in _OF_THE_WORD}
        index.append(Entry(word, tuple(turned.values()), name=article.name, **own))
    return index


def _renumbered(articles: list[Entry]) -> list[Entry]:
    """Number the homographs that are left."""
    alike = defaultdict(list)
    for at, article in enumerate(articles):
        if article.homograph:
            alike[fold(article.source)].append((article.homograph, at))
    for found in alike.values():
        for number, (_, at) in enumerate(sorted(found), 1):
            articles[at] = replace(articles[at], homograph=number if found[1:] else None)
    return articles


def _eligible(entry: DraftEntry, options: ExportOptions) -> tuple[Candidate, ...]:
    """Put first what someone vouches for, unless a reviewer has given the order."""
    if options.accepted:
        return tuple(each for each in entry.candidates if each.decision == "accepted")
    left = [each for each in entry.candidates if each.decision != "rejected"]
    unreviewed = [each for each in left if not each.status]
    kept = (*(each for each in left if each.status), *unreviewed[: options.top])
    return tuple(each for each in left if each in kept) if entry.ordered else kept


def unreviewed_confidences(articles: Iterable[Entry]) -> list[float]:
    """List the confidence of each translation that no one vouches for."""
    return [c.confidence for article in articles for c in article.candidates if not c.status]
