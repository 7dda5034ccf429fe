"""Write results as lines of JSON, and read them back."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath, read_lines
from crossgloss.files.output import replacing_file

# JSON leaves these bare, and a terminal would obey them.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029\u202d\u202e]")


def require_json_lines_name(path: FilePath) -> None:
    """Refuse an output whose suffix promises another format."""
    if Path(path).suffix.lower() in (".csv", ".tsv", ".xlsx", ".html"):
        raise InputError("results are written as JSON Lines; end the name in .jsonl.", path)


def json_line(fields: Mapping[str, Any]) -> bytes:
    """Return one object and its line end in UTF-8. A lone surrogate becomes its JSON escape."""
    text = json.dumps(fields, ensure_ascii=False, allow_nan=False) + "\n"
    text = _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return text.encode("utf-8", "backslashreplace")


def write_objects(path: FilePath, objects: Iterable[Mapping[str, Any]]) -> None:
    """Write a whole file of JSON Lines."""
    with replacing_file(path) as temporary, temporary.open("wb") as file:
        file.writelines(map(json_line, objects))


def read_objects(path: FilePath, advice: str) -> Iterator[tuple[int, Any]]:
    """Yield each line's number and value. `advice` says what to do about one that is not JSON."""
    for number, line in enumerate(read_lines(path), 1):
        try:
            yield from [(number, json.loads(line))] if line.strip() else []
        except (RecursionError, ValueError) as error:
            raise InputError(f"this line is not JSON; {advice}", path, number) from error


def as_json_value(value: Any) -> Any:
    """Make a user's value fit for JSON. NaN becomes null, and a date or a path its text."""
    text = json.dumps(value, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v))
    return json.loads(text, parse_constant=lambda _: None)
