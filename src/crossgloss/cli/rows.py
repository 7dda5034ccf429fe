"""What the commands that take `--input` share."""

from crossgloss.errors import InputError


def require_a_usable_row(path: str, rows: int, failed: int) -> None:
    """Fail a run that made nothing but error lines, lest a pipeline take it for a success."""
    if failed == rows:
        raise InputError("no row could be used; mend what the warnings above name.", path)
