from rich.console import Console

from crossgloss.report.pages import render
from crossgloss.report.tables import Table

TABLE = Table(["word", "n"], [["<b>|[red]\x1b", "1"], ["all", "10"]], "A & B", totals=1)


def test_cells_stay_text_in_a_terminal():
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        console.print(TABLE)
    lines = [line.split() for line in capture.get().splitlines()]
    assert ["<b>|[red]\\x1b", "1"] in lines
    assert lines[1] == ["A", "&", "B"]


def test_cells_stay_text_in_markdown():
    assert TABLE.markdown().splitlines() == [
        r"### A \& B",
        "",
        "| word | n |",
        "| --- | --: |",
        r"| \<b\>\|\[red\]\\x1b | 1 |",
        "| all | 10 |",
    ]


def test_cells_and_paragraphs_stay_text_in_a_notebook():
    html = render("notebook.html", parts=["<i>", TABLE])
    assert "<p>&lt;i&gt;</p>" in html
    assert "&lt;b&gt;|[red]" in html
    assert '<tr class="totals"><td class="name" dir="auto">all</td><td>10</td>' in html
