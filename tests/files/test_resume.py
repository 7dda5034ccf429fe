from contextlib import suppress

import pytest

from crossgloss import InputError
from crossgloss.files.partial import open_partial


@pytest.fixture
def stopped(tmp_path):
    with suppress(KeyboardInterrupt), open_partial(tmp_path / "out", {}) as journal:
        journal.add([{"row": number} for number in range(3)])
        raise KeyboardInterrupt
    return tmp_path / "out"


def test_lines_that_were_not_taken_are_never_dropped(stopped):
    with (
        pytest.raises(InputError, match="more rows"),
        open_partial(stopped, {}) as journal,
    ):
        assert journal.take(2) == [(2, b'{"row": 0}\n'), (3, b'{"row": 1}\n')]
    with open_partial(stopped, {}) as journal:
        journal.take(3)
    assert stopped.read_text() == '{"row": 0}\n{"row": 1}\n{"row": 2}\n'


def test_a_stopped_run_with_no_result_gives_way_to_another(tmp_path):
    (tmp_path / "out.partial").write_text('{"format": 1, "options": {"seed": 1}}\n')
    with open_partial(tmp_path / "out", {"seed": 2}) as journal:
        journal.add([{"row": 0}])
    assert (tmp_path / "out").read_text() == '{"row": 0}\n'
