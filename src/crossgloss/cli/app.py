"""The `crossgloss` command: its groups, and how it ends.

Only the command that is asked for is imported, and it imports the library inside its body. That
keeps `--help` quick.
"""

import atexit
import errno
import gc
import io
import re
import signal
import sys
from collections.abc import Container, Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from crossgloss import __version__
from crossgloss.cli.console import show, show_logs, tell
from crossgloss.core.errors import InputError

# Each has a module of its name, whose `app` is a named group or holds the one command.
COMMANDS = {
    "check": "Say of each sentence of a text whether its sources support it.",
    "claims": "Score the checking on labelled texts, and calibrate it.",
    "explain": "Judge whether a premise entails a hypothesis, and show the words that decided it.",
    "dictionary": "Draft, score and export bilingual dictionaries.",
    "vectors": "Train, query, convert and score word vectors.",
    "nli": "Train NLI models, and score them and their explainers.",
    "study": "Run whole comparisons from one file.",
    "serve": "Check, explain and review in the browser, or through an HTTP API.",
}
_TORCH_OUT_OF_MEMORY = re.compile("can't allocate memory|out of memory|bad_alloc")


def build_app(wanted: Container[str] = COMMANDS) -> typer.Typer:
    """Put the command together. Parts that are not `wanted` are only listed."""
    app = typer.Typer(callback=_root, no_args_is_help=True, pretty_exceptions_enable=False)
    for name, summary in COMMANDS.items():
        part = (
            import_module(f"crossgloss.cli.{name}").app
            if name in wanted
            else typer.Typer(name=name)
        )
        app.add_typer(part, help=summary)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        show(f"crossgloss {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Check texts against their sources, and draft bilingual dictionaries."""
    from crossgloss.files.cache import tidy_cache

    tidy_cache()


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command. What the user can mend ends in one message and exit status 2."""
    show_logs()
    # Collecting the objects of Numba or torch at the exit would take a third of a second.
    atexit.register(gc.freeze)
    # Long jobs make millions of objects and few cycles, and would be searched for those often.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that cannot show a letter gets its escape, and not a traceback.
        sys.stdout.reconfigure(errors="backslashreplace")
    # A job scheduler's request to stop then unwinds as Ctrl-C does, and leaves no scraps.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        # The shell asks for completions with no arguments, and needs every command.
        wanted = (sys.argv[1:] if arguments is None else arguments) or COMMANDS
        build_app(wanted)(arguments, prog_name="crossgloss")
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
