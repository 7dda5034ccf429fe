"""Word, Excel, PowerPoint and OpenDocument: what the office program shows is what is read."""

import datetime
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from crossgloss import read_document
from crossgloss.checking.claims import find_statements


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.fixture
def word_file(tmp_path):
    def written(*paragraphs, numbering=()):
        file = docx.Document()
        for markup in paragraphs:
            file.element.body[-1].addprevious(parse_xml(f"<w:p {nsdecls('w', 'm')}>{markup}</w:p>"))
        for markup in numbering:
            (element,) = parse_xml(f"<w:p {nsdecls('w')}>{markup}</w:p>")
            file.part.numbering_part.element.append(element)
        file.save(tmp_path / "a.docx")
        return tmp_path / "a.docx"

    return written


RAISED = '<w:vertAlign w:val="superscript"/>'
SQUARE = f"<m:sSup><m:e>{maths('r')}</m:e><m:sup>{maths('2')}</m:sup></m:sSup>"
HALF = f"<m:f><m:num>{maths('a+b')}</m:num><m:den>{maths('2')}</m:den></m:f>"
BOX = '<w:ffData><w:checkBox><w:default w:val="0"/></w:checkBox></w:ffData>'


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (run("50 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "50 µg"),
        (run("50 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "50 µg"),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>' + run("20 °C"), "−20 °C"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>' + run(" Paid"), "✓ Paid"),
        (run("10") + run("-", RAISED) + run("3", RAISED), "10⁻³"),
        (run("CO") + run("2", '<w:vertAlign w:val="subscript"/>'), "CO₂"),
        (run("\ue000 Paid"), "\ue000 Paid"),
        (run("The 2") + run("nd", RAISED), "The 2nd"),
        (run("It is ") + f"<m:oMath>{maths('A=π')}{SQUARE}</m:oMath>" + run("."), "It is A=πr²."),
        (f"<m:oMathPara><m:oMath>{HALF}</m:oMath></m:oMathPara>", "(a+b)/2"),
        (run("Pay ") + run("80", "<w:strike/>") + run("70", "<w:dstrike/>") + run("60"), "Pay 60"),
        (f"<w:del><w:r><w:delText>80</w:delText></w:r></w:del><w:ins>{run('60')}</w:ins>", "60"),
        (run("Pay ") + run("80", "<w:vanish/>") + run("60", '<w:vanish w:val="0"/>'), "Pay 60"),
        (
            f'<w:r><w:fldChar w:fldCharType="begin">{BOX}</w:fldChar></w:r>'
            f'<w:r><w:fldChar w:fldCharType="end"/></w:r>{run(" It is paid.")}',
            "It is not the case that: It is paid.",
        ),
    ],
)
def test_word_is_read_as_it_is_shown(word_file, wordings, markup, shown):
    assert wordings(word_file(markup)) == [shown]


def test_clauses_have_the_numbers_that_word_computes_but_claims_do_not(word_file, wordings):
    def level(depth, style, text):
        settings = f'<w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/>'
        return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'

    def clause(listed, depth):
        place = f'<w:ilvl w:val="{depth}"/><w:numId w:val="{listed}"/>'
        return f"<w:pPr><w:numPr>{place}</w:numPr></w:pPr>{run('The rent is due.')}"

    levels = (
        level(0, "decimal", "%1.") + level(1, "decimal", "%1.%2") + level(2, "lowerRoman", "(%3)")
    )
    kind = '<w:abstractNumId w:val="90"/>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = [
        f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>',
        f'<w:num w:numId="91">{kind}</w:num>',
        f'<w:num w:numId="92">{kind}{restart}</w:num>',
    ]
    places = [(91, 0), (91, 1), (91, 2), (91, 2), (91, 0), (91, 2), (91, 1), (92, 0), (92, 0)]
    path = word_file(*(clause(*place) for place in places), numbering=numbering)
    numbers = ["1.", "1.1", "(i)", "(ii)", "2.", "(i)", "2.2", "7.", "8."]
    assert wordings(path) == [f"{number} The rent is due." for number in numbers]
    statements, _ = find_statements(read_document(path))
    assert {each.normalised for each in statements} == {"The rent is due."}


def test_strict_word_files_are_read(word_file, wordings, tmp_path):
    usual = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    with (
        zipfile.ZipFile(word_file(run("10") + run("6", RAISED))) as source,
        zipfile.ZipFile(tmp_path / "strict.docx", "w") as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(usual, strict))
    assert wordings(tmp_path / "strict.docx") == ["10⁶"]


def test_a_title_heads_the_headings_and_a_page_header_stands_apart(tmp_path, unread):
    file = docx.Document()
    file.add_heading("Lease", 0)
    file.add_heading("Rent", 1)
    file.add_comment(file.add_paragraph("It is due.").runs, "Is it?")
    file.sections[0].header.paragraphs[0].text = "Draft of May"
    file.save(path := tmp_path / "a.docx")
    assert [(each.headings, each.wording) for each in read_document(path).sentences()[2:]] == [
        (("Lease", "Rent"), "It is due."),
        ((), "Draft of May"),
    ]
    assert unread(path) == [("the comments in its margin", None)]


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (4800, '"$"#,##0', "$4,800"),
        (-1234.5, "#,##0.00;(#,##0.00)", "(1,234.50)"),
        (2_500_000, '0.0,," million"', "2.5 million"),
        (742, "00000", "00742"),
        (0.1 + 0.2, "General", "0.3"),
        (12_345_678_901_234, "General", "12345678901234"),
        (datetime.date(2024, 3, 5), "d mmm yyyy", "5 Mar 2024"),
        (datetime.date(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
        (datetime.time(15, 30), "h:mm AM/PM", "3:30 PM"),
        (datetime.timedelta(hours=26, minutes=30), "[h]:mm", "26:30"),
        (CellRichText(TextBlock(InlineFont(strike=True), "80"), "60 kg"), "General", "60 kg"),
        (CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "6")), "General", "10⁶"),
    ],
)
def test_a_cell_is_read_as_its_format_shows_it(cells, tmp_path, value, pattern, shown):
    book = openpyxl.Workbook()
    book.active.append(["item", "value"])
    book.active.append(["dose", value])
    book.active["B2"].number_format = pattern
    book.save(tmp_path / "a.xlsx")
    assert cells(tmp_path / "a.xlsx") == [[("item", "dose"), ("value", shown)]]


def test_what_a_workbook_does_not_show_is_reported(cells, unread, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (
        ["item", "price", "cost", "twice"],
        ["tea", 80, 5, "=B2*2"],
        ["gin", 9, 1],
        ["ale", 6, 2],
    ):
        sheet.append(row)
    sheet["B2"].font = Font(strike=True)
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[3].hidden = True
    book.create_sheet("Old").append(["tea", 70])
    book["Old"].sheet_state = "hidden"
    book.save(path := tmp_path / "a.xlsx")
    assert cells(path) == [[("item", "tea")], [("item", "ale"), ("price", "6")]]
    assert read_document(path).sentences()[-1].line == 4
    assert [reason for reason, _ in unread(path)] == [
        "hidden rows or columns of the sheet Sheet",
        "formulas with no stored value, at D2 of the sheet Sheet",
        "the hidden sheet Old",
    ]


def test_a_slide_is_a_page_under_its_title(tmp_path, unread):
    deck = pptx.Presentation()
    for title, text in (("Fees", "It is "), ("Old fees", "It was 90."), ("", "It holds 10")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    deck.slides[1].element.set("show", "0")
    for at, text, style in (
        (0, "80", {"strike": "sngStrike"}),
        (0, "60.", {}),
        (2, "3", {"baseline": "30000"}),
    ):
        added = deck.slides[at].placeholders[1].text_frame.paragraphs[0].add_run()
        added.text = text
        added.font._element.attrib.update(style)
    deck.save(path := tmp_path / "a.pptx")
    read = read_document(path).sentences()[1:]
    assert [(each.page, each.headings, each.wording) for each in read] == [
        (1, ("Fees",), "It is 60."),
        (3, (), "It holds 10³"),
    ]
    assert unread(path) == [("a hidden slide", 2)]


@pytest.fixture
def open_document(tmp_path):
    def written(kind, body):
        names = "office style text table".split()  # noqa: SIM905
        spaces = [
            f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in names
        ]
        styles = "".join(
            f'<style:style style:name="{name}" style:family="{family}">'
            f"<style:{family}-properties {setting}/></style:style>"
            for name, family, setting in [
                ("struck", "text", 'style:text-line-through-style="solid"'),
                ("raised", "text", 'style:text-position="super 58%"'),
                ("symbol", "text", 'style:font-name="Symbol"'),
                ("hidden", "table", 'table:display="false"'),
            ]
        )
        with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as file:
            file.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
            file.writestr(
                "content.xml",
                f"<office:document-content {' '.join(spaces)}>"
                f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>"
                f"<office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
            )
        return path

    return written


def test_an_open_document_text_is_read_as_it_is_shown(open_document, wordings):
    def span(style, text):
        return f'<text:span text:style-name="{style}">{text}</text:span>'

    words = f"Take {span('struck', 80)}50 {span('symbol', 'm')}g in 10{span('raised', -3)} l."
    assert wordings(open_document("text", f"<text:p>{words}</text:p>")) == ["Take 50 µg in 10⁻³ l."]


def test_an_open_document_sheet_reports_what_it_hides(open_document, cells, unread):
    def row(*texts, setting=""):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row {setting}>{''.join(map(cell.format, texts))}</table:table-row>"

    rows = (
        row("item", "share")
        + row("gin", 9, setting='table:visibility="collapse"')
        + row("tea", "5%")
    )
    path = open_document(
        "spreadsheet",
        f'<table:table table:name="New">{rows}</table:table>'
        f'<table:table table:name="Old" table:style-name="hidden">{rows}</table:table>',
    )
    assert cells(path) == [[("item", "tea"), ("share", "5%")]]
    assert unread(path) == [
        ("hidden rows or columns of the sheet New", None),
        ("the hidden sheet Old", None),
    ]
