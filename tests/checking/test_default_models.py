"""The default models and their scorers, on what a release once got wrong."""

from pathlib import Path

import pytest

from crossgloss import Checker

pytestmark = pytest.mark.defaults

SAMPLE = Path(__file__).parents[2] / "examples" / "checking"
LEAVE = "Employees get 25 days of paid leave a year. Requests go to the line manager."


@pytest.fixture(scope="module")
def check():
    def run(text, evidence, **options):
        checker = Checker(**options)
        return checker.check(text, checker.open_index(evidence, cache=False))

    return run


def test_the_true_claims_of_the_sample_pass_and_the_false_words_are_marked(check):
    checked = check(SAMPLE / "summary.txt", SAMPLE / "notice.md")
    verdicts = ["supported", "supported", "contradicted", "supported", "contradicted", "not_found"]
    assert [claim.verdict for claim in checked.claims] == verdicts
    marked = " ".join(checked.text[s.start : s.end] for c in checked.claims for s in c.unsupported)
    assert all(words in marked for words in ("£1.2 million", "shut", "slide"))
    assert all(sum(claim.probabilities.values()) == pytest.approx(1) for claim in checked.claims)


@pytest.mark.parametrize(
    ("claim", "evidence", "is_supported"),
    [
        (
            "It causes stomach bleeding.",
            "The drug may increase the risk of stomach bleeding.",
            False,
        ),
        ("It may raise the risk of bleeding.", "The drug may increase the risk of bleeding.", True),
        (
            "Shipping fees are not refunded.",
            "Shipping fees are not refunded unless the item was defective.",
            False,
        ),
        ("Die Mitarbeiter erhalten jedes Jahr 25 Tage bezahlten Urlaub.", LEAVE, True),
        ("A munkavállalók évente 25 nap fizetett szabadságot kapnak.", LEAVE, True),
        ("Die Mitarbeiter erhalten jedes Jahr 30 Tage bezahlten Urlaub.", LEAVE, False),
        ("The trail is 2.5 km long.", "The trail is 2,500 metres long.", True),
        ("The trail is 25 km long.", "The trail is 2,500 metres long.", False),
        (
            "The parcel weighs 1,250 kg.",
            "Das Paket wiegt genau 1,250 kg und wird morgen geliefert.",
            False,
        ),
        ("The gym is open on Sundays.", "Is the gym open on Sundays?\n\nNo.", False),
        ("The gym is open on Sundays.", "Is the gym open on Sundays?\n\nYes.", True),
        (
            "Kiss won the gold medal (Atlanta, 1996).",
            "Kiss won the gold medal in Sydney in 2000.",
            False,
        ),
    ],
)
def test_a_verdict_is_that_of_a_careful_reader(check, claim, evidence, is_supported):
    assert check(claim, evidence).is_supported == is_supported


def test_the_passage_that_is_cited_is_the_one_that_decided(check):
    evidence = "The museum shop sells maps of the museum. Admission costs nothing. It has a café."
    (claim,) = check("Entry to the museum is free.", evidence).claims
    assert (claim.verdict, claim.passage.text) == ("supported", "Admission costs nothing.")


def test_unrelated_evidence_contradicts_nothing(check):
    assert check("A man is asleep on a sofa.", LEAVE).claims[0].verdict == "not_found"
