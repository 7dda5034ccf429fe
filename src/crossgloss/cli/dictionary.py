"""The `crossgloss dictionary` commands that use two languages' vectors."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import crossgloss
from crossgloss.cli.console import progress_display, show, show_json, show_result, tell, warn
from crossgloss.cli.drafts import app as draft_commands
from crossgloss.cli.flags import AsJson, command
from crossgloss.cli.seeds import app as seed_commands
from crossgloss.cli.training import OUTPUT_HELP, tell_written
from crossgloss.core.errors import InputError
from crossgloss.dictionary.mapping.options import MappingOptions, TopOptions
from crossgloss.dictionary.options import CutoffOptions, EvidenceOptions, PairFileOptions
from crossgloss.files.opening import require_file

if TYPE_CHECKING:
    from crossgloss.dictionary.entry import Pair

app = typer.Typer(name="dictionary", no_args_is_help=True)
app.add_typer(draft_commands)
app.add_typer(seed_commands)

_SOURCE = typer.Argument(help="The source language's vectors.")
_TARGET = typer.Argument(help="The target language's vectors.")
Source = Annotated[Path, _SOURCE]
Target = Annotated[Path, _TARGET]
Seeds = Annotated[
    list[Path] | None, typer.Option(metavar="PAIRS", help="Known translations. Repeatable.")
]
SaveMapping = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Also store the mapping.", rich_help_panel="Mapping"),
]
LoadMapping = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Use a stored mapping.", rich_help_panel="Mapping"),
]


@command(app)
def build(
    source: Source,
    target: Target,
    output: Annotated[
        Path, typer.Option("--output", "-o", help=".tsv, .xlsx, .html, or as `export`.")
    ],
    reading: PairFileOptions,
    length: TopOptions,
    cutoff: CutoffOptions,
    fitting: MappingOptions,
    evidence: EvidenceOptions,
    seeds: Seeds = None,
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Translate only the words of this list.")
    ] = None,
    lemmas: Annotated[
        bool, typer.Option("--lemmas", help="Group forms under the stems of --spell-source.")
    ] = False,
    decisions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A review, from the page or the workbook.")
    ] = None,
    offensive: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Further offensive words, one a line.")
    ] = None,
    save_mapping: SaveMapping = None,
    load_mapping: LoadMapping = None,
) -> None:
    """List each word's best translations, with the chance that they are right."""
    from crossgloss.dictionary.formats.decisions import read_decisions
    from crossgloss.dictionary.formats.pairs import read_words
    from crossgloss.dictionary.formats.writing import require_dictionary_output

    files = [
        source,
        target,
        *(seeds or ()),
        words,
        decisions,
        offensive,
        load_mapping,
        *_files_of(evidence),
    ]
    inputs = _inputs(files, save_mapping, output)
    if lemmas and not fitting.spell_source:
        raise InputError("--lemmas needs a Hunspell dictionary; add --spell-source LANG.")
    if load_mapping:
        _refuse_fitting(seeds, reading, fitting, but="spell_source" if lemmas else "")
    encoding = reading.encoding
    language = evidence.languages[0] if evidence.languages else None
    listed = (
        read_words(words, columns=reading.columns, encoding=encoding, language=language)
        if words
        else None
    )
    decided = read_decisions(decisions, encoding=encoding) if decisions else {}
    require_dictionary_output(output, inputs, decided)
    pairs = [] if load_mapping else _seed_pairs(seeds, reading, fitting, evidence)
    with progress_display() as progress:
        given: dict[str, Any] = fitting.given() | {"decisions": decided, "progress": progress}
        fitted: crossgloss.Mapping | crossgloss.Translator
        if evidence.is_wanted:
            given |= evidence.given() | {"stored": load_mapping, "encoding": encoding}
            fitted = crossgloss.Translator.fit(source, target, pairs, **given)
        elif load_mapping:
            fitted = crossgloss.Mapping.load(load_mapping, source, target)
        else:
            fitted = crossgloss.Mapping.fit(source, target, pairs, **given)
        if save_mapping:
            mapping: Any = getattr(fitted, "mapping", fitted)
            mapping.save(save_mapping)
        dictionary = crossgloss.build_dictionary(
            fitted,
            words=listed,
            lemmas=fitting.spell_source if lemmas else None,
            decisions=decided,
            offensive=read_words(offensive, encoding=encoding) if offensive else None,
            progress=progress,
            **length.given() | cutoff.given(),
        )
    crossgloss.write_dictionary(dictionary, output)
    tell(f"Wrote {len(dictionary.entries):,} entries to {output}.")
    if (expected := dictionary.expected_precision) is not None:
        tell(f"Of those that are not seeds, about {expected:.0%} should be right at rank 1.")


@command(app)
def evaluate(
    reading: PairFileOptions,
    cutoff: CutoffOptions,
    fitting: MappingOptions,
    evidence: EvidenceOptions,
    source: Annotated[Path | None, _SOURCE] = None,
    target: Annotated[Path | None, _TARGET] = None,
    draft: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score this draft, in place of vectors.")
    ] = None,
    seeds: Seeds = None,
    test: Annotated[
        Path | None,
        typer.Option(metavar="PAIRS", help="By default, the words after the most frequent seeds."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the cut-offs: .png, .svg or .pdf.")
    ] = None,
    save_mapping: SaveMapping = None,
    as_json: AsJson = False,
) -> None:
    """Score translations of test words at ranks 1, 5 and 10, and under each cut-off."""
    from crossgloss.files.output import require_plot_output
    from crossgloss.report import dictionary_scores

    files = [source, target, *(seeds or ()), test, *_files_of(evidence)]
    inputs = _inputs(files, save_mapping, plot)
    if draft and test and not source:
        unused: dict[str, object] = {"seeds": seeds, "plot": plot, "save_mapping": save_mapping}
        unused |= {"min_cosine": cutoff.min_cosine} | fitting.given() | evidence.given()
        _refuse_unused(unused, "a draft is scored as it stands")
        pairs = crossgloss.read_pairs(
            test, languages=crossgloss.Draft(draft).languages, **reading.given()
        )
        evaluation = crossgloss.evaluate_draft(draft, pairs, min_precision=cutoff.min_precision)
    elif source and target and not draft:
        if plot:
            require_plot_output(plot, inputs)
        with progress_display() as progress:
            evaluation = crossgloss.evaluate_dictionary(
                source,
                target,
                _seed_pairs(seeds, reading, fitting, evidence),
                test=_read_pairs(test, reading, evidence) if test else None,
                encoding=reading.encoding,
                progress=progress,
                **cutoff.given() | fitting.given() | evidence.given(),
            )
    else:
        raise InputError("give either the vectors of both languages, or --draft with --test.")
    if save_mapping and evaluation.mapping:
        evaluation.mapping.save(save_mapping)
    if plot:
        dictionary_scores.plot_cutoffs(evaluation, plot)
    show_result(evaluation, dictionary_scores.evaluation_tables, as_json)


@command(app)
def lookup(
    source: Source,
    target: Target,
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="What to translate.")],
    load_mapping: Annotated[
        Path, typer.Option(metavar="FILE", help="A mapping stored by --save-mapping.")
    ],
    length: TopOptions,
    as_json: AsJson = False,
) -> None:
    """Translate words with a stored mapping, unseen ones too where there are subwords."""
    from crossgloss.report.dictionary_scores import entries_table

    entries = crossgloss.Mapping.load(load_mapping, source, target).translate(words, top=length.top)
    if unknown := [entry.source for entry in entries if not entry.candidates]:
        problem = f"no vector for {', '.join(map(repr, unknown))}; check the spelling."
        if len(unknown) == len(entries):
            raise InputError(problem)
        warn(problem)
    if as_json:
        show_json({"entries": [entry.to_dict() for entry in entries]})
    else:
        show(entries_table(entries))


@command(app)
def align(
    source: Source,
    target: Target,
    output: Annotated[Path, typer.Option("--output", "-o", help=OUTPUT_HELP)],
    reading: PairFileOptions,
    fitting: MappingOptions,
    seeds: Seeds = None,
    save_mapping: SaveMapping = None,
    load_mapping: LoadMapping = None,
) -> None:
    """Write the source vectors in the target's own space, for a model trained on the target."""
    from crossgloss.vectors.formats.storage import require_vectors_output

    files = [source, target, *(seeds or ()), load_mapping]
    require_vectors_output(output, _inputs(files, save_mapping, output))
    with progress_display() as progress:
        if load_mapping:
            _refuse_fitting(seeds, reading, fitting)
            fitted = crossgloss.Mapping.load(load_mapping, source, target)
        else:
            pairs = _seed_pairs(seeds, reading, fitting, EvidenceOptions())
            given = fitting.given()
            fitted = crossgloss.Mapping.fit(source, target, pairs, progress=progress, **given)
        if save_mapping:
            fitted.save(save_mapping)
        aligned = fitted.align(progress=progress)
    aligned.save(output)
    tell_written(aligned, output)


def _files_of(evidence: EvidenceOptions) -> list[Path]:
    return [*evidence.parallel, *(Path(path) for two in evidence.pivots for path in two)]


def _inputs(files: list[Path | None], saved: Path | None, output: Path | None) -> list[Path]:
    """Refuse a missing input or an unusable `--save-mapping`, and list the inputs."""
    from crossgloss.files.output import require_output

    inputs = [path for path in files if path]
    for path in inputs:
        if not path.is_dir():
            require_file(path)
    if saved:
        require_output(saved, inputs=inputs)
        if output and saved.resolve().is_relative_to(output.resolve()):
            raise InputError("the output would replace the mapping; choose another name.", saved)
    return inputs


def _seed_pairs(
    seeds: list[Path] | None,
    reading: PairFileOptions,
    fitting: MappingOptions,
    evidence: EvidenceOptions,
) -> list["Pair"]:
    can_find = evidence.has_encoder or evidence.parallel or evidence.pivots
    if not (seeds or fitting.identical or can_find):
        raise InputError(
            "give --seeds with known translations, or --identical, --encoder or --parallel to do "
            "without."
        )
    return [pair for path in seeds or () for pair in _read_pairs(path, reading, evidence)]


def _read_pairs(path: Path, reading: PairFileOptions, evidence: EvidenceOptions) -> list["Pair"]:
    languages = (evidence.languages[0], evidence.languages[1]) if evidence.languages else None
    return crossgloss.read_pairs(path, languages=languages, **reading.given())


def _refuse_fitting(
    seeds: list[Path] | None, reading: PairFileOptions, fitting: MappingOptions, but: str = ""
) -> None:
    changed = fitting.model_dump(exclude_defaults=True, exclude={but})
    changed |= {"seeds": seeds, "reverse": reading.reverse}
    _refuse_unused(changed, "a stored mapping is already fitted")


def _refuse_unused(options: Mapping[str, object], reason: str) -> None:
    for name, value in options.items():
        if value not in (None, False):
            raise InputError(f"{reason}; leave out `{name}`.")
