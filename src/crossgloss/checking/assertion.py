"""One assertion for a test suite."""

from collections.abc import Sequence

from crossgloss.checking.checker import Checker
from crossgloss.checking.documents import Evidence, Text
from crossgloss.checking.gate import Gate
from crossgloss.checking.options import GateOptions
from crossgloss.checking.passages import PassageIndex
from crossgloss.checking.verdicts import CheckedText


def assert_supported(
    text: Text,
    evidence: Evidence | PassageIndex,
    *,
    question: str | None = None,
    fail_on: Sequence[str] | None = None,
    min_supported: float | None = None,
    checker: Checker | None = None,
) -> CheckedText:
    """Fail a test unless the evidence backs a text, and show what it does not back.

    Args:
        text: As for `check`.
        evidence: Likewise, or an index.
        question: The question that the text answers.
        fail_on: What fails the test. If neither this nor `min_supported` is given, that is
            contradicted, not_found and miscited.
        min_supported: Fail if a smaller share of the claims is supported.
        checker: One with another model or other options than the default.

    Returns:
        The result, for further assertions.

    Raises:
        AssertionError: With each failing sentence, its unsupported words and its nearest passage.

    Example:
        ```python
        def test_the_bot_keeps_to_its_sources():
            answer, chunks = bot.ask("When does the pool open?")
            crossgloss.assert_supported(answer, chunks)
        ```
    """
    __tracebackhide__ = True
    options = GateOptions(fail_on=fail_on, min_supported=min_supported)
    checker = checker or Checker()
    options.require_possible(checker.labels, checker.threshold)
    checked = checker.check(text, evidence, question=question)
    outcome = Gate(options).judge([checked.to_dict()])
    if not outcome.passed:
        findings = "\n\n".join(map(str, outcome.failing[0].failures))
        raise AssertionError(f"{findings}\n\n{outcome.summary}")
    return checked
