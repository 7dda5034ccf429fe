"""Read XML as a stream, in bounded memory and without fetching or expanding entities."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

from lxml import etree

from crossgloss.core.errors import InputError
from crossgloss.files.opening import BLOCK_BYTES, require_within_limit
from crossgloss.files.text_file import TextFile

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_DEPTH = 100
MAX_ELEMENTS = 100_000

Element = etree._Element


def local_name(tag: Any) -> str:
    """Return an element's name without its namespace. An entity has none."""
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def parse_in_steps(file: TextFile, finished: Callable[[], int], **options: Any) -> Iterator[Any]:
    """Feed a file to a parser with these options, and yield the parser after each block.

    lxml heeds the encoding that the file declares, unless the user has named one. `finished` counts
    the parts that the caller has let go of: whatever was fed since the last is still in memory.
    """
    blocks = iter(partial(file.stream.read, BLOCK_BYTES), b"")
    if file.encoding:
        blocks, options["encoding"] = map(str.encode, file.blocks()), "utf-8"
    parser: Any = etree.XMLPullParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, **options
    )
    try:
        parser.feed(next(blocks, b"").lstrip())
        held = count = 0
        for block in blocks:
            yield parser
            if finished() != count:
                held, count = 0, finished()
            held += len(block)
            require_within_limit(held, "an element", file.path)
            parser.feed(block)
        yield parser
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = " ".join(error.msg.split())
        problem = f"the XML is broken or cut short ({cause}); fetch or export it again."
        raise InputError(problem, file.path, error.lineno or None) from error
    yield parser


def read_elements(file: TextFile, names: Collection[str]) -> Iterator[Any]:
    """Yield each outermost element of these names, and then forget it. Tags lose namespaces."""
    depth, size, finished, wanted = 0, 0, 0, None
    parsers = parse_in_steps(file, lambda: finished, events=("start", "end"))
    for event, element in (each for parser in parsers for each in parser.read_events()):
        depth += 1 if event == "start" else -1
        if element is wanted or (event, depth) == ("start", 1):
            _refuse_entities(element, file)
        if event == "start":
            size = 0 if wanted is None else size + 1
            if wanted is None and local_name(element.tag) in names:
                wanted = element
            if depth > MAX_DEPTH or size > MAX_ELEMENTS:
                limits = f"{MAX_DEPTH} levels or {MAX_ELEMENTS:,} elements in an entry"
                raise InputError(f"the XML passes {limits}; is it the right file?", file.path)
            continue
        element.tag = local_name(element.tag)
        if element is wanted:
            yield element
            wanted = None
        finished += wanted is None
        while wanted is None and element.getprevious() is not None:
            del element.getparent()[0]


def _refuse_entities(element: Any, file: TextFile) -> None:
    """Refuse a file with entities, whose text would be lost."""
    declared = element.getroottree().docinfo.internalDTD
    if (declared and declared.entities()) or next(element.iter(etree.Entity), None) is not None:
        problem = "the XML declares or uses entities, which are not safe to expand"
        raise InputError(f"{problem}; write them out, as `xmllint --noent` does.", file.path)
