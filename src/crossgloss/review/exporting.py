"""Write a draft in a format that a lexicographer's tools open."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crossgloss.batch.rows import paths_among
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.results import Result
from crossgloss.dictionary.cutoffs import cutoff_for_precision
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.dictionary.formats.base import Edition
from crossgloss.dictionary.formats.pairs import as_words
from crossgloss.dictionary.formats.writing import require_dictionary_output, write_edition
from crossgloss.dictionary.offensive.labels import tell_of_missing_lists
from crossgloss.files.opening import FilePath
from crossgloss.review.database import read_fact, transaction
from crossgloss.review.draft import Draft
from crossgloss.review.entry_tables import labeller
from crossgloss.review.options import ExportFileOptions, ExportOptions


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
    title: str | None = None,
    offensive: FilePath | Iterable[str] | None = None,
) -> Exported:
    """Write a draft's entries, without what reviewers rejected, in alphabetical order.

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
    files = require_dictionary_output(output, paths_among(draft.path, offensive))
    printable, withheld = printable_entries(draft, as_words(offensive))
    articles = chosen_entries(printable, options)
    if not articles:
        advice = "review some first" if options.accepted else "lower `min_precision` or raise `top`"
        if withheld and not any(each.candidates for each in printable):
            advice = "accept those that are withheld as offensive"
        raise InputError(f"no translation is left to export; {advice}.", draft.path)
    name = options.title or f"{'–'.join(draft.languages)} dictionary"
    write_edition(Edition(name, draft.languages, articles), output)
    unreviewed = unreviewed_confidences(articles)
    precision = sum(unreviewed) / len(unreviewed) if unreviewed else None
    translations = sum(len(article.candidates) for article in articles)
    return Exported(files, len(articles), translations, len(unreviewed), precision, withheld)


def printable_entries(draft: Draft, offensive: Sequence[str]) -> tuple[list[Entry], int]:
    """Return the articles without their withheld pairs, and the number of those."""
    with transaction(draft.path) as db:
        label = labeller(db, offensive)
        if not (offensive or read_fact(db, "offensive")):
            tell_of_missing_lists(draft.languages)
    articles: list[Entry] = []
    withheld = 0
    for entry in draft.articles():
        articles.append(label.printable(entry))
        withheld += len(entry.candidates) - len(articles[-1].candidates)
    return articles, withheld


def chosen_entries(articles: Iterable[Entry], options: ExportOptions) -> list[Entry]:
    """Keep the translations that the options ask for, and the entries that then have any."""
    kept = [replace(each, candidates=_eligible(each.candidates, options)) for each in articles]
    if options.min_precision:
        least = cutoff_for_precision(unreviewed_confidences(kept), options.min_precision)
        for at, article in enumerate(kept):
            likely = [c for c in article.candidates if c.status or c.confidence >= least]
            kept[at] = replace(article, candidates=tuple(likely))
    return [article for article in kept if article.candidates]


def _eligible(candidates: Sequence[Candidate], options: ExportOptions) -> tuple[Candidate, ...]:
    if options.accepted:
        return tuple(each for each in candidates if each.decision == "accepted")
    left = [each for each in candidates if each.decision != "rejected"]
    unreviewed = [each for each in left if not each.status]
    return (*(each for each in left if each.status), *unreviewed[: options.top])


def unreviewed_confidences(articles: Iterable[Entry]) -> list[float]:
    """List the confidence of each translation that no one vouches for."""
    return [c.confidence for article in articles for c in article.candidates if not c.status]
