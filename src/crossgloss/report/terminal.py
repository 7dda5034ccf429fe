"""What all terminal output shares: users' text stays text."""

import re

from rich.text import Text

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


def literal(text: str, style: str = "") -> Text:
    """Show text as it is: brackets are not markup, and control characters are spelt out."""
    return Text(_UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text), style=style)


def percent(share: float | None) -> str:
    """Write a fraction as a percentage, or a dash where nothing could be measured."""
    return "-" if share is None else f"{share:.1%}"
