"""The exports that are for people to read: a workbook, and a page to print."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from markupsafe import Markup

from crossgloss.dictionary.formats.article_html import DOUBTFUL, article_html
from crossgloss.dictionary.formats.base import Edition, ExportFormat
from crossgloss.dictionary.formats.sheets import EXPORT_COLUMNS, export_rows
from crossgloss.report.pages import write_page
from crossgloss.review.entry_tables import search_key


def _workbook(edition: Edition, path: Path) -> None:
    from crossgloss.report.review_workbook import write_review_workbook

    write_review_workbook(path, EXPORT_COLUMNS, list(export_rows(edition)), {})


def _page(edition: Edition, path: Path) -> None:
    write_page(path, "edition.html", edition=edition, letters=_letters(edition), doubtful=DOUBTFUL)


def _letters(edition: Edition) -> Iterator[tuple[str, list[tuple[str, Markup]]]]:
    for letter, articles in groupby(edition.articles, lambda article: _initial(article.source)):
        yield letter, [(each.source, article_html(each, edition.languages)) for each in articles]


def _initial(headword: str) -> str:
    first = search_key(headword)[:1]
    return first.upper() if first.isalpha() else "#"


WORKBOOK = ExportFormat("Excel workbook", _workbook)
PAGE = ExportFormat("Printable page", _page)
