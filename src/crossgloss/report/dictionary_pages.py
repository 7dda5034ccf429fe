"""A dictionary as one HTML page: to print, or to review in."""

import hashlib
import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from markupsafe import Markup

from crossgloss.dictionary.formats.article_html import DOUBTFUL, article_html
from crossgloss.dictionary.formats.base import Edition, ExportFormat
from crossgloss.report.pages import write_page
from crossgloss.text.words import search_key


def _page(edition: Edition, path: Path) -> None:
    if edition.review is None:
        letters = _letters(edition)
        write_page(path, "edition.html", edition=edition, letters=letters, doubtful=DOUBTFUL)
        return
    # Lists in place of objects keep a page of 50,000 entries at a few megabytes.
    entries = [
        [
            entry.source,
            entry.frequency,
            int(entry.seed),
            entry.forms,
            [[c.target, round(c.confidence, 3), c.status] for c in entry.candidates],
        ]
        for entry in edition.articles
    ]
    decisions = [[*pair, right] for pair, right in edition.review.items()]
    key = hashlib.sha256(json.dumps([entries, decisions]).encode()).hexdigest()[:16]
    data = {"key": key, "entries": entries, "decisions": decisions}
    write_page(path, "dictionary.html", name=edition.title, data=data)


def _letters(edition: Edition) -> Iterator[tuple[str, list[tuple[str, Markup]]]]:
    for letter, articles in groupby(edition.articles, lambda article: _initial(article.source)):
        yield letter, [(each.source, article_html(each, edition.languages)) for each in articles]


def _initial(headword: str) -> str:
    first = search_key(headword)[:1]
    return first.upper() if first.isalpha() else "#"


PAGE = ExportFormat("HTML page", _page)
