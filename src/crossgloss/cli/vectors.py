"""The `crossgloss vectors` commands that read vectors. `training` has those that make them."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import crossgloss
from crossgloss.cli import training
from crossgloss.cli.console import progress_display, show, show_json, tell, warn
from crossgloss.cli.flags import AsJson, command
from crossgloss.core.errors import InputError
from crossgloss.files.output import require_output
from crossgloss.files.tables import parse_number
from crossgloss.report import vector_scores as report
from crossgloss.vectors.options import (
    AnalogyOptions,
    LoadingOptions,
    NearestOptions,
    PlotOptions,
    QuestionOptions,
    SavingOptions,
    SimilarityOptions,
)

if TYPE_CHECKING:
    from crossgloss.vectors.vectors import Neighbour, Vectors

app = typer.Typer(name="vectors", no_args_is_help=True)
command(app)(training.train)
command(app)(training.embed)

VectorsPath = Annotated[
    str,
    typer.Argument(help="word2vec text or binary, GloVe text, fastText, or a crossgloss folder."),
]
Words = Annotated[list[str], typer.Argument(metavar="WORD...")]


@command(app)
def info(vectors: VectorsPath, options: LoadingOptions, as_json: AsJson = False) -> None:
    """Say how many words and dimensions there are, and what else is known."""
    summary = crossgloss.Vectors.load(vectors, **options.given()).summary()
    if as_json:
        show_json(summary)
    else:
        show(*report.summary_lines(summary))


@command(app)
def nearest(
    vectors: VectorsPath,
    search: NearestOptions,
    options: LoadingOptions,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="With subwords, unseen words work too."),
    ] = None,
    vector: Annotated[
        str | None, typer.Option(metavar="X,Y,...", help="Numbers to add to the query.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the words nearest to each given word, or to a sum such as king - man + woman."""
    if not (words or search.positive or search.negative or vector):
        raise InputError("there is no query; give a WORD, or `positive`.")
    loaded = crossgloss.Vectors.load(vectors, **options.given())
    if search.positive or search.negative or vector:
        added = [*(words or ()), *search.positive]
        name = " - ".join([" + ".join([*added, *["vector"] * bool(vector)]), *search.negative])
        numbers = [parse_number(x) for x in re.findall(r"[^\s,\[\]]+", vector)] if vector else None
        query: list[Any] = [*added, numbers] if numbers else added
        found = {
            name.strip(): loaded.nearest(positive=query, negative=search.negative, top=search.top)
        }
        composed = set()
    else:
        found = _nearest_to_each(loaded, words or [], search.top)
        composed = {word for word in found if word not in loaded}
    if as_json:
        show_json({word: list(map(asdict, neighbours)) for word, neighbours in found.items()})
        return
    for word, neighbours in found.items():
        heading = f"{word} (from subwords)" if word in composed else word
        show(report.neighbour_table(heading, neighbours), "")


def _nearest_to_each(loaded: "Vectors", words: list[str], top: int) -> dict[str, list["Neighbour"]]:
    known = [word for word in words if loaded.vector(word) is not None] or words
    found = loaded.nearest_many(known, top=top) if known[1:] else [loaded.nearest(*known, top=top)]
    if unknown := [word for word in words if word not in known]:
        warn(f"no vector for {', '.join(map(repr, unknown))}; check the spelling.")
    return dict(zip(known, found, strict=True))


@command(app)
def cosine(
    vectors: VectorsPath, first: str, second: str, options: LoadingOptions, as_json: AsJson = False
) -> None:
    """Return the similarity of two words, from -1 to 1."""
    found = crossgloss.Vectors.load(vectors, **options.given()).similarity(first, second)
    if as_json:
        show_json({"first": first, "second": second, "cosine": found})
    else:
        show(f"{found:.3f}")


@command(app, "odd-one-out")
def odd_one_out(
    vectors: VectorsPath, words: Words, options: LoadingOptions, as_json: AsJson = False
) -> None:
    """Name the word that goes least with the others."""
    found = crossgloss.Vectors.load(vectors, **options.given()).odd_one_out(words)
    if as_json:
        show_json({"word": found})
    else:
        show(found)


@command(app)
def plot(
    vectors: VectorsPath,
    words: Words,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .svg or .pdf file.")],
    options: PlotOptions,
) -> None:
    """Draw words and their neighbours, in one language or in two aligned ones."""
    crossgloss.plot_vectors(vectors, words, output, **options.given())
    tell(f"Wrote {output}.")


@command(app)
def convert(
    vectors: VectorsPath,
    output: Annotated[Path, typer.Argument(help=training.OUTPUT_HELP)],
    saving: SavingOptions,
    options: LoadingOptions,
) -> None:
    """Write vectors in another format."""
    from crossgloss.vectors.formats.storage import require_vectors_output

    require_vectors_output(output, [vectors], saving.output_format)
    loaded = crossgloss.Vectors.load(vectors, **options.given())
    loaded.save(output, **saving.given())
    training.tell_written(loaded, output)


@command(app)
def analogies(
    vectors: Annotated[
        list[str], typer.Argument(help="Several are compared on the questions that all can answer.")
    ],
    questions: Annotated[str, typer.Argument(help="Four words a line, under ': section' lines.")],
    options: AnalogyOptions,
    mistakes: Annotated[bool, typer.Option("--mistakes", help="List the wrong answers.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score vectors on analogy questions."""
    with progress_display() as progress:
        results = crossgloss.compare_analogies(
            vectors, questions, progress=progress, **options.given()
        )
    named = dict(zip(vectors, results, strict=True))
    if as_json:
        objects = {name: result.to_dict(mistakes=mistakes) for name, result in named.items()}
        show_json({"models": objects} if vectors[1:] else objects[vectors[0]])
        return
    for name, result in named.items() if mistakes else ():
        show(report.mistake_table(name, result), "")
    show(report.analogy_table(vectors, results))


@command(app)
def similarity(
    vectors: VectorsPath,
    pairs: Annotated[str, typer.Argument(help="A table of two words and their rating.")],
    options: SimilarityOptions,
    as_json: AsJson = False,
) -> None:
    """Correlate cosines with people's ratings of word pairs, by Spearman's rho."""
    score = crossgloss.score_similarity(vectors, pairs, **options.given())
    if as_json:
        show_json(score.to_dict())
    else:
        rho = "undefined" if score.spearman is None else f"{score.spearman:.3f}"
        covered = f"{score.covered:,} of {score.pairs:,} pairs ({score.coverage:.1%})"
        show(f"Spearman's rho is {rho} on the {covered} that have vectors.")


@command(app)
def questions(
    sources: Annotated[
        list[str],
        typer.Argument(help="CoNLL-U, UniMorph, form-lemma-features-count tables, lists of pairs."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The question file to write.")],
    options: QuestionOptions,
) -> None:
    """Build analogy questions for a language."""
    inputs = [*sources, options.relations, options.vectors, options.exclude]
    require_output(output, inputs=filter(None, inputs))
    built = crossgloss.build_questions(sources, **options.given())
    built.save(output)
    show(report.question_table(built))
