"""A layout shows what Markdown shows, and each run stands where it says."""

import pytest
from lxml import html
from markdown_it import MarkdownIt

from crossgloss.readers.documents.document import Document
from crossgloss.report.layout import layout


def shown(block):
    return ["".join(run.text for run in cell) for cell in block["cells"]]


@pytest.mark.parametrize(
    "text",
    [
        "A **bold *and* b** word, `a*b`, 2 * 3 and snake_case_name.",
        "See [b](http://b/b_(c) 'b')b and ![a cat](cat.png) c.",
        "😀 AT&amp;T \\*is\\* ~~not~~ <b>here</b>,\nH<sub>2</sub>O.",
    ],
)
def test_the_words_are_markdowns_own_and_at_their_offsets(text):
    (block,) = layout(Document("", text))
    page = html.fromstring(MarkdownIt().enable("strikethrough").render(text))
    for image in page.iter("img"):
        image.text = image.get("alt")
    assert shown(block) == [page.text_content().strip()]
    runs = [run for run in block["cells"][0] if run.text not in ("&", "*")]
    assert [text[run.start : run.end] for run in runs] == [run.text for run in runs]


def test_a_passage_deep_in_a_table_comes_with_its_header_and_little_else():
    text = "| dam | year |\n|---|---|\n" + "".join(f"| a\\|{n} | |\n" for n in range(5000))
    start = text.index("4000")
    header, *rows = map(shown, layout(Document("", text), (start, start + 4)))
    assert (header, ["a|4000", ""] in rows, len(rows) < 500) == (["dam", "year"], True, True)


def test_items_keep_their_numbers_and_code_its_marks():
    blocks = layout(Document("", "3. One.\n   - Two.\n\n```py\na = b * c * d\n```"))
    assert [(block.get("mark"), *shown(block)) for block in blocks] == [
        ("3.", "One."),
        ("•", "Two."),
        (None, "a = b * c * d\n"),
    ]
