"""The text of shapes, on slides and on sheets."""

from typing import Any

from crossgloss.readers.documents.typography import in_font, lowered, raised

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def mend_drawn_run(run: Any) -> None:
    """Spell symbols and raised or lowered text in plain characters, and drop what is struck out."""
    text, style = run.find(f"{A}t"), run.find(f"{A}rPr")
    if text is None or style is None:
        return
    words = text.text or ""
    for font in style.iterchildren(f"{A}latin", f"{A}sym"):
        words = in_font(words, font.get("typeface", ""), only_private=font.tag == f"{A}sym")
    if (shift := style.get("baseline", "0")).strip("0%"):
        words = lowered(words) if shift.startswith("-") else raised(words)
    text.text = words if style.get("strike", "noStrike") == "noStrike" else ""
