"""A toy draft with one accepted pair."""

from crossgloss import Draft
from crossgloss.dictionary.entry import Candidate, Entry
from crossgloss.review.store import write_draft


def prepare(folder):
    castle = Entry("vár", (Candidate("wait", 0.95), Candidate("castle", 0.6, sense=2)))
    write_draft(folder / "hu-en.draft", [castle], languages=("hu", "en"))
    Draft(folder / "hu-en.draft").decide("vár", "castle", "accepted")
