"""The `crossgloss dictionary` commands."""

from pathlib import Path
from typing import Annotated

import typer

from crossgloss.cli import dictionary_options as flag
from crossgloss.cli.console import show, show_json, tell, warn
from crossgloss.cli.options import AsJson, Encoding, parse_columns
from crossgloss.cli.progress import progress_display
from crossgloss.cli.training import OUTPUT_HELP, tell_written
from crossgloss.errors import InputError, require_range
from crossgloss.text.output import require_output

app = typer.Typer(no_args_is_help=True)

PairsOutput = Annotated[Path, typer.Option("--output", "-o", help="The .tsv file to write.")]


@app.command()
def build(
    context: typer.Context,
    source: flag.Source,
    target: flag.Target,
    output: Annotated[Path, typer.Option("--output", "-o", help=".tsv, .jsonl, .xlsx or .html.")],
    seeds: flag.Seeds = None,
    reverse: flag.Reverse = False,
    columns: flag.Columns = None,
    top: flag.Top = 5,
    min_cosine: flag.MinCosine = None,
    min_precision: flag.MinPrecision = None,
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Translate only the words of this list.")
    ] = None,
    lemmas: Annotated[
        bool, typer.Option("--lemmas", help="Group forms under the stems of --spell-source.")
    ] = False,
    decisions: flag.DecisionsFile = None,
    mapping: flag.Method = "auto",
    retrieval: flag.Retrieval = "csls",
    frequency_prior: flag.FrequencyPrior = None,
    self_learning: flag.SelfLearning = False,
    identical: flag.Identical = False,
    rounds: flag.Rounds = 10,
    max_seeds: flag.MaxSeeds = None,
    max_words: flag.MaxWords = None,
    spell_source: flag.SpellSource = None,
    spell_target: flag.SpellTarget = None,
    save_mapping: flag.SaveMapping = None,
    load_mapping: flag.LoadMapping = None,
    encoding: Encoding = None,
) -> None:
    """Draft a dictionary: each word's best translations, with the chance that they are right."""
    from crossgloss.dictionary.building import build_dictionary, require_cutoff
    from crossgloss.dictionary.decisions import read_decisions, require_no_lost_review
    from crossgloss.dictionary.entries import MAX_TOP
    from crossgloss.dictionary.pairs import read_words
    from crossgloss.report.dictionary_files import dictionary_writer

    require_output(output, inputs=flag.check_paths(context, output))
    write = dictionary_writer(output)
    require_range("--top", top, 1, MAX_TOP)
    require_cutoff(min_cosine, min_precision)
    if lemmas and not spell_source:
        raise InputError("--lemmas needs a Hunspell dictionary; add --spell-source LANG.")
    listed = read_words(words, columns=parse_columns(columns), encoding=encoding) if words else None
    decided = read_decisions(decisions, encoding=encoding) if decisions else None
    require_no_lost_review(output, decided or {})
    with progress_display() as progress:
        dictionary = build_dictionary(
            flag.fit_or_load(context, progress, decisions=decided),
            top=top,
            min_cosine=min_cosine,
            min_precision=min_precision,
            words=listed,
            lemmas=spell_source if lemmas else None,
            decisions=decided,
            progress=progress,
        )
    write(dictionary, output)
    tell(f"Wrote {len(dictionary.entries):,} entries to {output}.")
    if (expected := dictionary.expected_precision) is not None:
        tell(f"Of those that are not seeds, about {expected:.0%} should be right at rank 1.")


@app.command()
def evaluate(
    context: typer.Context,
    source: flag.Source,
    target: flag.Target,
    seeds: flag.Seeds = None,
    test: Annotated[
        Path | None,
        typer.Option(metavar="PAIRS", help="By default, the words after the most frequent seeds."),
    ] = None,
    reverse: flag.Reverse = False,
    columns: flag.Columns = None,
    min_cosine: flag.MinCosine = None,
    min_precision: flag.MinPrecision = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the cut-offs: .png, .svg or .pdf.")
    ] = None,
    mapping: flag.Method = "auto",
    retrieval: flag.Retrieval = "csls",
    frequency_prior: flag.FrequencyPrior = None,
    self_learning: flag.SelfLearning = False,
    identical: flag.Identical = False,
    rounds: flag.Rounds = 10,
    max_seeds: flag.MaxSeeds = None,
    max_words: flag.MaxWords = None,
    spell_source: flag.SpellSource = None,
    spell_target: flag.SpellTarget = None,
    save_mapping: flag.SaveMapping = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score translations of test words at ranks 1, 5 and 10, and under each cut-off."""
    from crossgloss.dictionary.evaluation import evaluate_dictionary
    from crossgloss.report import dictionary_scores

    inputs = flag.check_paths(context, plot)
    if plot:
        require_output(plot, inputs=inputs)
        dictionary_scores.require_plot_suffix(plot)
    with progress_display() as progress:
        evaluation = evaluate_dictionary(
            source,
            target,
            test=flag.pairs_of(context, "test") if test else None,
            min_cosine=min_cosine,
            min_precision=min_precision,
            progress=progress,
            **flag.fitting_options(context),
        )
    if save_mapping:
        evaluation.mapping.save(save_mapping)
    if plot:
        dictionary_scores.plot_cutoffs(evaluation, plot)
    if as_json:
        show_json(evaluation.to_dict())
    else:
        show(*dictionary_scores.evaluation_tables(evaluation))


@app.command()
def lookup(
    source: flag.Source,
    target: flag.Target,
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="What to translate.")],
    load_mapping: Annotated[
        Path, typer.Option(metavar="FILE", help="A mapping stored by --save-mapping.")
    ],
    top: flag.Top = 5,
    as_json: AsJson = False,
) -> None:
    """Translate words with a stored mapping, unseen ones too where there are subwords."""
    from crossgloss.dictionary.mapping import Mapping
    from crossgloss.report.dictionary_scores import entries_table

    entries = Mapping.load(load_mapping, source, target).translate(words, top=top)
    if unknown := [entry.source for entry in entries if not entry.candidates]:
        problem = f"no vector for {', '.join(map(repr, unknown))}; check the spelling."
        if len(unknown) == len(entries):
            raise InputError(problem)
        warn(problem)
    if as_json:
        show_json({"entries": [entry.to_dict() for entry in entries]})
    else:
        show(entries_table(entries))


@app.command()
def align(
    context: typer.Context,
    source: flag.Source,
    target: flag.Target,
    output: Annotated[Path, typer.Option("--output", "-o", help=OUTPUT_HELP)],
    seeds: flag.Seeds = None,
    reverse: flag.Reverse = False,
    columns: flag.Columns = None,
    mapping: flag.Method = "auto",
    retrieval: flag.Retrieval = "csls",
    frequency_prior: flag.FrequencyPrior = None,
    self_learning: flag.SelfLearning = False,
    identical: flag.Identical = False,
    rounds: flag.Rounds = 10,
    max_seeds: flag.MaxSeeds = None,
    max_words: flag.MaxWords = None,
    spell_source: flag.SpellSource = None,
    spell_target: flag.SpellTarget = None,
    save_mapping: flag.SaveMapping = None,
    load_mapping: flag.LoadMapping = None,
    encoding: Encoding = None,
) -> None:
    """Write the source vectors in the target's own space, for a model trained on the target."""
    from crossgloss.vectors.writing import require_vectors_output

    require_vectors_output(output, flag.check_paths(context, output))
    with progress_display() as progress:
        aligned = flag.fit_or_load(context, progress).align(progress=progress)
    aligned.save(output)
    tell_written(aligned, output)


@app.command()
def triangulate(
    dictionaries: Annotated[
        list[Path], typer.Argument(metavar="A-B B-C...", help="Two for each pivot language.")
    ],
    output: PairsOutput,
    reverse: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="The Nth dictionary runs the other way. Repeatable."),
    ] = None,
    min_pivots: Annotated[int, typer.Option(help="Keep pairs that this many pivots join.")] = 1,
    encoding: Encoding = None,
) -> None:
    """Join dictionaries through pivot languages into seed pairs, the best attested first."""
    from crossgloss.dictionary.pairs import read_pairs
    from crossgloss.dictionary.triangulation import triangulate_pairs
    from crossgloss.report.dictionary_files import require_pairs_output, write_pairs

    require_pairs_output(output, dictionaries)
    for number in reverse or []:
        require_range("--reverse", number, 1, len(dictionaries))
    read = [
        read_pairs(path, reverse=number in (reverse or []), encoding=encoding)
        for number, path in enumerate(dictionaries, 1)
    ]
    pairs = triangulate_pairs(read, min_pivots=min_pivots)
    write_pairs(pairs, output)
    tell(f"Wrote {len(pairs):,} pairs to {output}.")


@app.command()
def extract(
    parallel: Annotated[
        list[Path], typer.Argument(help="Two files aligned by line, or one table of sentences.")
    ],
    output: PairsOutput,
    columns: flag.Columns = None,
    positions: Annotated[
        str | None,
        typer.Option("--columns", metavar="A,B", help="The same by number, from 1, such as 2,1."),
    ] = None,
    min_count: Annotated[int, typer.Option(help="Keep pairs that are linked this often.")] = 2,
    min_probability: Annotated[
        float, typer.Option(help="Keep targets that are this likely, given the source word.")
    ] = 0.2,
    encoding: Encoding = None,
) -> None:
    """Find seed pairs in sentence-aligned text, ranked by the probability of the target word."""
    from crossgloss.dictionary.extraction import extract_pairs
    from crossgloss.report.dictionary_files import require_pairs_output, write_pairs

    require_pairs_output(output, parallel)
    if columns and positions:
        raise InputError("give headings with --column, or numbers with --columns; not both.")
    with progress_display() as progress:
        pairs = extract_pairs(
            parallel,
            columns=_two_numbers(positions) if positions else parse_columns(columns),
            min_count=min_count,
            min_probability=min_probability,
            encoding=encoding,
            progress=progress,
        )
    write_pairs(pairs, output)
    tell(f"Wrote {len(pairs):,} pairs to {output}.")


def _two_numbers(text: str) -> tuple[int, int]:
    try:
        first, second = map(int, text.split(","))
    except ValueError as error:
        raise InputError(f"--columns is {text!r}; give two numbers, such as 2,1.") from error
    return first, second
