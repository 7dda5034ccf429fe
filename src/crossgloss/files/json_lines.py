"""Write results as lines of JSON."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath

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
