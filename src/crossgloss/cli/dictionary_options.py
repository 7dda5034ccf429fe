"""Flags shared by the commands that fit a mapping, and the mapping that they ask for."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crossgloss.cli.options import parse_columns
from crossgloss.errors import InputError
from crossgloss.progress import Progress

if TYPE_CHECKING:
    from crossgloss.dictionary.mapping import Mapping


def _fitting(text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Mapping", **settings)


Source = Annotated[Path, typer.Argument(help="The source language's vectors.")]
Target = Annotated[Path, typer.Argument(help="The target language's vectors.")]
Seeds = Annotated[
    Path | None, typer.Option(metavar="PAIRS", help="Known translations: a table or a workbook.")
]
Reverse = Annotated[bool, typer.Option("--reverse", help="The pairs run from target to source.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="ROLE=HEADING", help="The pairs' heading for source or target."
    ),
]
Top = Annotated[int, typer.Option(help="How many candidates each word gets.")]
MinCosine = Annotated[
    float | None, typer.Option(help="Keep the words whose first candidate has this cosine.")
]
MinPrecision = Annotated[
    float | None, typer.Option(help="Keep as many words as leave this share right, such as 0.8.")
]
DecisionsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A review, saved from the page or the workbook.")
]
SaveMapping = Annotated[Path | None, _fitting("Also store the mapping.", metavar="FILE")]
LoadMapping = Annotated[Path | None, _fitting("Use a stored mapping.", metavar="FILE")]
Method = Annotated[
    str,
    _fitting(
        "least-squares (the paper's), procrustes, whitened, ridge, rcsls, or auto for the best of "
        "the first four on held-out seeds.",
        metavar="NAME",
    ),
]
Retrieval = Annotated[str, _fitting("csls, cosine or euclidean.", metavar="NAME")]
FrequencyPrior = Annotated[
    float | None,
    _fitting("How much common targets are favoured, such as 0.01. auto chooses it; otherwise 0."),
]
SelfLearning = Annotated[
    bool, _fitting("Add the mapping's surest pairs to the seeds, and refit.", "--self-learning")
]
Identical = Annotated[bool, _fitting("Take identically spelt words as seeds.", "--identical")]
Rounds = Annotated[int, _fitting("The most rounds of RCSLS and of self-learning.")]
MaxSeeds = Annotated[
    int | None, _fitting("Use this many seed words: by default all, or 5,000 for least-squares.")
]
MaxWords = Annotated[int | None, _fitting("Use this many words of each language.")]
SpellSource = Annotated[
    str | None, _fitting("Keep source words that this Hunspell dictionary accepts.", metavar="LANG")
]
SpellTarget = Annotated[
    str | None, _fitting("Keep target words that this Hunspell dictionary accepts.", metavar="LANG")
]

_FITTING_FLAGS = (
    "mapping",
    "retrieval",
    "frequency_prior",
    "self_learning",
    "identical",
    "rounds",
    "max_seeds",
    "max_words",
    "spell_source",
    "spell_target",
)


def pairs_of(context: typer.Context, name: str) -> list[tuple[str, str]]:
    """Read the file of pairs that the flag `name` gives."""
    from crossgloss.dictionary.pairs import read_pairs

    flags = context.params
    columns = parse_columns(flags["columns"])
    return read_pairs(
        flags[name], reverse=flags["reverse"], columns=columns, encoding=flags["encoding"]
    )


def fitting_options(context: typer.Context) -> dict[str, Any]:
    """Give the command's seed pairs and fitting flags as the keywords of `Mapping.fit`."""
    flags = context.params
    options = {name: flags[name] for name in _FITTING_FLAGS}
    if flags["seeds"]:
        return options | {"seeds": pairs_of(context, "seeds")}
    if not flags["identical"]:
        raise InputError("give --seeds with known translations, or --identical to do without.")
    return options


def fit_or_load(context: typer.Context, progress: Progress, **more: Any) -> "Mapping":
    """Give the mapping that the command's flags describe, and store it if they ask."""
    from crossgloss.dictionary.mapping import Mapping

    flags = context.params
    if flags["load_mapping"]:
        _refuse_fitting_flags(context)
        mapping = Mapping.load(flags["load_mapping"], flags["source"], flags["target"])
    else:
        options = fitting_options(context)
        mapping = Mapping.fit(
            flags["source"], flags["target"], progress=progress, **options, **more
        )
    if flags["save_mapping"]:
        mapping.save(flags["save_mapping"])
    return mapping


def check_paths(context: typer.Context, output: Path | None) -> list[Path]:
    """Refuse a missing input or an unusable `--save-mapping`, and give the inputs."""
    from crossgloss.text.files import require_file
    from crossgloss.text.output import require_output

    flags = context.params
    names = ("source", "target", "seeds", "test", "words", "decisions", "load_mapping")
    inputs = [flags[name] for name in names if flags.get(name)]
    for path in inputs:
        if not Path(path).is_dir():
            require_file(path)
    if saved := flags.get("save_mapping"):
        require_output(saved, inputs=inputs)
        if output and Path(saved).resolve().is_relative_to(output.resolve()):
            raise InputError("the output would replace the mapping; choose another name.", saved)
    return inputs


def _refuse_fitting_flags(context: typer.Context) -> None:
    flags = context.params
    names = {"seeds", "reverse", *_FITTING_FLAGS} - (
        {"spell_source"} if flags.get("lemmas") else set()
    )
    for parameter in context.command.params:
        if parameter.name in names and flags[parameter.name] != parameter.default:
            raise InputError(f"a stored mapping is already fitted; leave out {parameter.opts[0]}.")
