"""Write results as lines of JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crossgloss.errors import InputError
from crossgloss.text.files import FilePath


def require_json_lines_name(path: FilePath) -> None:
    """Refuse an output whose suffix promises another format."""
    if Path(path).suffix.lower() in (".csv", ".tsv", ".xlsx", ".html"):
        raise InputError("results are written as JSON Lines; end the name in .jsonl.", path)


def json_line(fields: Mapping[str, Any]) -> bytes:
    """Give one object and its line end in UTF-8. A lone surrogate becomes its JSON escape."""
    text = json.dumps(fields, ensure_ascii=False, allow_nan=False) + "\n"
    return text.encode("utf-8", "backslashreplace")
