"""The formats of corpora. A new one is a `CorpusFormat`, and a line here."""

from typing import TYPE_CHECKING

from crossgloss.core.registry import Registry

if TYPE_CHECKING:
    from crossgloss.readers.corpora.base import CorpusFormat

_HERE = "crossgloss.readers.corpora"

CORPUS_FORMATS: "Registry[CorpusFormat]" = Registry(
    "crossgloss.corpus_formats",
    {
        "mediawiki": f"{_HERE}.wikipedia:DUMP",
        "wikiextractor": f"{_HERE}.wikipedia:EXTRACTED",
        "tmx": f"{_HERE}.translations:TMX",
        "gettext": f"{_HERE}.translations:GETTEXT",
        "json": f"{_HERE}.datasets:JSON",
        "conllu": f"{_HERE}.tokens:CONLLU",
        "vertical": f"{_HERE}.tokens:VERTICAL",
        "tei": f"{_HERE}.tei:FORMAT",
        "table": f"{_HERE}.datasets:TABLE",
        "text": f"{_HERE}.base:PLAIN_TEXT",
    },
)
"""A file is read by the first that recognises it."""
