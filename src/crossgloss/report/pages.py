"""Render the HTML templates, with every value escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("crossgloss.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> str:
    """Fill a template from `report/templates`."""
    return _environment().get_template(template).render(values)


def write_page(path: FilePath, template: str, **values: Any) -> None:
    """Fill a template straight into a file, so that a long page is never held in memory."""
    with (
        replacing_file(path) as temporary,
        temporary.open("w", encoding="utf-8", errors="replace") as file,
    ):
        file.writelines(_environment().get_template(template).generate(values))
