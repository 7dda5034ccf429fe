"""The options of `dictionary export`, and its formats."""

from typing import TYPE_CHECKING, Annotated

from crossgloss.core.options import Flag, Offensive, Options, about
from crossgloss.core.registry import Registry

if TYPE_CHECKING:
    from crossgloss.dictionary.formats.base import ExportFormat

EXPORT_FORMATS: "Registry[ExportFormat]" = Registry(
    "crossgloss.export_formats",
    {
        "tei": "crossgloss.dictionary.formats.tei:TEI",
        "xml": "crossgloss.dictionary.formats.tei:TEI",
        "lift": "crossgloss.dictionary.formats.lift:LIFT",
        "tbx": "crossgloss.dictionary.formats.tbx:TBX",
        "ifo": "crossgloss.dictionary.formats.stardict:STARDICT",
        "csv": "crossgloss.dictionary.formats.sheets:CSV",
        "tsv": "crossgloss.dictionary.formats.sheets:TSV",
        "jsonl": "crossgloss.dictionary.formats.json_entries:JSON_LINES",
        "xlsx": "crossgloss.report.editions:WORKBOOK",
        "html": "crossgloss.report.editions:PAGE",
    },
)
"""By suffix, without the dot."""


class ExportOptions(Options):
    """What to export. A rejected headword or translation never is."""

    accepted: Annotated[bool, about("Only the translations that a reviewer accepted.")] = False
    min_precision: Annotated[
        float | None,
        about("Keep the likeliest unreviewed translations, so that this share is right.", 0, 1),
        Flag(metavar="P"),
    ] = None
    top: Annotated[
        int | None, about("At most this many unreviewed translations of a headword.", 0, 100)
    ] = None
    title: Annotated[str | None, about("The dictionary's title; by default, its languages.")] = None


class ExportFileOptions(ExportOptions):
    """The further option of an export that may name a file, as no request to a server may."""

    offensive: Offensive = None
