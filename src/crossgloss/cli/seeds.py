"""The `crossgloss dictionary` commands that make seed pairs."""

from pathlib import Path
from typing import Annotated

import typer

from crossgloss.cli.console import progress_display, tell
from crossgloss.cli.flags import command
from crossgloss.core.errors import InputError, require_range
from crossgloss.dictionary.options import ExtractionOptions, TriangulationOptions

app = typer.Typer()

PairsOutput = Annotated[Path, typer.Option("--output", "-o", help="The .tsv file to write.")]


@command(app)
def triangulate(
    dictionaries: Annotated[
        list[Path], typer.Argument(metavar="A-B B-C...", help="Two for each pivot language.")
    ],
    output: PairsOutput,
    options: TriangulationOptions,
    reverse: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="The Nth dictionary runs the other way. Repeatable."),
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Of text that is not UTF-8.")] = None,
) -> None:
    """Join dictionaries through pivot languages into seed pairs, the best attested first."""
    from crossgloss.dictionary.formats.pairs import read_pairs
    from crossgloss.dictionary.formats.writing import require_pairs_output, write_pairs
    from crossgloss.dictionary.triangulation import triangulate_pairs

    require_pairs_output(output, dictionaries)
    for number in reverse or []:
        require_range("reverse", number, 1, len(dictionaries))
    read = [
        read_pairs(path, reverse=number in (reverse or []), encoding=encoding)
        for number, path in enumerate(dictionaries, 1)
    ]
    pairs = triangulate_pairs(read, **options.given())
    write_pairs(pairs, output)
    tell(f"Wrote {len(pairs):,} pairs to {output}.")


@command(app)
def extract(
    parallel: Annotated[
        list[Path], typer.Argument(help="Two files aligned by line, or one table of sentences.")
    ],
    output: PairsOutput,
    options: ExtractionOptions,
    positions: Annotated[
        str | None,
        typer.Option("--columns", metavar="A,B", help="The same by number, from 1, such as 2,1."),
    ] = None,
) -> None:
    """Find seed pairs in sentence-aligned text, ranked by the probability of the target word."""
    from crossgloss.dictionary.extraction import extract_pairs
    from crossgloss.dictionary.formats.writing import require_pairs_output, write_pairs

    require_pairs_output(output, parallel)
    if options.columns and positions:
        raise InputError("give headings with --column, or numbers with --columns; not both.")
    with progress_display() as progress:
        given = options.given()
        if positions:
            given["columns"] = _two_numbers(positions)
        pairs = extract_pairs(parallel, progress=progress, **given)
    write_pairs(pairs, output)
    tell(f"Wrote {len(pairs):,} pairs to {output}.")


def _two_numbers(text: str) -> tuple[int, int]:
    try:
        first, second = map(int, text.split(","))
    except ValueError as error:
        raise InputError(f"--columns is {text!r}; give two numbers, such as 2,1.") from error
    return first, second
