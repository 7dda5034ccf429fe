"""From the evidence gathered for a claim to its support, its verdict and its unsupported words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crossgloss.checking.calibration import Calibration
from crossgloss.checking.context import WordedClaim
from crossgloss.checking.features import Signs, find_signs
from crossgloss.checking.passages import PassageIndex
from crossgloss.checking.retrieval import Gathered, premise_of, runs_of
from crossgloss.checking.scorer import Scorer
from crossgloss.checking.verdicts import (
    CONTRADICTED,
    NOT_FOUND,
    SUPPORTED,
    Claim,
    Dispute,
    Quote,
    Span,
)
from crossgloss.core.arrays import Doubles
from crossgloss.nli.classifier import Classifier, HasStates, Inspection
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
class Reading:
    """One pass of the model over a claim and some of the evidence."""

    gathered: Gathered
    seen: Inspection
    chances: dict[str, float]
    signs: Signs


def read(
    classifier: Classifier, index: PassageIndex, query: WordedClaim, premises: Sequence[Gathered]
) -> list[Reading]:
    """Have the model read a claim against each premise."""
    pairs = [Pair(premise_of(index, each.rows), query.hypothesis) for each in premises]
    if isinstance(classifier, HasStates):
        passes = classifier.inspect(pairs)
    else:
        rows = classifier.probabilities([p.premise for p in pairs], [p.hypothesis for p in pairs])
        passes = list(map(Inspection, np.log(rows.clip(min=1e-30))))
    readings = []
    for gathered, seen in zip(premises, passes, strict=True):
        chances = dict(zip(classifier.labels, np.exp(seen.log_probabilities).tolist(), strict=True))
        readings.append(
            Reading(gathered, seen, chances, find_signs(index, query, gathered, chances))
        )
    return readings


@dataclass(frozen=True)
class Judge:
    """Judges claims against one index. `explain` is asked only if the user wants a method."""

    classifier: Classifier
    scorer: Scorer
    calibration: Calibration
    threshold: float
    index: PassageIndex
    explain: Callable[[str, str], Explanation] | None

    def __call__(self, query: WordedClaim, gathered: Gathered) -> Claim:
        """Give one claim its verdict."""
        said = query.statement
        claim = Claim(said.text, said.start, said.end, NOT_FOUND)
        if not gathered.rows:
            return replace(claim, unsupported=(Span(said.start, said.end, 1.0),))
        (reading,) = read(self.classifier, self.index, query, [gathered])
        if gathered.prose and self._support(reading)[0] < self.threshold:
            again = read(
                self.classifier, self.index, query, [replace(gathered, rows=gathered.prose)]
            )
            if self._support(again[0])[0] > self._support(reading)[0]:
                reading = again[0]
        reading, rival = self._hear_witnesses(query, reading)
        support, scores = self._support(reading)
        rows = reading.gathered.rows
        passages = tuple(map(self._quote, runs_of(self.index, rows)))
        claim = replace(claim, support=support, passages=passages)
        deciding = self._deciding(query, rows)
        if support >= self.threshold:
            explained = self._explanation(deciding, claim, reading, SUPPORTED)
            claim = replace(claim, verdict=SUPPORTED, passage=deciding, explanation=explained)
            if rival is None:
                return claim
            other = self._deciding(query, rival.gathered.rows)
            dispute = Dispute(other, self._explanation(other, claim, rival, CONTRADICTED))
            return replace(claim, dispute=dispute)
        claim = replace(claim, unsupported=tuple(self._spans(query, reading.signs, scores)))
        is_about = gathered.share >= _ABOUT_BY_WORDS or gathered.cosine >= _ABOUT_BY_MEANING
        if is_about and reading.chances.get(CONTRADICTION, 0) >= _CONTRADICTION:
            explained = self._explanation(deciding, claim, reading, CONTRADICTED)
            return replace(claim, verdict=CONTRADICTED, passage=deciding, explanation=explained)
        return replace(claim, closest=deciding if gathered.share or is_about else None)

    def _support(self, reading: Reading) -> tuple[float, Doubles]:
        log_odds, words = self.scorer(reading.signs, reading.seen)
        return self.calibration(log_odds), words

    def _hear_witnesses(
        self, query: WordedClaim, reading: Reading
    ) -> tuple[Reading, Reading | None]:
        """Where sources may disagree, find one sentence for the claim and one against it."""
        gathered, index = reading.gathered, self.index
        if len(gathered.witnesses) < 2 or gathered.share < _NEARLY_STATED:
            return reading, None
        is_supported = self._support(reading)[0] >= self.threshold
        alone = [replace(gathered, rows=(row,)) for row in gathered.witnesses[is_supported:]]
        heard = read(self.classifier, index, query, alone)
        if not is_supported:
            sure = (each for each in heard if each.chances[ENTAILMENT] >= _SURE)
            reading = max([reading, *sure], key=lambda each: self._support(each)[0])
        best = reading.gathered.rows[0]

        def is_rival(other: Reading) -> bool:
            row = other.gathered.rows[0]
            # In one document, another section or row is about another thing.
            is_comparable = index.owners[row] != index.owners[best] or (
                index.sentences[row].headings == index.sentences[best].headings
                and index.sentences[row].kind == "prose"
                and abs(row - best) > 1
            )
            return bool(is_comparable) and other.chances.get(CONTRADICTION, 0) >= _SURE

        return reading, next(filter(is_rival, heard), None)

    def _deciding(self, query: WordedClaim, rows: Sequence[int]) -> Quote:
        """Cite the best sentence, with the one before it if it was read for a pronoun's sake."""
        index, terms = self.index, self.index.terms
        held = sum(
            (
                index.weight(term) * np.isin(rows, index.rows_with(term))
                for term in sorted(set(terms(query.hypothesis)))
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
        document = self.index.documents[self.index.owners[rows[0]]]
        return Quote(document, first.start, last.end, first.headings, first.page, first.line)

    def _spans(self, query: WordedClaim, signs: Signs, scores: Doubles) -> Iterator[Span]:
        scores = scores * [token.is_word for token in signs.tokens]
        top = scores.max()
        marked = np.flatnonzero(
            scores >= np.clip(self.scorer.word_threshold, _SHARE_OF_TOP * top, top)
        )
        for run in np.split(marked, np.flatnonzero(np.diff(marked) > _BRIDGED_TOKENS + 1) + 1):
            start, end = signs.tokens[run[0]].start, signs.tokens[run[-1]].end
            for figure in _FIGURE.finditer(query.statement.wording):
                if figure.start() < end and start < figure.end():
                    start, end = min(start, figure.start()), max(end, figure.end())
            yield Span(*query.statement.locate(start, end), float(scores[run].max()))

    def _explanation(
        self, passage: Quote, claim: Claim, reading: Reading, verdict: str
    ) -> Explanation:
        """Without a method, mark the terms that the two share, or under contradiction do not."""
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

        label = max(reading.chances, key=reading.chances.__getitem__)
        sides = marked(passage.text, claim.text), marked(claim.text, passage.text)
        return Explanation(label, reading.chances, "overlap", 1, *sides)
