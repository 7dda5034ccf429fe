"""Judge a claim by the evidence retrieved for it: its verdict, its passage and its citations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from crossgloss.checking.calibration import Calibration
from crossgloss.checking.citing import Cited
from crossgloss.checking.context import Query
from crossgloss.checking.disputes import rivals
from crossgloss.checking.features import deciding_row, extract_features
from crossgloss.checking.marking import overlap_explanation, unsupported_spans
from crossgloss.checking.options import CONTRADICTED, NOT_FOUND, SUPPORTED
from crossgloss.checking.passages import Passages
from crossgloss.checking.premises import Premise, runs_of, write_premise
from crossgloss.checking.retrieval import OPENING_PRONOUN, retrieve, with_its_context
from crossgloss.checking.routing import LoadedModel
from crossgloss.checking.scorer import Scores
from crossgloss.checking.verdicts import Citation, Claim, Dispute, Quote, Span
from crossgloss.nli.highlights.explanation import Explanation
from crossgloss.nli.labels import CONTRADICTION

# A sentence that is read alone lacks its context, so it disputes a claim only if the model is sure.
_SURE = 0.9


@dataclass(frozen=True)
class _Finding:
    """What one pass says of a claim. `row` is the sentence that decided."""

    premise: Premise
    row: int
    verdict: str
    support: float
    probabilities: dict[str, float]
    scores: Scores


class Judge:
    """Judges the claims of one text against its evidence."""

    def __init__(
        self, model: LoadedModel, passages: Passages, calibration: Calibration, threshold: float
    ) -> None:
        self._model, self._passages = model, passages
        self._calibration, self._threshold = calibration, threshold
        self._findings: dict[tuple[str, str, Premise], _Finding] = {}
        self._decided = lru_cache(maxsize=2)(self._decide)

    def __call__(self, query: Query, cited: Iterable[Cited]) -> Claim:
        """Give one claim its verdict, and check what it has `cited`."""
        said, citations = query.statement, tuple(map(self._citation, cited))
        place = said.text, said.start, said.end
        claim = Claim(*place, NOT_FOUND, citations=citations, hypothesis=query.hypothesis)
        if not len(self._passages):
            return replace(claim, unsupported=(Span(said.start, said.end, 1.0),))
        found, against = self._decided(query)
        claim = replace(
            claim,
            verdict=found.verdict,
            support=found.support,
            probabilities=found.probabilities,
            passages=tuple(map(self._quote, runs_of(self._passages, found.premise.rows))),
        )
        if found.verdict != SUPPORTED:
            spans = unsupported_spans(said, found.scores, self._model.read.scorer.word_threshold)
            claim = replace(claim, unsupported=tuple(spans))
        if found.verdict == NOT_FOUND:
            return replace(
                claim, closest=self._cite(found) if self._is_near(query, found) else None
            )
        dispute = (
            Dispute(self._cite(against), self._explanation(query, against)) if against else None
        )
        explanation = self._explanation(query, found)
        return replace(claim, passage=self._cite(found), explanation=explanation, dispute=dispute)

    def _decide(self, query: Query) -> tuple[_Finding, _Finding | None]:
        """Read the claim once. Where its sources disagree, find one for it and one against it."""
        found = self._find(query, retrieve(self._passages, query))
        if CONTRADICTION not in found.probabilities or not (close := rivals(self._passages, query)):
            return found, None
        backing = found if found.verdict == SUPPORTED else self._alone(query, close[0])
        if backing.verdict == SUPPORTED:
            for other in (self._alone(query, row) for row in close[1] if row != backing.row):
                if other.verdict == CONTRADICTED and other.probabilities[CONTRADICTION] >= _SURE:
                    return backing, other
        return found, None

    def _citation(self, cited: Cited) -> Citation:
        source, passages = None, self._passages
        if cited.document is not None:
            source = passages.index.documents[cited.document].source
            own = retrieve(
                passages, cited.query, np.flatnonzero(passages.document_ids == cited.document)
            )
            if own.rows and self._find(cited.query, own).verdict == SUPPORTED:
                return Citation(cited.marker, source, supported=True)
        found = self._decided(cited.query)[0] if len(passages) else None
        right = found and found.verdict == SUPPORTED and passages.document(found.row).source
        return Citation(cited.marker, source, False, right if right and right != source else None)

    def _alone(self, query: Query, row: int) -> _Finding:
        return self._find(query, write_premise(self._passages, [row], query))

    def _find(self, query: Query, premise: Premise) -> _Finding:
        key = query.prefix, query.statement.normalised, premise
        if key not in self._findings:
            read = self._model.read
            reading = read(premise.text, query, cache=self._passages.index.cache)
            shares = np.exp(reading.log_probabilities).tolist()
            probabilities = dict(zip(read.classifier.labels, shares, strict=True))
            row = deciding_row(self._passages, query, premise, reading.affinity)
            features = extract_features(self._passages, query, premise, row, probabilities)
            scores = read.scorer(features, reading)
            support = self._calibration(scores.support)
            is_denied = CONTRADICTION in probabilities and scores.contradiction > 0
            failure = CONTRADICTED if is_denied else NOT_FOUND
            verdict = SUPPORTED if support >= self._threshold else failure
            self._findings[key] = _Finding(premise, row, verdict, support, probabilities, scores)
        return self._findings[key]

    def _is_near(self, query: Query, found: _Finding) -> bool:
        """Say whether a passage was found by meaning or by a term, and not for want of others."""
        passages = self._passages
        terms = passages.terms(query.hypothesis, query.language)
        return passages.encoder is not None or not set(terms).isdisjoint(
            passages.term_lists[found.row]
        )

    def _cite(self, found: _Finding) -> Quote:
        """Quote the sentence that decided, with its question, its answer or its noun."""
        rows = with_its_context(self._passages, found.row, OPENING_PRONOUN)
        return self._quote([row for row in rows if row in found.premise.rows])

    def _quote(self, rows: Sequence[int]) -> Quote:
        first, last = self._passages.sentences[rows[0]], self._passages.sentences[rows[-1]]
        place = first.headings, first.page, first.line, first.speaker
        wording = " ".join(self._passages.sentences[row].wording for row in rows)
        return Quote(self._passages.document(rows[0]), first.start, last.end, *place, wording)

    def _explanation(self, query: Query, found: _Finding) -> Explanation:
        texts = self._cite(found).text, query.statement.text
        if self._model.explain:
            return self._model.explain(*texts)
        shared = found.verdict == SUPPORTED
        return overlap_explanation(*texts, self._passages.terms, found.probabilities, shared=shared)
