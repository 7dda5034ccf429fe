"""The sentences of the evidence, indexed by their words and by their meaning."""

import logging
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crossgloss.checking.terms import Terms
from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.models.encoder import Encoder
from crossgloss.nli.classifier import Classifier, HasLimit
from crossgloss.nli.highlights.explanation import Passage
from crossgloss.nli.windows import WindowCutter
from crossgloss.readers.documents.document import Document, Segment
from crossgloss.readers.documents.normalising import normalised_text, row_as_text, withdrawn_blanked
from crossgloss.readers.documents.structure import Fields
from crossgloss.text.words import tokenize

logger = logging.getLogger(__name__)

_PREMISE_SUBWORDS, _SENTENCE_SUBWORDS = 280, 120
_PREMISE_TOKENS = 200
# Less evidence is encoded in a moment, so its vectors are not cached.
_SENTENCES_WORTH_KEEPING = 300
_HEADINGS_READ = 2
_LONGEST_HEADING = 80
_NO_ROWS = np.zeros(0, np.int64)


@dataclass(frozen=True)
class TokenBudget:
    """How long a `premise` and a `claim` may be, as the model's tokeniser would `count` them."""

    count: Callable[[str], int]
    premise: int
    claim: int

    @classmethod
    def of(cls, model: Classifier) -> "TokenBudget":
        """Share out a model's room. For one that states no limit, words are counted."""
        if not isinstance(model, HasLimit):
            return cls(_count_tokens, _PREMISE_TOKENS, sys.maxsize)
        premise = min(_PREMISE_SUBWORDS, model.good_premise_subwords, model.max_subwords * 3 // 5)
        return cls(model.count_subwords, premise, model.max_subwords - premise // 2)

    def fits_claim(self, hypothesis: str) -> bool:
        """Say whether a hypothesis leaves room for half a premise."""
        return self.count(hypothesis) <= self.claim

    def beside(self, hypothesis: str) -> int:
        """Return the room for the premise of a hypothesis that fits."""
        return min(self.premise, self.premise // 2 + self.claim - self.count(hypothesis))


class PassageIndex:
    """Evidence that is ready to be searched, for any number of texts. `Checker.index` makes one.

    A row is a sentence, or a part of one that would take much of a premise.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        terms: Terms,
        budget: TokenBudget,
        progress: Progress = no_progress,
        encoder: Encoder | None = None,
        *,
        cache: bool = True,
    ) -> None:
        self.documents, self.terms, self.encoder = documents, terms, encoder
        self.budget, size = budget, min(_SENTENCE_SUBWORDS, budget.premise * 3 // 7)
        self.sentences: list[Segment] = []
        document_ids = []
        for number, document in enumerate(documents):
            progress(Step("Indexing", number, len(documents), "documents"))
            parts = list(_parts(document, terms.language, budget.count, size))
            if not parts and not document.unread and len(documents) > 1:
                logger.warning("%s holds no sentences.", document.source)
            self.sentences += parts
            document_ids += [number] * len(parts)
        if not self.sentences:
            unread = next((f" Not read: {each}." for one in documents for each in one.unread), "")
            raise InputError(f"the evidence holds no sentences; give some text.{unread}")
        self.document_ids: Longs = np.array(document_ids)
        worded = [f"{heading_of(s)} {s.wording}".strip() for s in self.sentences]
        self.term_lists = list(map(terms, worded))
        postings = defaultdict(list)
        for row, found in enumerate(self.term_lists):
            for term in set(found):
                postings[term].append(row)
        self._postings = {term: np.array(rows) for term, rows in postings.items()}
        keep = cache and len(worded) >= _SENTENCES_WORTH_KEEPING
        self._vectors = encoder(worded, progress, keep=keep) if encoder else None

    def rows_with(self, term: str) -> Longs:
        """Find the sentences that hold a term, themselves or in their headings."""
        return self._postings.get(term, _NO_ROWS)

    def weight(self, term: str) -> float:
        """Return the inverse frequency of a term. One that is missing counts as the rarest."""
        return float(np.log1p(min(len(self) / max(len(self.rows_with(term)), 1), 100)))

    def cosines(self, text: str) -> Floats:
        """Compare every sentence with a text by meaning. Without an encoder all get 0."""
        if self.encoder is None or self._vectors is None:
            return np.zeros(len(self), np.float32)
        return np.asarray(self._vectors @ self.encoder([text], keep=False)[0])

    def __len__(self) -> int:
        return len(self.sentences)


def heading_of(sentence: Segment) -> str:
    """Word the innermost headings, as they are put before the sentence for the model."""
    return ", ".join(heading[:_LONGEST_HEADING] for heading in sentence.headings[-_HEADINGS_READ:])


def _parts(
    document: Document, language: str, count_subwords: Callable[[str], int], size: int
) -> Iterator[Segment]:
    def fits(wording: str) -> bool:
        # Few subword tokens are shorter than two bytes, which spares counting most sentences.
        return len(wording.encode()) <= 2 * size or count_subwords(wording) <= size

    for block, sentences in document.by_block(language):
        for sentence in sentences:
            if fits(sentence.wording):
                yield from [sentence] if sentence.wording else []
            elif (rows := list(_row_parts(block.fields, fits))) and all(map(fits, rows)):
                yield from (replace(sentence, wording=wording) for wording in rows)
            else:
                yield from _windows(
                    document, sentence, WindowCutter(document.text, count_subwords, size)
                )


def _row_parts(fields: Fields, fits: Callable[[str], bool]) -> Iterator[str]:
    """Word a wide row in parts, in which each value keeps its headers and the row's first cell."""
    part = fields[:1]
    for field in fields[1:]:
        if part[1:] and not fits(row_as_text((*part, field))):
            yield row_as_text(part)
            part = fields[:1]
        part += (field,)
    yield from [row_as_text(part)] if part else []


def _windows(document: Document, sentence: Segment, cutter: WindowCutter) -> Iterator[Segment]:
    speaker = f"{sentence.speaker}: " * bool(sentence.speaker)
    shown = withdrawn_blanked(document.text[sentence.start : sentence.end])
    try:
        for part in cutter.parts(Passage(sentence.start, sentence.end)):
            wording = normalised_text(
                shown[part.start - sentence.start : part.end - sentence.start]
            )
            yield replace(sentence, start=part.start, end=part.end, wording=speaker + wording)
    except InputError as error:
        logger.warning(
            "%s, line %d: left a sentence out: %s", document.source, sentence.line, error
        )


def _count_tokens(text: str) -> int:
    return len(tokenize(text))
