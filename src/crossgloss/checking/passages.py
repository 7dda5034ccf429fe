"""The sentences of the evidence, indexed by their words and by their meaning."""

import logging
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, pairwise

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
from crossgloss.readers.documents.structure import Fields, Unread
from crossgloss.text.language_id import Identification
from crossgloss.text.words import tokenize

logger = logging.getLogger(__name__)

_PREMISE_SUBWORDS, _SENTENCE_SUBWORDS = 300, 120
_PREMISE_TOKENS = 200
# Less evidence is encoded in a moment, and only if a claim needs it.
_SENTENCES_ENCODED_AHEAD = 300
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

    Attributes:
        documents: The evidence.
        languages: The language of each document.
        cache: Whether what is computed from it may be kept on disk.
    """

    def __init__(self, documents: Sequence[Document], language: str, *, cache: bool) -> None:
        self.documents, self.cache = documents, cache
        lines = [document.text.splitlines() for document in documents]
        # A short document is taken to be in the language of the others.
        usual = Identification(list(chain(*lines))).choose(language)
        self.languages = [Identification(own).choose(usual) for own in lines]
        self.terms = Terms(usual)
        self._cut: dict[tuple[TokenBudget, Encoder | None], Passages] = {}

    def passages(
        self, budget: TokenBudget, encoder: Encoder | None, progress: Progress = no_progress
    ) -> "Passages":
        """Cut and index the documents for one model and its encoder, once."""
        if (budget, encoder) not in self._cut:
            self._cut[budget, encoder] = Passages(self, budget, encoder, progress)
        return self._cut[budget, encoder]


class Passages:
    """The rows of the evidence. Each is a sentence, or a part of one that is too long."""

    def __init__(
        self, index: PassageIndex, budget: TokenBudget, encoder: Encoder | None, progress: Progress
    ) -> None:
        self.index, self.terms, self.budget = index, index.terms, budget
        self.sentences: list[Segment] = []
        self.unread: list[Unread] = []
        document_ids, size = [], min(_SENTENCE_SUBWORDS, budget.premise * 3 // 7)
        for number, document in enumerate(index.documents):
            progress(Step("Indexing", number, len(index.documents), "documents"))
            cut = list(_parts(document, index.languages[number], budget.count, size))
            parts = [part for part in cut if isinstance(part, Segment)]
            self.unread += [part for part in cut if isinstance(part, Unread)]
            if not cut and not document.unread and len(index.documents) > 1:
                logger.warning("%s holds no sentences.", document.source)
            self.sentences += parts
            document_ids += [number] * len(parts)
        # A retriever may find nothing, but files without a sentence were not what the user meant.
        if not self.sentences and any(each.blocks is not None for each in index.documents):
            lacking = chain(self.unread, *(each.unread for each in index.documents))
            unread = (f" Not read: {part}." for part in lacking)
            raise InputError(f"the evidence holds no sentences; give some text.{next(unread, '')}")
        self.document_ids: Longs = np.array(document_ids, np.int64)
        self._worded = [f"{heading_of(s)} {s.wording}".strip() for s in self.sentences]
        self.term_lists = [self.terms(w, self.language(row)) for row, w in enumerate(self._worded)]
        postings = defaultdict(list)
        for row, found in enumerate(self.term_lists):
            for term in set(found):
                postings[term].append(row)
        self._postings = {term: np.array(rows) for term, rows in postings.items()}
        self.lengths = np.array([len(found) for found in self.term_lists])
        self.encoder = encoder
        self._vectors: Floats | None = None
        if encoder and len(self) >= _SENTENCES_ENCODED_AHEAD:
            self._encode(encoder, progress)

    def document(self, row: int) -> Document:
        """Find the document that a row is from."""
        return self.index.documents[int(self.document_ids[row])]

    def language(self, row: int) -> str:
        """Name the language of a row's document."""
        return self.index.languages[int(self.document_ids[row])]

    def rows_with(self, term: str) -> Longs:
        """Find the sentences that hold a term, themselves or in their headings."""
        return self._postings.get(term, _NO_ROWS)

    def weight(self, term: str) -> float:
        """Return BM25's inverse frequency of a term. One that is missing counts as the rarest."""
        holders = max(len(self.rows_with(term)), 1)
        return float(np.log((len(self) + 1) / (holders + 0.5)))

    def cosines(self, text: str) -> Floats:
        """Compare every sentence with a text by meaning. Without an encoder all get 0."""
        if self.encoder is None:
            return np.zeros(len(self), np.float32)
        vectors = self._encode(self.encoder, no_progress)
        query = self._encoded(self.encoder, [self.encoder.prompts[0] + text], no_progress)[0]
        return np.asarray(vectors @ query)

    def _encode(self, encoder: Encoder, progress: Progress) -> Floats:
        if self._vectors is None:
            texts = [encoder.prompts[1] + text for text in self._worded]
            self._vectors = self._encoded(encoder, texts, progress)
        return self._vectors

    def _encoded(self, encoder: Encoder, texts: Sequence[str], progress: Progress) -> Floats:
        """Go through the cache, so that a rerun is quick. A cache that fails only costs time."""
        if self.index.cache:
            with suppress(InputError):
                return encoder(texts, progress)
        return encoder(texts, progress, keep=False)

    def __len__(self) -> int:
        return len(self.sentences)


def heading_of(sentence: Segment) -> str:
    """Word the innermost headings, as they are put before the sentence for the model."""
    return ", ".join(heading[:_LONGEST_HEADING] for heading in sentence.headings[-_HEADINGS_READ:])


def _parts(
    document: Document, language: str, count_subwords: Callable[[str], int], size: int
) -> Iterator[Segment | Unread]:
    def fits(wording: str) -> bool:
        # Few subword tokens are shorter than two bytes, which spares counting most sentences.
        return len(wording.encode()) <= 2 * size or count_subwords(wording) <= size

    for (block, sentences), (following, _) in pairwise([*document.by_block(language), (None, [])]):
        if block is None or (block.kind == "header" and following and following.kind == "row"):
            continue  # Each row repeats its headers.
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


def _windows(
    document: Document, sentence: Segment, cutter: WindowCutter
) -> Iterator[Segment | Unread]:
    speaker = f"{sentence.speaker}: " * bool(sentence.speaker)
    shown = withdrawn_blanked(document.text[sentence.start : sentence.end])
    try:
        for part in cutter.parts(Passage(sentence.start, sentence.end)):
            wording = normalised_text(
                shown[part.start - sentence.start : part.end - sentence.start]
            )
            yield replace(sentence, start=part.start, end=part.end, wording=speaker + wording)
    except InputError:
        place = f" on line {sentence.line}" if sentence.line else ""
        reason = f"a sentence{place} holds a word that is too long for the model"
        yield Unread(document.source, reason, sentence.page)


def _count_tokens(text: str) -> int:
    return len(tokenize(text))
