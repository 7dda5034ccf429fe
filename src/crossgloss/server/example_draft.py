"""The small draft on which the API's examples run, so that trying them changes no one's work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from crossgloss.dictionary.entry import Candidate, Entry, Line
from crossgloss.review.draft import Draft
from crossgloss.review.store import write_draft

NAME = "_example"
LINE = Line("ház", "A ház a dombon áll.", "The house stands on the hill.", "example")

# Enough decisions to learn from, and an action to undo.
_RIGHT_AND_WRONG = {
    "alma": ("apple", "pear"),
    "kert": ("garden", "fence"),
    "kutya": ("dog", "cat"),
    "nap": ("sun", "moon"),
    "víz": ("water", "wine"),
}


@contextmanager
def example_draft() -> Iterator[Draft]:
    """Make the draft afresh, and remove it after use."""
    articles = [
        Entry("ház", (Candidate("house", 0.9), Candidate("building", 0.4)), forms=("ház", "házat")),
        Entry(
            "vár", (Candidate("wait", 0.8), Candidate("castle", 0.6, sense=2)), forms=("várban",)
        ),
        Entry("házak", (Candidate("house", 0.6),), forms=("házak", "házakat")),
        *(Entry(w, tuple(map(Candidate, two, (0.6, 0.5)))) for w, two in _RIGHT_AND_WRONG.items()),
    ]
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{NAME}.draft")
        write_draft(path, articles, languages=("hu", "en"), concordances={LINE.form: [LINE]})
        draft = Draft(path)
        draft.import_decisions(
            {(word, t): t == two[0] for word, two in _RIGHT_AND_WRONG.items() for t in two}
        )
        yield draft
