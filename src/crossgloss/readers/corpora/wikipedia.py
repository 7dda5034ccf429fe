"""MediaWiki's XML dumps, and what WikiExtractor makes of them."""

import logging
import re
from collections.abc import Iterator

from crossgloss.files.text_file import TextFile
from crossgloss.files.xml import read_elements
from crossgloss.readers.corpora import wikitext
from crossgloss.readers.corpora.base import CorpusFormat, Wanted
from crossgloss.readers.corpora.wikitext import without_tags
from crossgloss.text.words import fold

logger = logging.getLogger(__name__)

_EXTRACTED = re.compile(
    r'\s*<doc id="[^"]*"[^>\n]* url="[^>\n]* title="[^\n]*>[ \t]*\n(?!<[ps][ >])'
)


def _read_dump(file: TextFile, wanted: Wanted) -> Iterator[str]:
    namespaces = {"file", "image", "category", "media"}
    articles = others = 0
    for element in read_elements(file, {"siteinfo", "page"}):
        if element.tag == "siteinfo":
            namespaces |= {fold(each.text) for each in element.iter("namespace") if each.text}
            continue
        # Of a page with its history, the last revision is the page of today.
        texts = element.findall("revision/text")
        is_article = element.findtext("ns", "0") == "0" and element.find("redirect") is None
        if is_article and texts:
            articles += 1
            yield from wikitext.paragraphs(texts[-1].text or "", namespaces)
        else:
            others += 1
    message = "%s: read %s articles, and passed over %s redirects and other pages."
    logger.info(message, file.path, f"{articles:,}", f"{others:,}")


def _read_extracted(file: TextFile, wanted: Wanted) -> Iterator[str]:
    lines = (line for line in file.lines() if not line.startswith("<doc id="))
    return filter(None, (without_tags(line).strip() for line in lines))


DUMP = CorpusFormat("a MediaWiki dump", lambda file: file.root == "mediawiki", _read_dump)
EXTRACTED = CorpusFormat(
    "WikiExtractor's output", lambda file: bool(_EXTRACTED.match(file.head)), _read_extracted
)
