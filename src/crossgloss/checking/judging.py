"""Judge a claim by the evidence retrieved for it: its support, verdict and unsupported words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from crossgloss.checking.context import Query
from crossgloss.checking.features import ClaimFeatures, extract_features
from crossgloss.checking.options import CONTRADICTED, NOT_FOUND, SUPPORTED
from crossgloss.checking.passages import PassageIndex
from crossgloss.checking.retrieval import Retrieved, premise_of, runs_of
from crossgloss.checking.scorer import Calibration, Scorer
from crossgloss.checking.verdicts import Claim, Dispute, Quote, Span
from crossgloss.core.arrays import Doubles
from crossgloss.nli.classifier import Classifier, HasStates, ModelOutput, judge_pairs
from crossgloss.nli.highlights.explanation import Explanation, ScoredToken, Sentence
from crossgloss.nli.labels import CONTRADICTION, ENTAILMENT
from crossgloss.nli.pairs import Pair
from crossgloss.text.words import tokenize

# NLI models call most unrelated text a contradiction, so the evidence must be about the claim too.
_CONTRADICTION = 0.7
_ABOUT_BY_WORDS = 0.2
_ABOUT_BY_MEANING = 0.3
# Sentences are read one by one only beside one that nearly states the claim, and must be sure.
_NEARLY_STATED = 0.75
_SURE = 0.9
# The first sentence was chosen by topic and meaning too, so another needs far more of the terms.
_LEAD_OF_THE_FIRST = 1.5
_SHARE_OF_TOP = 0.6
_BRIDGED_TOKENS = 2
# A figure is several tokens, and is marked whole.
_FIGURE = re.compile(r"[$£€¥]?\d+(?:[.,:]\d+)*%?")


@dataclass(frozen=True)
class Prediction:
    """One pass of the model over a claim and some of the evidence."""

    retrieved: Retrieved
    output: ModelOutput
    probabilities: dict[str, float]
    features: ClaimFeatures


def predict(
    classifier: Classifier, index: PassageIndex, query: Query, premises: Sequence[Retrieved]
) -> list[Prediction]:
    """Have the model read a claim against each premise."""
    pairs = [Pair(premise_of(index, each.rows), query.hypothesis) for each in premises]
    if isinstance(classifier, HasStates):
        passes = classifier.inspect(pairs)
    else:
        passes = list(map(ModelOutput, np.log(judge_pairs(classifier, pairs).clip(min=1e-30))))
    predictions = []
    for retrieved, output in zip(premises, passes, strict=True):
        probabilities = dict(
            zip(classifier.labels, np.exp(output.log_probabilities).tolist(), strict=True)
        )
        predictions.append(
            Prediction(
                retrieved,
                output,
                probabilities,
                extract_features(index, query, retrieved, probabilities),
            )
        )
    return predictions


class _Scored(NamedTuple):
    prediction: Prediction
    support: float
    word_scores: Doubles


@dataclass(frozen=True)
class Judge:
    """Judges claims against one index. `explain` is asked only if the user wants a method."""

    classifier: Classifier
    scorer: Scorer
    calibration: Calibration
    threshold: float
    index: PassageIndex
    explain: Callable[[str, str], Explanation] | None

    def __call__(self, query: Query, retrieved: Retrieved) -> Claim:
        """Give one claim its verdict."""
        said = query.statement
        claim = Claim(said.text, said.start, said.end, NOT_FOUND)
        if not retrieved.rows:
            return replace(claim, unsupported=(Span(said.start, said.end, 1.0),))
        (best,) = self._scored(query, [retrieved])
        if retrieved.prose and best.support < self.threshold:
            (again,) = self._scored(query, [replace(retrieved, rows=retrieved.prose)])
            best = max(best, again, key=attrgetter("support"))
        (prediction, support, scores), against = self._by_top_sentences(query, best)
        rows = prediction.retrieved.rows
        passages = tuple(map(self._quote, runs_of(self.index, rows)))
        claim = replace(claim, support=support, passages=passages)
        deciding = self._deciding(query, rows)
        if support >= self.threshold:
            explained = self._explanation(deciding, claim, prediction, SUPPORTED)
            claim = replace(claim, verdict=SUPPORTED, passage=deciding, explanation=explained)
            if against is None:
                return claim
            other = self._deciding(query, against.retrieved.rows)
            dispute = Dispute(other, self._explanation(other, claim, against, CONTRADICTED))
            return replace(claim, dispute=dispute)
        claim = replace(claim, unsupported=tuple(self._spans(query, scores)))
        is_about = retrieved.share >= _ABOUT_BY_WORDS or retrieved.cosine >= _ABOUT_BY_MEANING
        if is_about and prediction.probabilities.get(CONTRADICTION, 0) >= _CONTRADICTION:
            explained = self._explanation(deciding, claim, prediction, CONTRADICTED)
            return replace(claim, verdict=CONTRADICTED, passage=deciding, explanation=explained)
        return replace(claim, closest=deciding if retrieved.share or is_about else None)

    def _scored(self, query: Query, premises: Sequence[Retrieved]) -> Iterator[_Scored]:
        for prediction in predict(self.classifier, self.index, query, premises):
            log_odds, word_scores = self.scorer(prediction.features, prediction.output)
            yield _Scored(prediction, self.calibration(log_odds), word_scores)

    def _by_top_sentences(self, query: Query, scored: _Scored) -> tuple[_Scored, Prediction | None]:
        """Where sources may disagree, find one sentence for the claim and one against it."""
        retrieved, index = scored.prediction.retrieved, self.index
        if len(retrieved.top_sentences) < 2 or retrieved.share < _NEARLY_STATED:
            return scored, None
        is_supported = scored.support >= self.threshold
        rows = retrieved.top_sentences[is_supported:]
        alone = list(self._scored(query, [replace(retrieved, rows=(row,)) for row in rows]))
        if not is_supported:
            sure = (each for each in alone if each.prediction.probabilities[ENTAILMENT] >= _SURE)
            scored = max([scored, *sure], key=attrgetter("support"))
        best = scored.prediction.retrieved.rows[0]

        def disputes(other: Prediction) -> bool:
            row = other.retrieved.rows[0]
            # In one document, another section or row is about another thing.
            is_comparable = index.document_ids[row] != index.document_ids[best] or (
                index.sentences[row].headings == index.sentences[best].headings
                and index.sentences[row].kind == "prose"
                and abs(row - best) > 1
            )
            return bool(is_comparable) and other.probabilities.get(CONTRADICTION, 0) >= _SURE

        return scored, next(filter(disputes, (each.prediction for each in alone)), None)

    def _deciding(self, query: Query, rows: Sequence[int]) -> Quote:
        """Cite the best sentence, with the one before it if it was read for a pronoun's sake."""
        index, terms = self.index, self.index.terms
        held = sum(
            (
                index.weight(term) * np.isin(rows, index.rows_with(term))
                for term in sorted(set(query.terms))
            ),
            np.zeros(len(rows)),
        )
        held[0] *= _LEAD_OF_THE_FIRST
        at = int(held.argmax())
        best = rows[at]
        leans = terms.language == "en" and terms.opens_with_pronoun(index.sentences[best].wording)
        (*_, run) = runs_of(index, [r for r in rows[at : at + 2] if best - leans <= r <= best])
        return self._quote(run)

    def _quote(self, rows: Sequence[int]) -> Quote:
        first, last = self.index.sentences[rows[0]], self.index.sentences[rows[-1]]
        document = self.index.documents[self.index.document_ids[rows[0]]]
        place = first.headings, first.page, first.line, first.speaker
        return Quote(document, first.start, last.end, *place)

    def _spans(self, query: Query, scores: Doubles) -> Iterator[Span]:
        scores = scores * [token.is_word for token in query.tokens]
        top = scores.max()
        marked = np.flatnonzero(
            scores >= np.clip(self.scorer.word_threshold, _SHARE_OF_TOP * top, top)
        )
        for run in np.split(marked, np.flatnonzero(np.diff(marked) > _BRIDGED_TOKENS + 1) + 1):
            start, end = query.tokens[run[0]].start, query.tokens[run[-1]].end
            for figure in _FIGURE.finditer(query.statement.normalised):
                if figure.start() < end and start < figure.end():
                    start, end = min(start, figure.start()), max(end, figure.end())
            yield Span(*query.statement.locate(start, end), float(scores[run].max()))

    def _explanation(
        self, passage: Quote, claim: Claim, prediction: Prediction, verdict: str
    ) -> Explanation:
        """Explain by the method, or else by the terms that the two share or differ in."""
        if self.explain:
            return self.explain(passage.text, claim.text)
        terms = self.index.terms

        def marked(text: str, other: str) -> Sentence:
            held = set(terms(other))
            tokens = []
            for token in tokenize(text):
                own = terms(token.text)
                on = bool(own) and held.issuperset(own) == (verdict == SUPPORTED)
                tokens.append(ScoredToken(token.text, token.start, token.end, float(on), on))
            return Sentence(text, tuple(tokens))

        label = max(prediction.probabilities, key=prediction.probabilities.__getitem__)
        sides = marked(passage.text, claim.text), marked(claim.text, passage.text)
        return Explanation(label, prediction.probabilities, "overlap", 1, *sides)
