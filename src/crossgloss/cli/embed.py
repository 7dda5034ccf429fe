"""The `crossgloss vectors embed` command."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.cli.progress import progress_display
from crossgloss.cli.training import OUTPUT_HELP, tell_written
from crossgloss.vectors.options import EmbeddingOptions


def embed(
    words: Annotated[str, typer.Argument(help="Words or phrases, one a line; or -.")],
    output: Annotated[Path, typer.Option("--output", "-o", help=OUTPUT_HELP)],
    options: EmbeddingOptions,
    encoding: Annotated[str | None, typer.Option(help="Of a list that is not UTF-8.")] = None,
) -> None:
    """Write ordinary vectors for a list of words, from an encoder on the hub."""
    from crossgloss.dictionary.formats.pairs import read_words
    from crossgloss.vectors.formats.storage import (
        choose_format,
        require_vectors_output,
        require_writable_words,
    )

    require_vectors_output(output, [words, options.model])
    listed = read_words(words, encoding=encoding)
    require_writable_words(listed, output, choose_format(output, None))
    with progress_display() as progress:
        vectors = crossgloss.embed_words(listed, progress=progress, **options.given())
    vectors.save(output)
    tell_written(vectors, output)
