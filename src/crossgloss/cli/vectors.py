"""The `crossgloss vectors` commands that read vectors. `training` has the one that makes them."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.cli import training
from crossgloss.cli.console import show, show_json, warn
from crossgloss.cli.options import AsJson, Encoding, parse_columns
from crossgloss.cli.progress import progress_display
from crossgloss.report import vectors as report
from crossgloss.text.output import require_output

app = typer.Typer(no_args_is_help=True)
app.command()(training.train)

VectorsPath = Annotated[
    str, typer.Argument(help="word2vec text or binary, GloVe text, .vec, or a crossgloss folder.")
]
MaxWords = Annotated[int | None, typer.Option(help="Use only the first so many words.")]


@app.command()
def info(
    vectors: VectorsPath,
    max_words: MaxWords = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Say how many words and dimensions there are, and what else is known."""
    summary = crossgloss.Vectors.load(vectors, max_words=max_words, encoding=encoding).summary()
    if as_json:
        show_json(summary)
    else:
        show(*report.summary_lines(summary))


@app.command()
def nearest(
    vectors: VectorsPath,
    words: Annotated[
        list[str], typer.Argument(metavar="WORD...", help="With subwords, unseen words work too.")
    ],
    top: Annotated[int, typer.Option(help="How many neighbours to list.")] = 10,
    max_words: MaxWords = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """List the words nearest to each given word, by cosine."""
    loaded = crossgloss.Vectors.load(vectors, max_words=max_words, encoding=encoding)
    known = [word for word in words if loaded.vector(word) is not None] or words
    found = {word: loaded.nearest(word, top=top) for word in known}
    if unknown := [word for word in words if word not in found]:
        warn(f"no vector for {', '.join(map(repr, unknown))}; check the spelling.")
    if as_json:
        show_json({word: list(map(asdict, neighbours)) for word, neighbours in found.items()})
        return
    for word, neighbours in found.items():
        heading = word if word in loaded else f"{word} (from subwords)"
        show(report.neighbour_table(heading, neighbours), "")


@app.command()
def convert(
    vectors: VectorsPath,
    output: Annotated[Path, typer.Argument(help=training.OUTPUT_HELP)],
    max_words: MaxWords = None,
    encoding: Encoding = None,
) -> None:
    """Write vectors in another format. No digit is lost."""
    from crossgloss.vectors.writing import require_vectors_output

    require_vectors_output(output, [vectors])
    loaded = crossgloss.Vectors.load(vectors, max_words=max_words, encoding=encoding)
    loaded.save(output)
    training.tell_written(loaded, output)


@app.command()
def analogies(
    vectors: Annotated[
        list[str], typer.Argument(help="Several are compared on the questions that all can answer.")
    ],
    questions: Annotated[str, typer.Argument(help="Four words a line, under ': section' lines.")],
    method: Annotated[str, typer.Option(help="3cosadd or 3cosmul.")] = "3cosadd",
    mistakes: Annotated[bool, typer.Option("--mistakes", help="List the wrong answers.")] = False,
    max_words: MaxWords = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score vectors on analogy questions."""
    with progress_display() as progress:
        results = crossgloss.compare_analogies(
            vectors,
            questions,
            method=method,
            max_words=max_words,
            encoding=encoding,
            progress=progress,
        )
    named = dict(zip(vectors, results, strict=True))
    if as_json:
        objects = {name: result.to_dict(mistakes=mistakes) for name, result in named.items()}
        show_json({"models": objects} if vectors[1:] else objects[vectors[0]])
        return
    for name, result in named.items() if mistakes else ():
        show(report.mistake_table(name, result), "")
    show(report.analogy_table(vectors, results))


@app.command()
def similarity(
    vectors: VectorsPath,
    pairs: Annotated[str, typer.Argument(help="A table of two words and their rating.")],
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column", metavar="ROLE=HEADING", help="The heading of word1, word2 or rating."
        ),
    ] = None,
    max_words: MaxWords = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Give Spearman's rho between cosines and people's ratings of word pairs."""
    score = crossgloss.score_similarity(
        vectors, pairs, columns=parse_columns(columns), max_words=max_words, encoding=encoding
    )
    if as_json:
        show_json(score.to_dict())
    else:
        rho = "undefined" if score.spearman is None else f"{score.spearman:.3f}"
        covered = f"{score.covered:,} of {score.pairs:,} pairs ({score.coverage:.1%})"
        show(f"Spearman's rho is {rho} on the {covered} that have vectors.")


@app.command()
def questions(
    sources: Annotated[
        list[str],
        typer.Argument(help="CoNLL-U, UniMorph, form-lemma-features-count tables, lists of pairs."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The question file to write.")],
    relations: Annotated[
        str, typer.Option(help="general, hu, lt, sl, or a TOML file of your own.")
    ] = "general",
    vectors: Annotated[
        str | None, typer.Option(help="Take frequencies from these vectors, and only their words.")
    ] = None,
    pairs: Annotated[int, typer.Option(help="Pairs in each morphological section.")] = 40,
    ordered: Annotated[
        bool, typer.Option("--ordered", help="Ask each two pairs in both orders.")
    ] = False,
    exclude: Annotated[
        str | None, typer.Option(help="Use no pair of this question file, to get a set to tune on.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Build analogy questions for a language."""
    require_output(output, inputs=filter(None, [*sources, relations, vectors, exclude]))
    built = crossgloss.build_questions(
        sources,
        relations=relations,
        vectors=vectors,
        pairs=pairs,
        ordered=ordered,
        exclude=exclude,
        encoding=encoding,
    )
    built.save(output)
    show(report.question_table(built))
