import json

import pytest


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Tuesday hours: 7:00 AM to 3:30 PM.", "supported"),
        ("Friday hours: 12:00 PM to 12:00 AM.", "supported"),
        ("Tuesday hours: 7:00 AM to 4:45 PM.", "not_found"),
    ],
)
def test_a_records_hours_back_a_claim_on_the_other_clock(checker, claim, verdict):
    hours = {"Monday": "7:0-15:30", "Tuesday": "7:0-15:30", "Friday": "12:00-0:00", "Sunday": None}
    assert checker.check(claim, json.dumps({"hours": hours})).claims[0].verdict == verdict


def test_a_figure_is_marked_whole(checker):
    text = "The new roof of the town pool cost £1.7 million."
    (claim,) = checker.check(text, text.replace("1.7", "1.2")).claims
    assert any("£1.7" in text[span.start : span.end] for span in claim.unsupported)
