"""Flags shared by the commands that run an NLI model."""

from pathlib import Path
from typing import Annotated

import typer

# The library's default, repeated here so that `--help` need not import NumPy.
DEFAULT_MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
METHOD_NAMES = "gradient (the default), occlusion, lime, anchors, attention or tagger."

Model = Annotated[str, typer.Option(help="A model's name on the Hugging Face hub, or its folder.")]
Labels = Annotated[
    str | None,
    typer.Option(metavar="A,B,C", help="Names for the model's outputs, in their order."),
]
Vectors = Annotated[
    Path | None,
    typer.Option(help="Word vectors: another language's for a trained model, or for anchors."),
]
Perturbation = Annotated[
    str | None, typer.Option(help="How anchors changes a word: unknown or neighbours.")
]
Device = Annotated[str, typer.Option(help="cpu, cuda, cuda:N, mps, or auto for any GPU.")]
MaxCalls = Annotated[
    int | None, typer.Option(help="The most pairs that a method may send to the model for one.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=HEADING",
        help="The file's heading for premise, hypothesis, label or id. Repeatable.",
    ),
]
Html = Annotated[Path | None, typer.Option(help="Also write a self-contained HTML page.")]


def split_names(names: str | None) -> list[str] | None:
    """Split a flag's value at its commas."""
    return None if names is None else names.split(",")
