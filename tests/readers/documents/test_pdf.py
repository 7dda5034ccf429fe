"""PDF: the text that a viewer shows, in the order of reading."""

import textwrap

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from crossgloss import InputError, read_document

FEE = "The fee is 60 euros."
DAM = (
    "The dam on the upper river was built of local stone by a company that had never built one "
    "before, and it was opened in the spring after three winters of work."
)
LAKE = (
    "The lake behind it holds enough water to supply the whole county through a dry summer, "
    "although its level has to be lowered in every autumn for repairs."
)


@pytest.fixture
def pdf(tmp_path):
    """Draw each page with a function of the canvas."""

    def drawn(*pages, **options):
        canvas = Canvas(str(tmp_path / "a.pdf"), **options)
        for page in pages:
            canvas.setFont("Helvetica", 10)
            page(canvas)
            canvas.showPage()
        canvas.save()
        return tmp_path / "a.pdf"

    return drawn


def put(canvas, lines, x=72, y=700, step=12):
    for at, line in enumerate(lines):
        canvas.drawString(x, y - step * at, line)


def width(canvas, text):
    return canvas.stringWidth(text, "Helvetica", 10)


@pytest.mark.parametrize("shift", [0, 0.3, 0.8])
@pytest.mark.parametrize("parts", [[FEE], list(FEE)])
def test_letters_that_are_drawn_twice_are_read_once(pdf, wordings, shift, parts):
    def page(canvas):
        for at, part in enumerate(parts):
            x = 72 + width(canvas, "".join(parts[:at]))
            canvas.drawString(x, 700, part)
            canvas.drawString(x + shift, 700, part)

    assert wordings(pdf(page)) == [FEE]


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
@pytest.mark.parametrize("turn", [0, 90])
def test_lines_are_read_in_their_own_direction(pdf, wordings, angle, turn):
    def page(canvas):
        canvas.setPageRotation(turn)
        canvas.translate(300, 300)
        canvas.rotate(angle)
        put(canvas, textwrap.wrap(DAM, 50), -100, 0)

    assert wordings(pdf(page)) == [DAM]


def test_a_sideways_note_is_read_whole_after_the_upright_text(pdf, wordings):
    def page(canvas):
        put(canvas, textwrap.wrap(f"{DAM} {FEE}", 70))
        canvas.rotate(90)
        put(canvas, textwrap.wrap(LAKE, 50), 100, -40)

    assert wordings(pdf(page)) == [DAM, FEE, LAKE]


@pytest.mark.parametrize("order", ["down", "across", "right first"])
def test_columns_are_read_one_after_the_other(pdf, wordings, order):
    lines = textwrap.wrap(f"{DAM} {LAKE}", 36)
    half = (len(lines) + 1) // 2
    places = [
        (72 + 190 * (at // half), 700 - 12 * (at % half), line) for at, line in enumerate(lines)
    ]
    keys = {"down": lambda p: p[0], "across": lambda p: -p[1], "right first": lambda p: -p[0]}
    path = pdf(
        lambda canvas: [canvas.drawString(*place) for place in sorted(places, key=keys[order])]
    )
    assert wordings(path) == [DAM, LAKE]


def test_a_sentence_runs_over_a_page_past_its_footnote_and_running_head(pdf):
    lines = textwrap.wrap(f"{DAM} {LAKE}", 70)

    def page(number, body):
        def drawn(canvas):
            put(canvas, ["County water report"], y=800)
            put(canvas, [f"Page {number}"], x=280, y=40)
            put(canvas, body, y=160 if number == 1 else 740)
            canvas.setFontSize(8)
            put(canvas, ["1 See the minutes."] * (number == 1), y=110)

        return drawn

    read = read_document(pdf(page(1, lines[:1]), page(2, lines[1:]))).sentences()
    assert [(each.wording, each.page) for each in read[:2]] == [(DAM, 1), (LAKE, 2)]
    assert [each.wording for each in read[2:]] == ["1 See the minutes.", "County water report"]


def test_line_numbers_in_the_margin_are_left_out(pdf, wordings):
    lines = textwrap.wrap(f"{DAM} {LAKE}", 60)

    def page(canvas):
        for at, line in enumerate(lines):
            canvas.drawRightString(50, 700 - 24 * at, str(at + 8))
            canvas.drawString(72, 700 - 24 * at, line)

    assert wordings(pdf(page)) == [DAM, LAKE]


def test_raised_figures_are_exponents_or_the_marks_of_footnotes(wordings, tmp_path):
    texts = [
        "It has 83,190,556<super>2</super> people on 10<super>-3</super> km<super>2</super>.",
        "<super>2</super> An estimate of CO<sub>2</sub>.",
    ]
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build(list(map(Paragraph, texts)))
    assert wordings(tmp_path / "a.pdf") == [
        "It has 83,190,556 people on 10⁻³ km².",
        "An estimate of CO₂.",
    ]


def test_an_accent_that_is_drawn_apart_joins_its_letter(pdf, wordings):
    def page(canvas):
        for x, text in ((72, "In Z"), (90.3, "¨"), (89.2, "urich.")):
            canvas.drawString(x, 700, text)

    assert wordings(pdf(page)) == ["In Zürich."]


def test_the_values_of_a_form_stand_beside_their_labels(pdf, wordings):
    def page(canvas):
        put(canvas, ["Tenant:", "Rent:"], step=30)
        put(canvas, ["The deposit is paid.", "Pets are allowed."], x=92, y=640, step=30)
        canvas.acroForm.textfield("Ann Lee", name="a", x=110, y=695, height=16)
        canvas.acroForm.choice("2", options=[("500", "1"), ("600", "2")], x=110, y=665, height=16)
        for y, is_checked in ((637, True), (607, False)):
            canvas.acroForm.checkbox(is_checked, name=f"b{y}", x=72, y=y, size=12)

    assert wordings(pdf(page)) == [
        *["Tenant: Ann Lee", "Rent: 600", "☑ The deposit is paid."],
        "It is not the case that: Pets are allowed.",
    ]


@pytest.mark.parametrize("how", ["struck", "white", "blacked out", "off the page"])
def test_what_a_viewer_withdraws_or_hides_is_not_read(pdf, wordings, unread, how):
    def page(canvas):
        put(canvas, [FEE])
        canvas.line(72, 698, 160, 698)
        old = "The fee is eighty euros."
        canvas.setFillGray(how == "white")
        put(canvas, [old], x=-300 if how == "off the page" else 72, y=660)
        if how == "struck":
            canvas.line(72, 663, 72 + width(canvas, old), 663)
        if how == "blacked out":
            canvas.rect(71, 657, 110, 12, stroke=0, fill=1)

    assert wordings(path := pdf(page)) == [FEE]
    assert len(unread(path)) == (how != "struck")


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)


def test_a_scanned_page_is_reported_and_a_scanned_file_refused(pdf, unread):
    assert unread(pdf(lambda canvas: put(canvas, [FEE]), scan)) == [("a scanned page", 2)]
    with pytest.raises(InputError, match="scanned"):
        read_document(pdf(scan, scan))
    with pytest.raises(InputError, match="encrypted"):
        read_document(pdf(lambda canvas: put(canvas, [FEE]), encrypt="secret"))


def test_slides_with_a_picture_behind_them_are_read(pdf):
    slides = [
        lambda c, line=line: (scan(c), put(c, [line], y=400)) for line in textwrap.wrap(DAM, 50)
    ]
    assert "three winters" in read_document(pdf(*slides)).text


@pytest.fixture
def table_pdf(tmp_path):
    def drawn(rows, style, **options):
        before, after = Paragraph(DAM), Paragraph(LAKE)
        table = Table(rows, style=style, spaceBefore=12, spaceAfter=12, **options)
        SimpleDocTemplate(str(tmp_path / "a.pdf")).build([before, table, after])
        return tmp_path / "a.pdf"

    return drawn


BLACK = (0.5, "black")
RULES = {
    "none": [],
    "grid": [("GRID", (0, 0), (-1, -1), *BLACK)],
    "under the header": [("LINEBELOW", (0, at), (-1, at), *BLACK) for at in (0, -1)],
    "every fifth row": [
        *[("LINEBELOW", (0, at), (-1, at), *BLACK) for at in (0, 5, 10, -1)],
        *[("LINEBEFORE", (0, 0), (-1, -1), *BLACK), ("BOX", (0, 0), (-1, -1), *BLACK)],
    ],
}


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("kind", ["figures", "words"])
def test_a_table_is_read_cell_by_cell_whatever_its_rules(table_pdf, cells, wordings, rules, kind):
    names = ["Dam", "River", "Height", "Cost"]
    rows = [
        [
            f"Dam {letter}",
            "Upper Arle" * (at != 3),
            *([f"{at}0", f"1,{at:03}"] if kind == "figures" else ["High", "Low"]),
        ]
        for at, letter in enumerate("ABCDEFGHIJKL", 1)
    ]
    path = table_pdf([names, *rows], [*RULES[rules], ("ALIGN", (2, 0), (-1, -1), "RIGHT")])
    assert cells(path) == [
        [pair for pair in zip(names, row, strict=True) if pair[1]] for row in rows
    ]
    assert wordings(path)[::13] == [DAM, LAKE]


@pytest.mark.parametrize("rules", ["none", "grid", "under the header"])
def test_a_wrapped_cell_is_one_cell(table_pdf, cells, rules):
    names = ["Dam", "Remark", "Cost"]
    rows = [
        ["Wend", DAM, "40"],
        ["The old dam of the upper mill", "None.", "9"],
        ["Brock", LAKE, "25"],
    ]
    style = [*RULES[rules], ("VALIGN", (0, 0), (-1, -1), "TOP")]
    path = table_pdf(
        [names, *[list(map(Paragraph, row)) for row in rows]], style, colWidths=[90, 220, 50]
    )
    assert cells(path) == [list(zip(names, row, strict=True)) for row in rows]


@pytest.mark.parametrize("rules", ["none", "grid"])
@pytest.mark.parametrize("alignment", ["LEFT", "CENTER"])
def test_a_year_heads_both_columns_below_it(table_pdf, cells, rules, alignment):
    rows = [["Mill", "6100", "14", "7200", "16"], ["Dam", "900", "3", "1100", "4"]]
    header = [["", "2023", "", "2024", ""], ["Site", "Visitors", "Staff", "Visitors", "Staff"]]
    spans = [("SPAN", (at, 0), (at + 1, 0)) for at in (1, 3)]
    path = table_pdf(header + rows, [*RULES[rules], *spans, ("ALIGN", (1, 0), (-1, -1), alignment)])
    names = ["Site", "2023 Visitors", "2023 Staff", "2024 Visitors", "2024 Staff"]
    assert cells(path) == [list(zip(names, row, strict=True)) for row in rows]


@pytest.mark.parametrize("rules", ["none", "grid"])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_keeps_its_header_over_the_page(table_pdf, cells, rules, repeated):
    rows = [[f"Gate {at}", f"{7 * at % 100}.5", "Open"] for at in range(100)]
    names = ["Gate", "Flow", "State"]
    path = table_pdf([names, *rows], RULES[rules], repeatRows=repeated)
    assert cells(path) == [list(zip(names, row, strict=True)) for row in rows]
    assert read_document(path).sentences()[-2].page == 3


def test_headers_that_are_set_sideways_head_their_columns(pdf, cells):
    def page(canvas):
        canvas.grid([70, 130, 170, 210], [760, 700, 680, 660])
        for x, texts in ((75, ["Wend", "Brock"]), (135, ["40", "25"]), (175, ["9", "7"])):
            put(canvas, texts, x, 686, 20)
        canvas.rotate(90)
        put(canvas, ["Height", "Gates"], 705, -150, 40)

    assert cells(pdf(page))[1] == [("", "Brock"), ("Height", "25"), ("Gates", "7")]


def test_two_tables_under_each_other_keep_their_own_headers(pdf, cells):
    def page(canvas):
        for y, names in ((700, ["Dam", "Height"]), (645, ["Lake", "Depth"])):
            put(canvas, [names[0], "Wend", "Brock"], 72, y, 14)
            put(canvas, [names[1], "40", "25"], 172, y, 14)

    assert [row[1][0] for row in cells(pdf(page))] == ["Height", "Height", "Depth", "Depth"]


@pytest.mark.chromium
def test_a_page_that_a_browser_printed_is_read_as_the_page_is(page, wordings, write):
    markup = (
        f"<meta charset=utf-8><h1>Dams</h1><div style='columns: 2'>{f'<p>{DAM} {LAKE}' * 3}</div>"
        "<ul><li>The gate is red<li>The fee is <s>80</s> 60 euros</ul><ol><li>Open it.<li>Go.</ol>"
        "<table border=1><tr><th>Dam<th>Cost<tr><td>Wend<td>40<tr><td>Brock<td>25</table>"
        "<p dir=rtl>הסכר נפתח בשנת 1931 ליד העיר.<p dir=rtl>السلام على الأرض."
    )
    page.set_content(markup)
    assert wordings(write(page.pdf(), "a.pdf")) == wordings(write(markup, "a.html"))
