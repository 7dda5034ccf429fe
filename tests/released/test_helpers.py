"""Small helpers of the released modules, as 0.2.0 had them."""

from pathlib import Path

import pytest

from crossgloss.checking.documents import Document, as_text
from crossgloss.checking.passages import Lead, PassageIndex
from crossgloss.checking.terms import Terms
from crossgloss.dictionary.building import require_cutoff
from crossgloss.errors import InputError, flag
from crossgloss.explainers.evaluation import require_limit
from crossgloss.explainers.explainer import require_options
from crossgloss.nli.training.journal import Journal
from crossgloss.vectors.analogies import METHODS


def index_of(*texts):
    documents = [Document(f"text {at}", text) for at, text in enumerate(texts)]
    return PassageIndex(documents, Terms("en"), lambda text: len(text.split()), 9)


def test_a_text_is_given_or_read():
    Path("notice.txt").write_bytes("Zárva.\r\n".encode("cp1250"))
    assert as_text("notice.txt") == "notice.txt"
    assert as_text(Path("notice.txt"), "cp1250") == "Zárva.\n"


def test_leads_come_with_their_windows():
    index = index_of("Gulls nest here.", "The ferry is old. It leaves at noon. Tickets are cheap.")
    best, other = index.leads("The ferry leaves at noon.")
    assert isinstance(best, Lead)
    assert (best.sentence.text, other.sentence.text) == ("It leaves at noon.", "The ferry is old.")
    assert best.window.text == "The ferry is old. It leaves at noon."
    assert (best.sentence_share, best.window_share, best.needs_context) == (2 / 3, 1, True)


def test_only_short_evidence_leads_anywhere_without_a_shared_word():
    assert len(index_of("Gulls nest here. Seals rest there.").leads("Tickets are cheap.")) == 2
    assert index_of("Gulls nest here. " * 13).leads("Tickets are cheap.") == []


@pytest.mark.parametrize(
    ("require", "right", "wrong"),
    [
        (require_cutoff, (0.5, None), (0.5, 0.8)),
        (require_cutoff, (None, 1), (None, 1.5)),
        (require_limit, (None,), (0,)),
        (require_options, (["lime", "anchors"], "unknown", 3, 0), (["lime"], "unknown", 3, 0)),
        (require_options, ((), None, None, 0), (["lemon"], None, None, 0)),
        (require_options, ((), None, 3, 0), ((), None, 2, 0)),
    ],
)
def test_options_can_be_checked_early(require, right, wrong):
    require(*right)
    with pytest.raises(InputError):
        require(*wrong)


def test_a_journal_can_be_removed():
    journal = Journal("model", {})
    Path("model.partial").mkdir(exist_ok=True)
    journal.remove()
    assert not Path("model.partial").exists()


def test_names_of_flags_and_methods():
    assert flag("max_words") == "--max-words"
    assert METHODS == ("3cosadd", "3cosmul")
