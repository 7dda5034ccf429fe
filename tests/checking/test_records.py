import json

from crossgloss.readers.documents.records import parse

REVIEW = "We went there twice last summer with friends, and the soup was red and very good."


def test_equal_values_are_joined_and_hours_are_spoken():
    hours = {"Monday": "7:0-15:30", "Tuesday": "7:0-15:30", "Friday": "12:00-0:00"}
    (row,) = parse(json.dumps({"hours": hours | {"Sunday": None}})).blocks
    assert row.fields == (
        ("hours Monday, Tuesday", "7:00 AM to 3:30 PM (7:00-15:30)"),
        ("hours Friday", "12:00 PM to 12:00 AM (12:00-0:00)"),
        ("hours Sunday", "unknown"),
    )


def test_a_failing_claim_is_read_again_with_the_records_prose(checker, model):
    record = {"starter": {"broth": "tasty", "kind": "hot"}, "a": [{"b": n} for n in range(20)]}
    checker.check("Tasty hot broth won prizes.", json.dumps(record | {"note": REVIEW}))
    assert [REVIEW in premise for premise in model.premises] == [False, True]


def test_a_figure_is_marked_whole(checker):
    text = "The new roof of the town pool cost £1.7 million."
    (claim,) = checker.check(text, text.replace("1.7", "1.2")).claims
    assert any("£1.7" in text[span.start : span.end] for span in claim.unsupported)
