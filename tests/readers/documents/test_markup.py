"""HTML, Markdown and EPUB, as a browser shows them."""

import zipfile

import pytest

from crossgloss import Document, read_document
from crossgloss.checking.claims import find_statements

FEE = "The fee is 60 euros."
PAGES = [
    ("The fee is <del>80</del><ins>60</ins> euros.", [FEE]),
    ('The fee is <span style="text-decoration: line-through">80</span> 60 euros.', [FEE]),
    (
        "<style>.was{text-decoration:line-through}</style>The fee is <b class=was>8</b>60 euros.",
        [FEE],
    ),
    (f"<style>p{{display:none}} p.on{{display:block}}</style><p>It is 80.<p class=on>{FEE}", [FEE]),
    (f"<p><s>It is 80.<p>It is 70.</s><p>{FEE}", [FEE]),
    ("It is 10<sup>-3</sup> of CO<sub>2</sub>.", ["It is 10⁻³ of CO₂."]),
    ('It has 556<sup><a href="#n">2</a></sup> people.<sup>[3]</sup>', ["It has 556 people."]),
    (
        "It is <math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>",
        ["It is a/(b²)"],
    ),
    (f"<html><body><p>It is old.</p></body></html><p>{FEE}", ["It is old.", FEE]),
    ("<p><font size=2>It is old." * 250, ["It is old."] * 250),
    ("<ol type=a start=3><li>Pay.<li value=7>Go.<ul><li>Now.</ol>", ["c. Pay.", "g. Go.", "Now."]),
    ("<p><input type=radio> Cash <input type=radio checked> Card", ["(not Cash) ☑ Card"]),
    ("<table><tr><td>☐<td>It is paid.</table>", ["It is not the case that: It is paid."]),
    ("<p>Name: <input value=Ann> <input type=password value=x>", ["Name: Ann"]),
]


@pytest.mark.parametrize(("markup", "shown"), PAGES, ids=range(len(PAGES)))
def test_a_page_is_read_as_a_browser_shows_it(wordings, write, markup, shown):
    assert wordings(write(markup, "a.html")) == shown


@pytest.mark.chromium
@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td>One</td></tr>Two</table><p>Three<b>Four<p>Five</b>Six</html>Seven",
        "<style>.a{display:none}#b{display:block}</style><p class=a>One<p class=a id=b>Two",
        "<p>One<!-- Two --><template>Three</template><p hidden>Four<p>Five &euro &#150; Six",
    ],
)
def test_the_words_are_those_that_chromium_shows(page, write, markup):
    page.set_content(markup)
    assert read_document(write(markup, "a.html")).text.split() == page.inner_text("body").split()


def test_latin_1_is_windows_1252_and_lines_are_those_of_the_file(write):
    page = b'<meta charset="ISO-8859-1">\n\n<p>It is \x8060.'
    (sentence,) = read_document(write(page, "a.html")).sentences()
    assert (sentence.wording, sentence.line) == ("It is €60.", 3)


def test_prose_that_a_page_hides_is_reported(unread, write):
    page = f"<p>{FEE}<div hidden>Until the end of May the fee was 80 euros.</div>"
    assert unread(write(page, "a.html")) == [("text that the page hides", None)]


@pytest.mark.parametrize(
    "text",
    [
        "The fee is ~~80~~ 60 euros.",
        f"~~The fee is 80 euros. It is due in May. So pay.~~ {FEE}",
        "The fee is <del>80</del><ins>60</ins> euros.",
        f"<!-- The fee is 80 euros. -->\n\n{FEE}",
    ],
)
def test_what_markdown_withdraws_is_neither_evidence_nor_a_claim(text):
    document = Document("a", text)
    assert [each.wording for each in document.sentences() if each.wording] == [FEE]
    assert [each.normalised for each in find_statements(document)[0]] == [FEE]


def test_an_open_box_denies_its_item_and_a_tilde_strikes_nothing():
    text = "- [ ] The rent is paid.\n- [x] It is ~5 or ~6 km."
    assert [each.wording for each in Document("a", text).sentences()] == [
        "It is not the case that: The rent is paid.",
        "It is ~5 or ~6 km.",
    ]


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path, unread):
    items = "".join(f'<item id="{name}" href="{name}%20x.xhtml"/>' for name in "abc")
    spine = "".join(f'<itemref idref="{name}"/>' for name in "bac")
    with zipfile.ZipFile(path := tmp_path / "a.epub", "w") as book:
        book.writestr("META-INF/container.xml", '<c><rootfile full-path="in/b.opf"/></c>')
        book.writestr("in/b.opf", f'<p><title>Dams</title>{items}<item href="s.css"/>{spine}</p>')
        book.writestr("in/s.css", ".was { text-decoration: line-through }")
        book.writestr("in/a x.xhtml", '<title/><p>It is <i class="was">new</i>old.</p>')
        book.writestr("in/b x.xhtml", "<title>b</title><h1>Wend</h1>")
    last = read_document(path).sentences()[-1]
    assert (last.headings, last.wording) == (("Dams", "Wend"), "It is old.")
    assert "in/c x.xhtml" in unread(path)[0][0]
