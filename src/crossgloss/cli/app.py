"""The `crossgloss` command: its groups, and how it ends.

Commands import the library inside their bodies, which keeps `--help` quick.
"""

import errno
import io
import re
import signal
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from crossgloss.cli import check, dictionary, explain, nli, study, vectors
from crossgloss.cli.console import show, show_logs, tell
from crossgloss.errors import InputError

_TORCH_OUT_OF_MEMORY = re.compile("can't allocate memory|out of memory|bad_alloc")

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
app.add_typer(explain.app)
app.add_typer(check.app)
app.add_typer(nli.app, name="nli", help="Train NLI models, and score them and their explainers.")
app.add_typer(vectors.app, name="vectors", help="Train, inspect, convert and score word vectors.")
app.add_typer(dictionary.app, name="dictionary", help="Draft and score bilingual dictionaries.")
app.add_typer(study.app, name="study", help="Run whole comparisons from one file.")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        show(f"crossgloss {version('crossgloss')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Explain NLI verdicts, train word vectors and draft bilingual dictionaries."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command. What the user can mend ends in one message and exit status 2."""
    show_logs()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that cannot show a letter gets its escape, and not a traceback.
        sys.stdout.reconfigure(errors="backslashreplace")
    # A job scheduler's request to stop then unwinds as Ctrl-C does, and leaves no drafts.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(arguments, prog_name="crossgloss")
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        unexplained = error.errno == errno.ENOSPC and not place
        advice = "; make room, and run the command again." if unexplained else ""
        _fail(f"{place}{error.strerror or error}{advice}")
    except (MemoryError, RuntimeError) as error:
        if not (isinstance(error, MemoryError) or _TORCH_OUT_OF_MEMORY.search(str(error))):
            raise
        _fail("out of memory; use fewer words, dimensions or pairs at once, or a larger machine.")


def _fail(message: str) -> NoReturn:
    tell(f"error: {message}", "red")
    sys.exit(2)
