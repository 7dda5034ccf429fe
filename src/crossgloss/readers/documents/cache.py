"""Keep what was read from long PDFs, which are often checked against again."""

import hashlib
from contextlib import suppress
from pathlib import Path

from crossgloss import __version__
from crossgloss.core.errors import InputError
from crossgloss.core.results import adapter
from crossgloss.files.cache import DOCUMENTS
from crossgloss.files.formats import format_of
from crossgloss.files.output import replacing_file
from crossgloss.readers.documents.document import Document
from crossgloss.readers.documents.opener import MAX_FILE_BYTES
from crossgloss.readers.documents.reading import read_document
from crossgloss.readers.documents.structure import Content

_PAGES_WORTH_KEEPING = 10


def read_remembering(path: Path, encoding: str | None) -> Document:
    """Read a document, or take a PDF with the same bytes from the cache."""
    is_pdf = path.suffix.lower() == ".pdf" == format_of(path)
    if not is_pdf or path.stat().st_size > MAX_FILE_BYTES:
        return read_document(path, encoding=encoding)
    # Another release may read the same bytes otherwise.
    with path.open("rb") as file:
        item = f"{hashlib.file_digest(file, 'sha256').hexdigest()}-{__version__}.json"
    with suppress(OSError, ValueError):
        content = adapter(Content).validate_json(DOCUMENTS.use(item).read_bytes())
        return Document("", *content).named(str(path))
    document = read_document(path)
    blocks = document.all_blocks()
    if max((block.page or 0 for block in blocks), default=0) >= _PAGES_WORTH_KEEPING:
        with (
            suppress(OSError, ValueError, InputError),
            replacing_file(DOCUMENTS.use(item)) as temporary,
        ):
            content = Content(document.text, blocks, document.named("").unread)
            temporary.write_bytes(adapter(Content).dump_json(content))
    return document
