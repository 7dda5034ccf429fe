"""Stream the first sheet of an xlsx workbook, in bounded memory."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.formats import format_of, members_of, open_zip
from crossgloss.files.opening import BLOCK_BYTES, MAX_CHARACTERS, FilePath, require_within_limit

logger = logging.getLogger(__name__)

SHEET_ROWS = 1 << 20
_MOST_SHARED_BYTES = 1 << 28
_END_OF_ROW_OR_STRING = re.compile(rb"</(?:\w+:)?(?:row|si)>")


def is_workbook(path: FilePath) -> bool:
    """Tell an xlsx file by its content."""
    return format_of(path) == ".xlsx"


def workbook_cells(path: FilePath) -> Iterator[tuple[str, ...]]:
    """Read each row of the first sheet as text, the empty ones too."""
    import openpyxl

    _require_bounded_parts(path)
    with Path(path).open("rb") as file, blaming_the_workbook(path):
        sheet, *others = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        if others:
            logger.info("%s: only the first sheet was read, and not %r.", path, others[0].title)
        # The size that a sheet states may be too small, or vast.
        sheet.reset_dimensions()
        for number, values in enumerate(sheet.iter_rows(values_only=True)):
            if number == SHEET_ROWS:
                raise ValueError("it numbers a row past the last of a sheet")
            yield tuple("" if value is None else str(value) for value in values)


def _require_bounded_parts(path: FilePath) -> None:
    """Refuse a vast row, or too many shared strings, since openpyxl holds these whole."""
    with open_zip(path) as book:
        for name, size in members_of(book).items():
            if size <= MAX_CHARACTERS or "/media/" in name:
                continue
            if size > _MOST_SHARED_BYTES and "/worksheets/" not in name:
                problem = f"its part {name} unpacks to over {_MOST_SHARED_BYTES >> 20} MB"
                raise InputError(f"{problem}; save the sheet as CSV.", path)
            held = 0
            for block in iter(partial(book.open(name).read, BLOCK_BYTES), b""):
                held = 0 if _END_OF_ROW_OR_STRING.search(block) else held + len(block)
                require_within_limit(held, "a row", path)


def workbook_comments(path: FilePath) -> Iterator[tuple[int, str]]:
    """Read the notes that are pinned to the first sheet's cells, each with its row."""
    from openpyxl.comments.comment_sheet import CommentSheet
    from openpyxl.packaging.relationship import get_dependents
    from openpyxl.utils.cell import coordinate_to_tuple
    from openpyxl.xml.constants import COMMENTS_NS
    from openpyxl.xml.functions import fromstring

    # To read only its rows is many times as fast, but openpyxl then passes over the comments.
    links = "xl/worksheets/_rels/sheet1.xml.rels"
    with blaming_the_workbook(path), open_zip(path) as book:
        for part in (
            get_dependents(book, links).find(COMMENTS_NS) if links in book.namelist() else ()
        ):
            tree: Any = fromstring(book.read(part.target))
            sheet: Any = CommentSheet.from_tree(tree)
            yield from ((coordinate_to_tuple(at)[0], note.text) for at, note in sheet.comments)


@contextmanager
def blaming_the_workbook(path: FilePath) -> Iterator[None]:
    """Turn whatever openpyxl raises in the block into a message."""
    try:
        yield
    except InputError:
        raise
    # Damage surfaces as whatever zipfile, zlib, the XML parser or openpyxl then raises.
    except Exception as error:
        raise InputError(f"the workbook is damaged ({error}); save it again.", path) from error
