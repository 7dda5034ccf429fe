"""A dictionary as one HTML page: to print, or to review in."""

import hashlib
import json
from collections import Counter
from itertools import groupby
from pathlib import Path

from crossgloss.dictionary.formats.article_html import article_html
from crossgloss.dictionary.formats.base import DOUBTFUL, Edition, ExportFormat
from crossgloss.report.pages import write_page
from crossgloss.text.alphabets import Alphabet


def _page(edition: Edition, path: Path) -> None:
    if edition.review is None:
        _book(edition, path)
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


def _book(edition: Edition, path: Path) -> None:
    cited = Counter(example.source for article in edition.articles for example in article.examples)
    sources = {name: number for number, (name, _) in enumerate(cited.most_common(), 1)}
    alphabet = Alphabet(edition.languages[0])
    letters = (
        (letter, [(each, article_html(each, edition.languages, sources)) for each in articles])
        for letter, articles in groupby(edition.articles, lambda each: alphabet.letter(each.source))
    )
    guesses = [c.confidence for each in edition.articles for c in each.candidates if not c.status]
    values = {"letters": letters, "sources": sources, "guesses": guesses, "doubtful": DOUBTFUL}
    write_page(path, "edition.html", edition=edition, **values)


PAGE = ExportFormat("HTML page", _page, for_readers=True)
