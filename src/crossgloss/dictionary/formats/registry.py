"""The formats that a dictionary is written in. A new one is a module, and a line here."""

from typing import TYPE_CHECKING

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
        "tbx-2008": "crossgloss.dictionary.formats.tbx:TBX_2008",
        "ifo": "crossgloss.dictionary.formats.stardict:STARDICT",
        "csv": "crossgloss.dictionary.formats.sheets:CSV",
        "tsv": "crossgloss.dictionary.formats.sheets:TSV",
        "jsonl": "crossgloss.dictionary.formats.json_entries:JSON_LINES",
        "xlsx": "crossgloss.dictionary.formats.workbook:WORKBOOK",
        "html": "crossgloss.report.dictionary_pages:PAGE",
    },
)
"""By name, which is the suffix that chooses a format where none is named."""
