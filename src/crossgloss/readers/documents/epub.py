"""EPUB: the book's web pages, in the order of its spine."""

import re
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.files.opening import text_encoding
from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.opener import Package, resolved
from crossgloss.readers.documents.structure import Content
from crossgloss.readers.documents.web_page import PageWalker, declared_encoding

# In XHTML any tag may close itself, which in HTML would leave it open.
_CLOSES_ITSELF = re.compile(r"<(?!br\b)(\w+)([^<>]*)/>")
# A chapter's file has the book's title, or a name that no reader sees.
_TITLE = re.compile(r"<title\b[^<>]*>[^<]*</title>")


def read(path: Path, encoding: str | None) -> Content:
    """Read a book under its title. A chapter that runs over several files keeps its headings."""
    package, builder = Package(path), ContentBuilder()
    root_file = package.tree("META-INF/container.xml").find(".//{*}rootfile")
    name = "" if root_file is None else root_file.get("full-path", "")
    book = package.tree(name)
    files = {item.get("id"): resolved(name, item.get("href", "")) for item in book.iter("{*}item")}
    locks = (each for root in package.trees("META-INF/encryption.xml") for each in root.iter())
    locked = {resolved("", each.get("URI", "")) for each in locks}
    sheets = (package[file] for file in files.values() if file.endswith(".css") and file in package)
    style_sheet = b"\n".join(sheets).decode(errors="replace")
    builder.heading(0, book.findtext(".//{*}title") or "")
    for place in book.iter("{*}itemref"):
        file = files.get(place.get("idref"), "")
        if file in locked:
            raise InputError("this book is locked by DRM; give a copy without it.")
        if file not in package:
            builder.unread(f"the chapter {file}, which is missing or is no web page")
            continue
        data = package[file]
        try:
            markup = data.decode(text_encoding(data, declared_encoding(data[:200])))
        except UnicodeError as error:
            raise InputError(f"the chapter {file} is damaged ({error}); fetch it again.") from error
        markup = _TITLE.sub("", _CLOSES_ITSELF.sub(r"<\1\2></\1>", markup))
        PageWalker(builder, style_sheet).add(markup)
    return builder.finish()
