"""A toy draft to review."""

from crossgloss.dictionary.articles import Article, Translation
from crossgloss.review.store import write_draft


def prepare(folder):
    castle = Article("vár", (Translation("wait", 0.95), Translation("castle", 0.6, sense=2)))
    write_draft(folder / "hu-en.draft", [castle], languages=("hu", "en"))
