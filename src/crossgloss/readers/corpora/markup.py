"""Read XML as a stream, in bounded memory and without fetching or expanding entities."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.readers.corpora.base import TextFile

TAG = re.compile(r"</?[A-Za-z][\w:-]*(?:\s[^<>]*)?/?>")
SAFELY: dict[str, Any] = {"encoding": "utf-8", "resolve_entities": False, "no_network": True}


def local_name(tag: Any) -> str:
    """Return an element's name without its namespace. Comments and entities have none."""
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def without_tags(text: str) -> str:
    """Drop tags, escaped ones too, and spell out character references."""
    return TAG.sub(" ", html.unescape(text))


def xml_blocks(file: TextFile) -> Iterator[bytes]:
    """Return the text as UTF-8. A parser takes no white space before the declaration."""
    yield file.head.lstrip().encode()
    yield from map(str.encode, file.rest)


@contextmanager
def naming_faults(file: TextFile) -> Iterator[None]:
    """Turn the parser's complaints into ours."""
    from lxml import etree

    try:
        yield
    except etree.XMLSyntaxError as error:
        problem = f"the XML is damaged or cut short ({error.msg}); fetch or export it again."
        raise InputError(problem, file.path, error.lineno or None) from error


def stream_elements(file: TextFile, *names: str) -> Iterator[Any]:
    """Return each element of these names when it is complete, and then forget it."""
    from lxml import etree

    parser = etree.XMLPullParser(tag=[f"{{*}}{name}" for name in names], **SAFELY)
    with naming_faults(file):
        for block in xml_blocks(file):
            parser.feed(block)
            element: Any
            for _, element in parser.read_events():
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        parser.close()
