"""JSON and JSON Lines. The text is kept as it is, so offsets count in it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.files.opening import read_text
from crossgloss.readers.documents.normalising import key_words
from crossgloss.readers.documents.opener import MAX_NESTING, past_limit
from crossgloss.readers.documents.structure import Block, Content, shortened

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"]+')
_BEGINS_AS_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[{\["])')
_SPACE = re.compile(r"\s*")
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]')
_CONSTANTS = {"true": "yes", "false": "no", "null": "unknown"}
_HOURS = re.compile(r"([01]?\d|2[0-4]):([0-5]?\d) ?[-–] ?([01]?\d|2[0-4]):([0-5]?\d)")
_NAMING_KEYS = ("name", "title")
# A string of more words is prose. A row of more values would bury each of them.
_WORDS_OF_A_VALUE = 12
_VALUES_OF_A_ROW = 8


@dataclass(slots=True)
class _Node:
    """A JSON value, from the start of its key. `token` is its own first token."""

    key: str
    start: int
    end: int
    token: str
    children: list["_Node"]


def read(path: Path, encoding: str | None) -> Content:
    """Read a file of one JSON value, or of one on each line."""
    return parse(read_text(path, encoding))


def is_json(text: str) -> bool:
    """Tell whether a text is nothing but JSON objects or arrays."""
    if not _BEGINS_AS_JSON.match(text):
        return False
    try:
        _require_json(text)
    except InputError:
        return False
    return True


def parse(text: str) -> Content:
    """Make rows of a record's short values and paragraphs of its long ones."""
    _require_json(text)
    blocks = [block for root in _tree(text) for block in _blocks(root, (), ())]
    return Content(text, tuple(blocks))


def unescaped(text: str) -> str:
    """Decode a part of a JSON string. Half of a surrogate pair becomes a question mark."""
    decoded = _ESCAPES.sub(lambda escape: json.loads(f'"{escape[0]}"'), text)
    return decoded.encode(errors="replace").decode()


def unescaped_in_place(text: str) -> str:
    """Decode a JSON string, with each character repeated to the length of its escape."""
    return _ESCAPES.sub(lambda escape: unescaped(escape[0])[-1] * len(escape[0]), text)


def _require_json(text: str) -> None:
    decoder = json.JSONDecoder(strict=False, parse_int=str)
    at = 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            _, at = decoder.raw_decode(text, space.end())
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON ({error.msg}); mend it.", line=error.lineno) from error
    except RecursionError as error:
        raise _too_deep() from error


def _too_deep() -> InputError:
    return past_limit(f"it is nested over {MAX_NESTING} deep", "flatten it")


def _tree(text: str) -> list[_Node]:
    """Find the place of each value in valid JSON, which the json module does not tell."""
    path = [_Node("", 0, len(text), "[", [])]
    key = None
    for token in _TOKEN.finditer(text):
        if token[0] in "}]":
            path.pop().end = token.end()
        elif path[-1].token == "{" and key is None:
            key = token
        else:
            name = unescaped(key[0][1:-1]) if key else ""
            node = _Node(name, (key or token).start(), token.end(), token[0], [])
            path[-1].children.append(node)
            key = None
            if token[0] in "{[":
                path.append(node)
            if len(path) > MAX_NESTING + 1:
                raise _too_deep()
    return path[0].children


def _short_value(node: _Node) -> str | None:
    """Word a value that fits in a row: a number, a few words, or a short list of those."""
    if node.token == "{":
        return None if node.children else ""
    if node.token == "[":
        if len(node.children) > _WORDS_OF_A_VALUE or any(n.children for n in node.children):
            return None
        values = [_short_value(child) for child in node.children]
        is_short = all(value is not None and not value.endswith(".") for value in values)
        return ", ".join(filter(None, values)) if is_short else None
    if not node.token.startswith('"'):
        return _CONSTANTS.get(node.token, node.token)
    words = unescaped(node.token[1:-1])
    if hours := _HOURS.fullmatch(words):
        return _spoken_hours(*map(int, hours.groups()))
    is_short = len(words.split()) <= _WORDS_OF_A_VALUE and len(words) <= 20 * _WORDS_OF_A_VALUE
    return words if is_short else None


def _spoken_hours(*clock: int) -> str:
    """Add the 12-hour clock, since models cannot tell that 15:00 is 3 PM."""
    times = clock[:2], clock[2:]
    spoken = (f"{(h - 1) % 12 + 1}:{m:02} {'AM' if h % 24 < 12 else 'PM'}" for h, m in times)
    return f"{' to '.join(spoken)} ({'-'.join(f'{h}:{m:02}' for h, m in times)})"


def _blocks(node: _Node, names: tuple[str, ...], keys: tuple[str, ...]) -> Iterator[Block]:
    """Walk a value. `names` are those of the records around it, and `keys` lead from the last."""
    if node.key:
        keys += (shortened(key_words(node.key)),)
    if node.token.startswith('"'):
        start = node.end - len(node.token) + 1
        yield Block(start, node.end - 1, "prose", names + keys, is_escaped=True)
        return
    values = [_short_value(child) for child in node.children]
    for child, value in zip(node.children, values, strict=True):
        if value and child.key.lower() in _NAMING_KEYS:
            names, keys = (*names, *keys, shortened(value)), ()
            break
    run: list[tuple[_Node, str]] = []
    for child, value in zip(node.children, values, strict=True):
        is_sentence = not child.key and child.token.startswith('"') and " " in child.token
        if value is None or is_sentence or child.token == "[" == node.token:
            yield from _rows(run, names, keys)
            run = []
            yield from _blocks(child, names, keys)
        elif value:
            run.append((child, value))
    yield from _rows(run, names, keys)


def _rows(
    run: Sequence[tuple[_Node, str]], names: tuple[str, ...], keys: tuple[str, ...]
) -> Iterator[Block]:
    def names_of(values: Iterator[tuple[_Node, str]]) -> str:
        return ", ".join(filter(None, (shortened(key_words(node.key)) for node, _ in values)))

    for first in range(0, len(run), _VALUES_OF_A_ROW):
        part = run[first : first + _VALUES_OF_A_ROW]
        # The enclosing key goes with each value: `Monday` means little without `hours`.
        fields = tuple(
            (" ".join([*keys[-1:], names_of(nodes)]).strip(), value)
            for value, nodes in groupby(part, key=itemgetter(1))
        )
        yield Block(part[0][0].start, part[-1][0].end, "row", names + keys[:-1], fields=fields)
