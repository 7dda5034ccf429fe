"""The limits on a document, and the way to its bytes. A file past a limit is refused at once."""

import io
import posixpath
import re
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lxml import etree

from crossgloss.core.errors import InputError
from crossgloss.files.formats import members_of, open_zip
from crossgloss.files.opening import open_bytes

MAX_FILE_BYTES = 1 << 28
# Of the text parts of an Office file or an EPUB.
MAX_UNPACKED_BYTES, MAX_TAGS = 1 << 27, 6_000_000
MAX_PAGES = 5_000
# Of the instructions that draw one page of a PDF.
MAX_PAGE_BYTES = 1 << 24
# Of JSON and e-mail. The XML parser has a limit of its own, at 256.
MAX_NESTING = 200
# Web pages leave many tags unclosed.
MAX_OPEN_TAGS = 2_000
# Of one table, with each merged cell counted wherever it reaches.
MAX_CELLS = 1 << 22

# The attribute by which an element names one of its part's `links`.
LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"

_TEXT_PART = re.compile(r"(?:\.(?:xml|rels|opf|x?html?|css)|\Amimetype)\Z", re.IGNORECASE)
# Strict Office files differ from the usual ones in little but their namespaces.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def past_limit(found: str, advice: str = "split it") -> InputError:
    """Word the refusal of a file that is past a limit."""
    return InputError(f"this file is past a limit: {found}; {advice}.")


def whole_number(text: str | None, default: int) -> int:
    """Read a count from markup, which may hold anything. Digits past the ninth are dropped."""
    digits = (text or "").strip()[:9]
    return int(digits) if digits.isdecimal() else default


def read_bytes(path: Path) -> bytes:
    """Read a whole file, which may be compressed."""
    with open_bytes(path) as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    require_size(len(data))
    return data


def require_size(size: int) -> None:
    """Refuse a file of too many bytes."""
    if size > MAX_FILE_BYTES:
        raise past_limit(f"it has over {MAX_FILE_BYTES >> 20} MB")


class Package:
    """The text parts of an Office file or an EPUB. Its `names` list the pictures too.

    A part that was opened as a `tree` is written back by `packed`, with any changes made to it.
    """

    def __init__(self, path: Path) -> None:
        with open_zip(path) as archive:
            sizes = members_of(archive)
            self.names = list(sizes)
            wanted = list(filter(_TEXT_PART.search, sizes))
            if sum(sizes[name] for name in wanted) > MAX_UNPACKED_BYTES:
                raise past_limit(f"it unpacks to over {MAX_UNPACKED_BYTES >> 20} MB")
            self._parts = {name: archive.open(name).read(sizes[name]) for name in wanted}
        if sum(data.count(b"<") for data in self._parts.values()) > MAX_TAGS:
            raise past_limit(f"its markup has over {MAX_TAGS:,} tags")
        self._trees: dict[str, Any] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    def __getitem__(self, name: str) -> bytes:
        if name not in self._parts:
            raise InputError(f"the file is damaged: it lacks its part {name}; save it again.")
        return self._parts[name]

    def tree(self, name: str) -> Any:
        """Parse a part as XML, and return its root."""
        if name not in self._trees:
            parser = etree.XMLParser(
                resolve_entities=False, collect_ids=False, remove_comments=True, remove_pis=True
            )
            try:
                self._trees[name] = etree.fromstring(_STRICT.sub(_USUAL, self[name]), parser)
            except etree.XMLSyntaxError as error:
                problem = f"its part {name} is damaged or nested too deeply ({error.msg})"
                raise InputError(f"{problem}; save the file again.") from error
        return self._trees[name]

    def trees(self, pattern: str) -> list[Any]:
        """Parse each part whose whole name matches."""
        return [self.tree(name) for name in self._parts if re.fullmatch(pattern, name)]

    def links(self, name: str) -> dict[str, str]:
        """Name the parts to which a part of an Office file points, by their ids."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        links = self.tree(listing) if listing in self else ()
        return {link.get("Id"): resolved(name, link.get("Target", "")) for link in links}

    def packed(self) -> bytes:
        """Write the parts as a zip again, for a library to read."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, data in self._parts.items():
                root = self._trees.get(name)
                data = _STRICT.sub(_USUAL, data) if root is None else etree.tostring(root)
                archive.writestr(name, data)
        return file.getvalue()


def resolved(part: str, target: str) -> str:
    """Name the part to which an address within another part leads."""
    joined = posixpath.join("/", posixpath.dirname(part), unquote(target))
    return posixpath.normpath(joined).lstrip("/")
