"""MkDocs hooks that write the two references from the code, so that neither can go stale."""

import html
import inspect
from collections.abc import Iterator
from typing import Any

import typer.main

import crossgloss
from crossgloss.cli.app import build_app

# The API's sections, each with the packages whose public names it lists.
SECTIONS = {
    "Checking a text": ("checking", "readers"),
    "Explaining verdicts": ("explainers", "nli.highlights"),
    "NLI models": ("nli",),
    "Word vectors": ("vectors",),
    "Dictionaries": ("review", "dictionary"),
    "Studies": ("study",),
    "The server": ("server",),
}
OTHER_SECTION = "Errors, progress and the rest"


def on_page_markdown(markdown: str, *, page: Any, **_: Any) -> str:
    """Append the generated part to a reference page's introduction."""
    writers = {"reference/api.md": _api, "reference/commands.md": _commands}
    if write := writers.get(page.file.src_uri):
        return "\n\n".join([markdown, *write()])
    return markdown


def _api() -> Iterator[str]:
    publics = (getattr(crossgloss, name) for name in crossgloss.__all__)
    documented = [each for each in publics if inspect.isfunction(each) or inspect.isclass(each)]
    documented.sort(key=lambda public: (inspect.isclass(public), public.__name__))
    for title in (*SECTIONS, OTHER_SECTION):
        yield f"## {title}"
        for public in documented:
            if _section(public) == title:
                yield f"::: {public.__module__}.{public.__qualname__}"


def _section(public: Any) -> str:
    module = public.__module__.removeprefix("crossgloss.")
    return next(
        (title for title, homes in SECTIONS.items() if module.startswith(homes)), OTHER_SECTION
    )


def _commands() -> Iterator[str]:
    root = typer.main.get_command(build_app())
    yield from _flag_tables(root)
    yield from _group(root, typer.Context(root, info_name="crossgloss"), level=2)


def _group(group: Any, context: typer.Context, level: int) -> Iterator[str]:
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if command.hidden:
            continue
        inner = typer.Context(command, parent=context, info_name=name)
        yield f"{'#' * level} {inner.command_path.removeprefix('crossgloss ')}"
        yield _text(command.help)
        if hasattr(command, "list_commands"):
            yield from _group(command, inner, level + 1)
        else:
            usage = " ".join([inner.command_path, *command.collect_usage_pieces(inner)])
            yield f"```text\n{usage}\n```"
            yield from _flag_tables(command)


def _flag_tables(command: Any) -> Iterator[str]:
    """One table for the arguments, and one for each panel of `--help`."""
    panels: dict[str, list[str]] = {"Argument": [], "Option": []}
    for parameter in command.params:
        if not parameter.hidden:
            panel = parameter.rich_help_panel or parameter.param_type_name.capitalize()
            meaning = " ".join(_text(parameter.help).split()).replace("|", "&#124;")
            row = f"| {_spelling(parameter)} | {meaning} | {_default(parameter)} |"
            panels.setdefault(panel, []).append(row)
    for panel, rows in panels.items():
        if rows:
            yield "\n".join([f"| {panel} | Meaning | Default |", "|---|---|---|", *rows])


def _spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return f"`{parameter.metavar or parameter.name.upper()}`"
    flags = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    value = "" if parameter.is_flag else f" {parameter.metavar or parameter.name.upper()}"
    return f"`{flags}{value}`"


def _default(parameter: Any) -> str:
    if parameter.required:
        return "required"
    if isinstance(parameter.show_default, str):
        return _text(parameter.show_default)
    unset = parameter.default is False or parameter.default in (None, (), [])
    return "" if unset else _text(str(parameter.default))


def _text(help_text: str | None) -> str:
    return html.escape(inspect.cleandoc(help_text or ""), quote=False)
