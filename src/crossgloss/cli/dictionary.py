"""The `crossgloss dictionary` commands that use a mapping."""

from pathlib import Path
from typing import Annotated

import typer

from crossgloss.cli import dictionary_options as flags
from crossgloss.cli.console import show, show_json, tell, warn
from crossgloss.cli.options import AsJson, Encoding, parse_columns
from crossgloss.cli.progress import progress_display
from crossgloss.cli.seeds import app as seed_commands
from crossgloss.cli.training import OUTPUT_HELP, tell_written
from crossgloss.errors import InputError, require_range
from crossgloss.text.output import require_output

app = typer.Typer(no_args_is_help=True)
app.add_typer(seed_commands)


@app.command()
def build(
    context: typer.Context,
    source: flags.Source,
    target: flags.Target,
    output: Annotated[Path, typer.Option("--output", "-o", help=".tsv, .jsonl, .xlsx or .html.")],
    seeds: flags.Seeds = None,
    reverse: flags.Reverse = False,
    columns: flags.Columns = None,
    top: flags.Top = 5,
    min_cosine: flags.MinCosine = None,
    min_precision: flags.MinPrecision = None,
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Translate only the words of this list.")
    ] = None,
    lemmas: Annotated[
        bool, typer.Option("--lemmas", help="Group forms under the stems of --spell-source.")
    ] = False,
    decisions: flags.DecisionsFile = None,
    mapping: flags.Method = "auto",
    retrieval: flags.Retrieval = "csls",
    frequency_prior: flags.FrequencyPrior = None,
    self_learning: flags.SelfLearning = False,
    identical: flags.Identical = False,
    rounds: flags.Rounds = 10,
    max_seeds: flags.MaxSeeds = None,
    max_words: flags.MaxWords = None,
    spell_source: flags.SpellSource = None,
    spell_target: flags.SpellTarget = None,
    save_mapping: flags.SaveMapping = None,
    load_mapping: flags.LoadMapping = None,
    encoding: Encoding = None,
) -> None:
    """Draft a dictionary: each word's best translations, with the chance that they are right."""
    from crossgloss.dictionary.building import build_dictionary, require_cutoff
    from crossgloss.dictionary.decisions import read_decisions, require_no_lost_review
    from crossgloss.dictionary.entries import MAX_TOP
    from crossgloss.dictionary.pairs import read_words
    from crossgloss.report.dictionary_files import dictionary_writer

    require_output(output, inputs=flags.check_paths(context, output))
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
            flags.fit_or_load(context, progress, decisions=decided),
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
    source: flags.Source,
    target: flags.Target,
    seeds: flags.Seeds = None,
    test: Annotated[
        Path | None,
        typer.Option(metavar="PAIRS", help="By default, the words after the most frequent seeds."),
    ] = None,
    reverse: flags.Reverse = False,
    columns: flags.Columns = None,
    min_cosine: flags.MinCosine = None,
    min_precision: flags.MinPrecision = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the cut-offs: .png, .svg or .pdf.")
    ] = None,
    mapping: flags.Method = "auto",
    retrieval: flags.Retrieval = "csls",
    frequency_prior: flags.FrequencyPrior = None,
    self_learning: flags.SelfLearning = False,
    identical: flags.Identical = False,
    rounds: flags.Rounds = 10,
    max_seeds: flags.MaxSeeds = None,
    max_words: flags.MaxWords = None,
    spell_source: flags.SpellSource = None,
    spell_target: flags.SpellTarget = None,
    save_mapping: flags.SaveMapping = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score translations of test words at ranks 1, 5 and 10, and under each cut-off."""
    from crossgloss.dictionary.evaluation import evaluate_dictionary
    from crossgloss.report import dictionary_scores

    inputs = flags.check_paths(context, plot)
    if plot:
        require_output(plot, inputs=inputs)
        dictionary_scores.require_plot_suffix(plot)
    with progress_display() as progress:
        evaluation = evaluate_dictionary(
            source,
            target,
            test=flags.pairs_of(context, "test") if test else None,
            min_cosine=min_cosine,
            min_precision=min_precision,
            progress=progress,
            **flags.fitting_options(context),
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
    source: flags.Source,
    target: flags.Target,
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="What to translate.")],
    load_mapping: Annotated[
        Path, typer.Option(metavar="FILE", help="A mapping stored by --save-mapping.")
    ],
    top: flags.Top = 5,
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
    source: flags.Source,
    target: flags.Target,
    output: Annotated[Path, typer.Option("--output", "-o", help=OUTPUT_HELP)],
    seeds: flags.Seeds = None,
    reverse: flags.Reverse = False,
    columns: flags.Columns = None,
    mapping: flags.Method = "auto",
    retrieval: flags.Retrieval = "csls",
    frequency_prior: flags.FrequencyPrior = None,
    self_learning: flags.SelfLearning = False,
    identical: flags.Identical = False,
    rounds: flags.Rounds = 10,
    max_seeds: flags.MaxSeeds = None,
    max_words: flags.MaxWords = None,
    spell_source: flags.SpellSource = None,
    spell_target: flags.SpellTarget = None,
    save_mapping: flags.SaveMapping = None,
    load_mapping: flags.LoadMapping = None,
    encoding: Encoding = None,
) -> None:
    """Write the source vectors in the target's own space, for a model trained on the target."""
    from crossgloss.vectors.writing import require_vectors_output

    require_vectors_output(output, flags.check_paths(context, output))
    with progress_display() as progress:
        aligned = flags.fit_or_load(context, progress).align(progress=progress)
    aligned.save(output)
    tell_written(aligned, output)
