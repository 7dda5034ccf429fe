import pytest

from crossgloss import read_document


@pytest.fixture
def wordings():
    """List what a model gets of a file, less its headings."""
    return lambda path: [
        each.wording for each in read_document(path).sentences() if each.kind in ("prose", "row")
    ]


@pytest.fixture
def cells():
    """List the rows of a file's tables, each as its values after their headers."""
    return lambda path: [
        list(block.fields) for block in read_document(path).all_blocks() if block.kind == "row"
    ]


@pytest.fixture
def unread():
    return lambda path: [(part.reason, part.page) for part in read_document(path).unread]
