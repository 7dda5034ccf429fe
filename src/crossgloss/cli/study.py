"""The `crossgloss study` commands."""

from pathlib import Path
from typing import Annotated

import typer

import crossgloss
from crossgloss.cli.console import progress_display, show, show_json, tell
from crossgloss.cli.flags import AsJson, command
from crossgloss.report.terminal import literal
from crossgloss.study.options import StudyOptions

app = typer.Typer(name="study", no_args_is_help=True)


@command(app)
def run(
    study: Annotated[Path, typer.Argument(help="A TOML file of experiments.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the steps and the report.")
    ],
    options: StudyOptions,
    as_json: AsJson = False,
) -> None:
    """Run a study, or what is left of it. The exit status is 1 if a run failed."""
    with progress_display() as progress:
        result = crossgloss.run_study(study, output, progress=progress, **options.given())
    if as_json:
        show_json(result.to_dict())
    for section in () if as_json else result.sections:
        show(literal(section.title, "bold"))
        for table in section.tables:
            if not table.caption:
                show(table, "")
        show(*(literal(f"Failed: {failure}", "red") for failure in section.failures))
    reused = result.steps - result.ran - result.failed
    tell(
        f"Steps: {result.ran} run, {reused} reused, {result.failed} failed; "
        f"{result.cpu_seconds / 60:.1f} CPU-minutes in all. The report is {output / 'report.html'}."
    )
    if result.failed:
        raise typer.Exit(1)
