"""E-mail: the subject as a heading, who wrote to whom, and the body in its sender's name."""

import html
import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import MIMEPart
from itertools import groupby
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.readers.documents.builder import ContentBuilder
from crossgloss.readers.documents.opener import MAX_NESTING, past_limit, read_bytes
from crossgloss.readers.documents.structure import Content
from crossgloss.readers.documents.web_page import PageWalker
from crossgloss.text.blocks import BlockKind

# Servers may pad lines, which Python does not allow for after a soft line break.
_PADDING = re.compile(rb"=[ \t]+(?=\r?\n)")
_QUOTE_MARKS = re.compile(r"(?:> ?)*")
_NAME = r"\"?([^\W\d][^<>@\d\n\"]{0,60}?|\S+@\S+)\"?\s*(?:[<\[][^<>]{1,200}[>\]])?"
_WROTE = re.compile(rf"(?:\A|(?:\d|\d\s[AP]M)[,.]?\s)(?![AP]M\b){_NAME}\s+wrote:\Z")
# Outlook and forwarded messages put what they quote below a copy of its header.
_FROM = re.compile(rf"^(?:From|Von|De|Van|Od|Feladó): ?{_NAME}$", re.MULTILINE)
_SOMEONE_ELSE = "Quoted message"


def read(path: Path, encoding: str | None) -> Content:
    """Read a message. Its HTML is preferred, since only that shows what is struck out."""
    builder = ContentBuilder()
    try:
        message = message_from_bytes(_PADDING.sub(b"=", read_bytes(path)), policy=policy.default)
        header = {
            name: str(message[name] or "") for name in ("From", "To", "Cc", "Date", "Subject")
        }
        senders = getattr(message["From"], "addresses", ())
        body = message.get_body(("html", "plain"))
        markup = _markup(body, encoding) if body else ""
        for name in _attachments(message, body):
            builder.unread(f"the attachment {name}")
    except RecursionError as error:
        raise past_limit(f"it is nested over {MAX_NESTING} deep", "save its text") from error
    # The parser of headers fails in these ways on some that are malformed.
    except (AttributeError, IndexError, TypeError) as error:
        raise InputError("this e-mail has a damaged header; save it again.") from error
    if not message.keys():
        raise InputError(
            "this is no e-mail, since it has no header; name it .txt to read it as text."
        )
    builder.heading(-1, _valid(header.pop("Subject")))
    builder.table(
        [[_valid(value) for value in row] for row in (header, header.values())], header=True
    )
    sender = next((each.display_name or each.addr_spec for each in senders), "")
    _BodyWalker(builder, _valid(sender)).add(markup)
    return builder.finish()


class _BodyWalker(PageWalker):
    """Gives each paragraph its writer, so that what a reply quotes is not put in its own mouth."""

    def __init__(self, builder: ContentBuilder, sender: str) -> None:
        super().__init__(builder)
        self._writers = {0: sender}

    def paragraph(self, text: str, kind: BlockKind, number: str = "") -> None:
        wrote, copied = _WROTE.search(text[-300:]), _FROM.search(text)
        if wrote:
            self._writers[self.quotes + 1] = wrote[1]
        elif copied:
            self._writers[self.quotes] = copied[1]
        self.builder.speaker = (
            "" if wrote or copied else self._writers.get(self.quotes, _SOMEONE_ELSE)
        )
        super().paragraph(text, kind, number)


def _markup(body: MIMEPart, encoding: str | None) -> str:
    """Decode the body. Plain text is written as HTML, with its quotations as block quotes."""
    charset = body.get_content_charset() or encoding or "utf-8"
    # Mail programs write these two names over the larger sets that hold them.
    charset = {"us-ascii": "utf-8", "iso-8859-1": "cp1252"}.get(charset, charset)
    payload = body.get_payload(decode=True)
    try:
        text = payload.decode(charset) if isinstance(payload, bytes) else ""
    except (LookupError, ValueError) as error:
        problem = f"the body of this e-mail cannot be read as {charset}"
        raise InputError(f"{problem}; save its text as a UTF-8 file.") from error
    if body.get_content_subtype() == "html":
        return text
    parts = []
    for depth, lines in groupby(text.splitlines(), key=_depth):
        words = "\n".join(html.escape(_QUOTE_MARKS.sub("", line, 1)) for line in lines)
        paragraphs = re.sub(r"\n\s*\n", "<p>", words).replace("\n", "<br>")
        parts.append(f"{'<blockquote>' * depth}<p>{paragraphs}</p>{'</blockquote>' * depth}")
    return "".join(parts)


def _depth(line: str) -> int:
    return line[: len(line) - len(line.lstrip("> "))].count(">") if line[:1] == ">" else 0


def _attachments(part: MIMEPart, body: MIMEPart | None) -> Iterator[str]:
    """Name all parts but the body, its other forms, and the pictures that are shown in it."""
    kind = part.get_content_type()
    if kind == "multipart/alternative" and any(each is body for each in part.walk()):
        children = [each for each in part.iter_parts() if each.is_multipart()]
    else:
        children = list(part.iter_parts()) if kind.startswith("multipart/") else []
    for child in children:
        yield from _attachments(child, body)
    is_shown = kind.startswith("image/") and not part.is_attachment()
    if not (kind.startswith("multipart/") or part is body or is_shown or "signature" in kind):
        yield _valid(part.get_filename() or f"of type {kind}")


def _valid(text: str) -> str:
    """Decode a header's raw UTF-8, which the parser leaves as surrogates."""
    return text.encode(errors="surrogateescape").decode(errors="replace")
