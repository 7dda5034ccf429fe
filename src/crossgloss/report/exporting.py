"""Write a draft in a format that a lexicographer's tools open."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import inf
from pathlib import Path

from crossgloss.batch.rows import paths_among
from crossgloss.core.errors import InputError
from crossgloss.core.options import takes
from crossgloss.core.results import Result
from crossgloss.dictionary.articles import Article, Translation
from crossgloss.dictionary.decisions import require_no_lost_review
from crossgloss.dictionary.formats.base import Edition, is_settled
from crossgloss.dictionary.formats.pairs import as_words
from crossgloss.dictionary.offensive.labels import tell_of_missing_lists
from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file, require_output
from crossgloss.report.export_options import EXPORT_FORMATS, ExportFileOptions, ExportOptions
from crossgloss.review.database import read_fact, transaction
from crossgloss.review.draft import Draft
from crossgloss.review.entry_tables import labeller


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
    suffix = Path(output).suffix.lower()
    if suffix[1:] not in EXPORT_FORMATS:
        problem = f"cannot write {suffix or 'a file with no suffix'}"
        raise InputError(f"{problem}; end the name in .{', .'.join(EXPORT_FORMATS)}.", output)
    form = EXPORT_FORMATS[suffix[1:]]
    draft = draft if isinstance(draft, Draft) else Draft(draft)
    files = (Path(output), *(Path(output).with_suffix(part) for part in form.parts))
    for file in files:
        require_output(file, inputs=paths_among(draft.path, offensive))
    require_no_lost_review(output, {})
    printable, withheld = _printable(draft, as_words(offensive))
    articles = _chosen(printable, options)
    if not articles:
        advice = "review some first" if options.accepted else "lower `min_precision` or raise `top`"
        if withheld and not any(each.candidates for each in printable):
            advice = "accept those that are withheld as offensive"
        raise InputError(f"no translation is left to export; {advice}.", draft.path)
    name = options.title or f"{'–'.join(draft.languages)} dictionary"
    with replacing_file(output) as new:
        form.write(Edition(name, draft.languages, articles), new)
        for part in files[1:]:
            with replacing_file(part) as new_part:
                new.with_suffix(part.suffix).replace(new_part)
    unreviewed = _unreviewed_confidences(articles)
    precision = sum(unreviewed) / len(unreviewed) if unreviewed else None
    translations = sum(len(article.candidates) for article in articles)
    return Exported(files, len(articles), translations, len(unreviewed), precision, withheld)


def _printable(draft: Draft, offensive: Sequence[str]) -> tuple[list[Article], int]:
    """Return the articles without their withheld pairs, and the number of those."""
    with transaction(draft.path) as db:
        label = labeller(db, offensive)
        if not (offensive or read_fact(db, "offensive")):
            tell_of_missing_lists(draft.languages)
    articles: list[Article] = []
    withheld = 0
    for entry in draft.articles():
        articles.append(label.printable(entry))
        withheld += len(entry.candidates) - len(articles[-1].candidates)
    return articles, withheld


def _chosen(articles: Iterable[Article], options: ExportOptions) -> list[Article]:
    kept = [replace(each, candidates=_eligible(each.candidates, options)) for each in articles]
    if options.min_precision:
        least = _cutoff(_unreviewed_confidences(kept), options.min_precision)
        for at, article in enumerate(kept):
            likely = [c for c in article.candidates if is_settled(c) or c.confidence >= least]
            kept[at] = replace(article, candidates=tuple(likely))
    return [article for article in kept if article.candidates]


def _eligible(candidates: Sequence[Translation], options: ExportOptions) -> tuple[Translation, ...]:
    if options.accepted:
        return tuple(each for each in candidates if each.decision == "accepted")
    left = [each for each in candidates if each.decision != "rejected"]
    unreviewed = [each for each in left if not is_settled(each)]
    return (*filter(is_settled, left), *unreviewed[: options.top])


def _unreviewed_confidences(articles: Iterable[Article]) -> list[float]:
    return [c.confidence for article in articles for c in article.candidates if not is_settled(c)]


def _cutoff(confidences: Iterable[float], precision: float) -> float:
    """Return the lowest confidence at which the mean of all from there up reaches `precision`."""
    least, surplus = inf, 0.0
    for confidence, equal in groupby(sorted(confidences, reverse=True)):
        surplus += (confidence - precision) * len(list(equal))
        if surplus < -1e-9:
            break
        least = confidence
    return least
