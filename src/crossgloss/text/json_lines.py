"""The one way that a result becomes a line of JSON."""

import json
from collections.abc import Mapping
from typing import Any


def json_line(fields: Mapping[str, Any]) -> bytes:
    """Give one object and its line end in UTF-8. A lone surrogate becomes its JSON escape."""
    text = json.dumps(fields, ensure_ascii=False, allow_nan=False) + "\n"
    return text.encode("utf-8", "backslashreplace")
