"""Find the few passages that speak to a claim, with BM25 over sentences."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import bm25s
import numpy as np

from crossgloss.arrays import Floats
from crossgloss.checking.claims import Quote
from crossgloss.checking.documents import Document
from crossgloss.checking.terms import Terms
from crossgloss.errors import InputError
from crossgloss.highlights.explanation import Passage
from crossgloss.nli.windows import CONTEXT, WindowCutter
from crossgloss.progress import Progress, Step, no_progress
from crossgloss.text.sentences import split_sentences

logger = logging.getLogger(__name__)

_BEST_IN_CONTEXT = 3
_BEST_ALONE = 2
# Evidence this short is read whole when no word of the claim is in it.
_FEW_SENTENCES = 12
# What a claim's word is worth in a neighbouring sentence, where a pronoun's noun would be.
_NEIGHBOUR_WEIGHT = 0.4
# BM25's b. Sentences differ little in length, and a long one is not a worse witness.
_LENGTH_PENALTY = 0.3


@dataclass(frozen=True)
class Lead:
    """A retrieved sentence and the window around it, with their shares of the claim's terms."""

    sentence: Quote
    window: Quote
    sentence_share: float
    window_share: float
    needs_context: bool


class PassageIndex:
    """The sentences of some documents, with windows of at most `size` pieces around them."""

    def __init__(
        self,
        documents: Sequence[Document],
        terms: Terms,
        count_pieces: Callable[[str], int],
        size: int,
        progress: Progress = no_progress,
    ) -> None:
        self._terms = terms
        self._sentences: list[tuple[Quote, Callable[[], Passage]]] = []
        neighbours = []
        for number, document in enumerate(documents):
            progress(Step("Indexing", number, len(documents), "documents"))
            cutter = WindowCutter(document.text, count_pieces, size)
            parts = _parts(document, cutter, terms.language)
            if not parts and len(documents) > 1:
                logger.warning("%s holds no sentences.", document.source)
            around = np.add.outer(CONTEXT, np.arange(len(parts))).clip(0, len(parts) - 1)
            neighbours.append(len(self._sentences) + around)
            for index, part in enumerate(parts):
                quote = Quote(document, part.start, part.end)
                self._sentences.append((quote, partial(cutter.window, parts, index)))
        if not self._sentences:
            raise InputError("the evidence holds no sentences; give some text.")
        self._neighbours = np.hstack(neighbours)
        self._bm25 = bm25s.BM25(b=_LENGTH_PENALTY)
        # The filler keeps a sentence of stop words from being an empty document.
        corpus = [terms(quote.text) or ["."] for quote, _ in self._sentences]
        self._bm25.index(corpus, show_progress=False)

    def leads(self, claim: str) -> list[Lead]:
        """Give the best few sentences that hold a term of the claim, the best first."""
        wanted = set(self._terms(claim))
        alone, in_context = self._scores(sorted(wanted))
        if not alone.any() and len(alone) <= _FEW_SENTENCES:
            return [self._lead(row, wanted) for row in range(len(alone))]
        # The best sentence lifts its neighbours, which must not crowd out a second witness.
        rows = [*self._best(in_context, _BEST_IN_CONTEXT), *self._best(alone, _BEST_ALONE)]
        return [self._lead(row, wanted) for row in dict.fromkeys(rows)]

    def _best(self, scores: Floats, count: int) -> list[int]:
        """Give the best rows, passing over repeats that mean the same wherever they stand."""
        matching = np.flatnonzero(scores)
        rows: dict[int | str, int] = {}
        for row in matching[np.argsort(-scores[matching], kind="stable")].tolist():
            text = self._sentences[row][0].text
            rows.setdefault(row if self._terms.has_pronoun(text) else text, row)
            if len(rows) == count:
                break
        return list(rows.values())

    def _scores(self, wanted: Sequence[str]) -> tuple[Floats, Floats]:
        """Score each sentence by its own terms, and with those of its neighbours added."""
        alone, in_context = np.zeros((2, len(self._sentences)), np.float32)
        for term in wanted:
            own = self._bm25.get_scores([term])
            alone += own
            in_context += np.maximum(own, _NEIGHBOUR_WEIGHT * own[self._neighbours].max(axis=0))
        return alone, in_context * (alone > 0)

    def _lead(self, row: int, wanted: set[str]) -> Lead:
        sentence, find_window = self._sentences[row]
        span = find_window()
        window = Quote(sentence.document, span.start, span.end)
        own, with_context = (
            len(wanted.intersection(self._terms(quote.text))) / max(len(wanted), 1)
            for quote in (sentence, window)
        )
        needs_context = with_context > own or self._terms.has_pronoun(sentence.text)
        return Lead(sentence, window, own, with_context, needs_context)


def _parts(document: Document, cutter: WindowCutter, language: str) -> list[Passage]:
    parts = []
    for span in split_sentences(document.text, language):
        try:
            parts += cutter.parts(Passage(span.start, span.end))
        except InputError as error:
            line = Quote(document, span.start, span.end).line
            logger.warning("%s, line %d: left a sentence out: %s", document.source, line, error)
    return parts
