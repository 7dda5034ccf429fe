"""The `crossgloss vectors` commands that make vectors."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import crossgloss
from crossgloss.cli.console import progress_display, tell
from crossgloss.vectors.options import EmbeddingOptions
from crossgloss.vectors.training.options import TrainingOptions

if TYPE_CHECKING:
    from crossgloss.vectors.vectors import Vectors

OUTPUT_HELP = (
    "word2vec text (.txt, .vec) or binary (.bin), the Embedding Projector's files (.tsv), "
    "or with no suffix a crossgloss folder."
)


def train(
    corpus: Annotated[
        list[str],
        typer.Argument(help="Text, a dump, a treebank or another corpus; a folder; or -."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help=OUTPUT_HELP)],
    options: TrainingOptions,
) -> None:
    """Train word vectors on a corpus."""
    with progress_display() as progress:
        vectors = crossgloss.train_vectors(
            corpus, output=output, progress=progress, **options.given()
        )
    tell_written(vectors, output)


def tell_written(vectors: "Vectors", output: Path) -> None:
    """Say what was saved. An unknown suffix gives a folder, which may be a surprise."""
    place = f"the folder {output}" if output.is_dir() else output
    tell(f"Wrote {len(vectors):,} words of {vectors.dim} dimensions to {place}.")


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
