"""Every command and flag of 0.2.0 is still understood.

A line is parsed whole before `--help` acts, so an unknown flag beside it ends in status 2.
"""

import re
import tomllib
from pathlib import Path

import pytest

COMMANDS = tomllib.loads(Path(__file__).with_name("flags.toml").read_text("utf-8"))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_keeps_its_flags(command, cli):
    valued, switches = (COMMANDS[command][kind].split() for kind in ("valued", "switches"))
    given = [f"{flag}=1" if flag.startswith("--") else f"{flag}1" for flag in valued]
    # Each switch comes last once: if it had come to take a value, it would lack one.
    for last in [[switch] for switch in switches] or [[]]:
        outcome = cli(*command.split(), "--help", *given, *last)
        assert outcome.status == 0, outcome.stderr


@pytest.mark.parametrize("wrong", ["--no-such-flag", "--json=1", "--top"])
def test_help_does_not_hide_a_wrong_flag(wrong, cli):
    assert cli("vectors", "nearest", "--help", wrong).status == 2


def test_the_root_keeps_its_flags(cli):
    shown = plain(cli("--help").stdout)
    for flag in ("--version", "--install-completion", "--show-completion"):
        assert flag in shown
    assert re.fullmatch(r"crossgloss \d+\.\d+\.\d+\S*\n", cli("--version").stdout)


def plain(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)
