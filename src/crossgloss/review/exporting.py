"""Write a draft in a format that a lexicographer's tools open."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from crossgloss.batch.rows import paths_among
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.results import Result
from crossgloss.dictionary.entry import Entry
from crossgloss.dictionary.formats.base import DOUBTFUL, Edition
from crossgloss.dictionary.formats.decisions import notes_of, read_decisions
from crossgloss.dictionary.formats.pairs import as_words
from crossgloss.dictionary.formats.writing import (
    find_format,
    require_dictionary_output,
    write_edition,
)
from crossgloss.dictionary.offensive.labels import tell_of_missing_lists
from crossgloss.files.opening import FilePath
from crossgloss.files.workbooks import is_workbook
from crossgloss.review.database import read_fact, transaction
from crossgloss.review.draft import Draft
from crossgloss.review.entry_tables import column
from crossgloss.review.options import ExportFileOptions, ExportOptions
from crossgloss.review.selection import Selection
from crossgloss.text.languages import language_name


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
    own = as_words(offensive)
    with transaction(draft.path) as db:
        if not (own or read_fact(db, "offensive")):
            tell_of_missing_lists(draft.languages)
    selection, tally = Selection(draft, options, least, own), _Tally()
    articles = tally.counting(selection)
    if (first := next(articles, None)) is None:
        advice = _advice(selection, Selection(draft, options, 0, own), options)
        raise InputError(f"no translation is left to export; {advice}.", draft.path)
    name = options.title or f"{'–'.join(map(language_name, selection.languages))} dictionary"
    write_edition(Edition(name, selection.languages, chain([first], articles)), output, format)
    precision = tally.confidence / tally.unreviewed if tally.unreviewed else None
    counts = tally.entries, tally.translations, tally.unreviewed
    return Exported(files, *counts, precision, selection.withheld)


@dataclass
class _Tally:
    """What has been written so far, with the summed `confidence` of the `unreviewed`."""

    entries: int = 0
    translations: int = 0
    unreviewed: int = 0
    confidence: float = 0

    def counting(self, articles: Iterable[Entry]) -> Iterator[Entry]:
        for article in articles:
            guesses = [each.confidence for each in article.candidates if not each.status]
            self.entries += 1
            self.translations += len(article.candidates)
            self.unreviewed += len(guesses)
            self.confidence += sum(guesses)
            yield article


def _advice(empty: Selection, with_weak_guesses: Selection, options: ExportOptions) -> str:
    if empty.withheld and not empty.printable:
        return "accept those that are withheld as offensive"
    if any(with_weak_guesses):
        return "every guess is weak, so review some, or keep them with `all`"
    return "review some first" if options.accepted else "lower `min_precision` or raise `top`"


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
