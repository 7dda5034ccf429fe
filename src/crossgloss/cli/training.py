"""The `crossgloss vectors train` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import crossgloss
from crossgloss.cli.console import tell
from crossgloss.cli.options import Encoding, Resume, Seed
from crossgloss.cli.progress import progress_display
from crossgloss.errors import flag
from crossgloss.training.settings import describe_default

if TYPE_CHECKING:
    from crossgloss.vectors.vectors import Vectors

OUTPUT_HELP = "word2vec text (.txt, .vec), word2vec binary (.bin), or else a crossgloss folder."

_WORD2VEC = "word2vec and LBL"
_GLOVE = "GloVe"
_TEXT = "Text"


def _setting(name: str, purpose: str, panel: str | None = None) -> Any:
    return typer.Option(help=purpose, show_default=describe_default(name), rich_help_panel=panel)


def _switch(name: str, purpose: str, panel: str) -> Any:
    return typer.Option(flag(name), help=purpose, rich_help_panel=panel)


def train(
    corpus: Annotated[
        list[str],
        typer.Argument(help="Text, plain or compressed, a sentence or paragraph a line; or -."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help=OUTPUT_HELP)],
    architecture: Annotated[
        str, typer.Option(help="skipgram, cbow, glove, lbl-skipgram or lbl-cbow.")
    ] = "skipgram",
    dim: Annotated[int | None, _setting("dim", "The length of a vector.")] = None,
    window: Annotated[int | None, _setting("window", "Context words on each side.")] = None,
    epochs: Annotated[int | None, _setting("epochs", "Passes over the corpus.")] = None,
    min_count: Annotated[int | None, _setting("min_count", "Leave out rarer words.")] = None,
    rate: Annotated[float | None, _setting("rate", "The learning rate at the start.")] = None,
    threads: Annotated[
        int | None, typer.Option(help="Only one thread repeats exactly.", show_default="all cores")
    ] = None,
    seed: Seed = 0,
    resume: Resume = False,
    negative: Annotated[
        int | None, _setting("negative", "Noise words for each window.", _WORD2VEC)
    ] = None,
    hs: Annotated[
        bool, _switch("hs", "Add hierarchical softmax; alone with --negative 0.", _WORD2VEC)
    ] = False,
    subsample: Annotated[
        float | None, _setting("subsample", "Thin out words above this share; 0: none.", _WORD2VEC)
    ] = None,
    subwords: Annotated[
        bool, _switch("subwords", "Learn character n-grams too (skipgram, cbow).", _WORD2VEC)
    ] = False,
    min_ngram: Annotated[int | None, _setting("min_ngram", "Shortest n-gram.", _WORD2VEC)] = None,
    max_ngram: Annotated[int | None, _setting("max_ngram", "Longest n-gram.", _WORD2VEC)] = None,
    x_max: Annotated[float | None, _setting("x_max", "The count of full weight.", _GLOVE)] = None,
    alpha: Annotated[float | None, _setting("alpha", "The weights' exponent.", _GLOVE)] = None,
    glove_vectors: Annotated[
        str | None, _setting("glove_vectors", "word, or the mean of word and context.", _GLOVE)
    ] = None,
    memory: Annotated[
        float, typer.Option(help="GB for counts; more go to disk.", rich_help_panel=_GLOVE)
    ] = 4.0,
    pretokenized: Annotated[
        bool, _switch("pretokenized", "Split at spaces only, and keep punctuation.", _TEXT)
    ] = False,
    keep_case: Annotated[bool, _switch("keep_case", "Do not lower the case.", _TEXT)] = False,
    encoding: Encoding = None,
) -> None:
    """Train word vectors on raw text."""
    with progress_display() as progress:
        vectors = crossgloss.train_vectors(
            corpus,
            output=output,
            architecture=architecture,
            dim=dim,
            window=window,
            epochs=epochs,
            min_count=min_count,
            rate=rate,
            negative=negative,
            hs=hs,
            subsample=subsample,
            subwords=subwords,
            min_ngram=min_ngram,
            max_ngram=max_ngram,
            x_max=x_max,
            alpha=alpha,
            glove_vectors=glove_vectors,
            memory=memory,
            seed=seed,
            threads=threads,
            pretokenized=pretokenized,
            keep_case=keep_case,
            encoding=encoding,
            resume=resume,
            progress=progress,
        )
    tell_written(vectors, output)


def tell_written(vectors: "Vectors", output: Path) -> None:
    """Say what was saved. An unknown suffix gives a folder, which may be a surprise."""
    place = f"the folder {output}" if output.is_dir() else output
    tell(f"Wrote {len(vectors):,} words of {vectors.dim} dimensions to {place}.")
