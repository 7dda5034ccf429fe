from contextlib import suppress

import pytest

from crossgloss import InputError
from crossgloss.files.partial import open_partial


@pytest.fixture
def stopped(tmp_path):
    with suppress(KeyboardInterrupt), open_partial(tmp_path / "out", {}, resume=False) as journal:
        journal.add([{"row": number} for number in range(3)])
        raise KeyboardInterrupt
    return tmp_path / "out"


def test_lines_that_were_not_taken_are_never_dropped(stopped):
    with (
        pytest.raises(InputError, match="more rows"),
        open_partial(stopped, {}, resume=True) as journal,
    ):
        assert journal.take(2) == [(2, b'{"row": 0}\n'), (3, b'{"row": 1}\n')]
    with open_partial(stopped, {}, resume=True) as journal:
        journal.take(3)
    assert stopped.read_text() == '{"row": 0}\n{"row": 1}\n{"row": 2}\n'


def test_a_stopped_run_is_not_replaced_in_silence(stopped, caplog):
    with open_partial(stopped, {}, resume=False) as journal:
        assert journal.take(1) == []
    assert "starting afresh" in caplog.text
