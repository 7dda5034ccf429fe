"""Pass or fail a run, by what was found in its texts."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from crossgloss.checking.baseline import new_findings, pair_texts
from crossgloss.checking.findings import Line, TextFindings, read_findings
from crossgloss.checking.gate_outcome import GatedText, GateOutcome
from crossgloss.checking.junit import write_junit
from crossgloss.checking.options import (
    CONTRADICTED,
    NOT_FOUND,
    SUPPORTED,
    UNJUDGED,
    USUAL_FAILURES,
    GateOptions,
)
from crossgloss.files.opening import FilePath
from crossgloss.files.output import require_output

logger = logging.getLogger(__name__)

_UNSUPPORTED = (CONTRADICTED, NOT_FOUND)


class Gate:
    """Reads the baseline at once, so that a fault in it comes before any long work.

    The JUnit file may replace none of the run's `other_files`.
    """

    def __init__(self, options: GateOptions, other_files: Iterable[FilePath] = ()) -> None:
        if options.junit:
            require_output(options.junit, inputs=[*other_files, *filter(None, [options.baseline])])
        self._options, self._least = options, options.min_supported
        by_default = USUAL_FAILURES if self._least is None else ()
        self._kinds = {*(options.fail_on or by_default), *UNJUDGED}
        self._baseline = read_findings(options.baseline) if options.baseline else []

    def __call__(self, lines: Iterable[Line]) -> GateOutcome | None:
        """Write any report that was asked for, and give the outcome if a gate was."""
        if not self._options.given():
            return None
        outcome = self.judge(lines)
        if self._options.junit:
            write_junit(self._options.junit, outcome)
        return outcome if self._options.can_fail else None

    def judge(self, lines: Iterable[Line]) -> GateOutcome:
        """Judge a run by its results."""
        texts = list(map(TextFindings.of, lines))
        earlier = self._earlier(texts)
        supported = sum(text.count(SUPPORTED) for text in texts)
        claims = supported + sum(
            len(new_findings(*pair, _UNSUPPORTED)) for pair in zip(earlier, texts, strict=True)
        )
        outcome = GateOutcome(True, (), 0, supported / claims if claims else None, self._least, ())
        counted = self._kinds | {*_UNSUPPORTED} if self._least is not None else self._kinds
        failing = counted if outcome.shortfall else self._kinds
        gated = [_gated(*pair, failing, counted) for pair in zip(earlier, texts, strict=True)]
        outcome = replace(
            outcome,
            failing=tuple(each for each in gated if each.failures),
            known=sum(len(each.known) for each in gated),
            texts=tuple(gated),
        )
        return replace(outcome, passed=not (outcome.shortfall or outcome.failing))

    def _earlier(self, texts: Sequence[TextFindings]) -> list[TextFindings | None]:
        pairs, path = pair_texts(self._baseline, texts), self._options.baseline
        models = [{text.model for text in run if text.model} for run in (self._baseline, texts)]
        if self._baseline and not pairs:
            logger.warning("%s has none of these texts, so every failure is new.", path)
        elif lacking := len(self._baseline) - len(pairs):
            logger.warning("This run lacks %d of the texts in %s.", lacking, path)
        if pairs and models[0].isdisjoint(models[1]):
            logger.warning("%s is of another model, whose false alarms are others.", path)
        return [self._baseline[pairs[at]] if at in pairs else None for at in range(len(texts))]


def _gated(
    before: TextFindings | None,
    text: TextFindings,
    failing: Collection[str],
    counted: Collection[str],
) -> GatedText:
    new = new_findings(before, text, counted)
    known = tuple(each for each in text.findings if each.kind in counted and each not in new)
    failures = tuple(new_findings(before, text, failing))
    return GatedText(text.id, text.question, failures, known, text)
