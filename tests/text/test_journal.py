from contextlib import suppress

from crossgloss.text.journal import open_journal


def test_lines_that_were_not_taken_are_not_in_the_output(tmp_path):
    with suppress(KeyboardInterrupt), open_journal(tmp_path / "out", {}, resume=False) as journal:
        journal.add({"row": number} for number in range(3))
        raise KeyboardInterrupt
    with open_journal(tmp_path / "out", {}, resume=True) as journal:
        assert journal.take(2) == [(2, b'{"row": 0}\n'), (3, b'{"row": 1}\n')]
    assert (tmp_path / "out").read_text() == '{"row": 0}\n{"row": 1}\n'
