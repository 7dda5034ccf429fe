"""The sentences of the evidence, indexed by their words and by their meaning."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from crossgloss.checking.terms import Terms
from crossgloss.core.arrays import Floats, Longs
from crossgloss.core.errors import InputError
from crossgloss.core.progress import Progress, Step, no_progress
from crossgloss.models.encoder import Encoder
from crossgloss.nli.highlights.explanation import Passage
from crossgloss.nli.windows import WindowCutter
from crossgloss.readers.documents.document import Document, Segment
from crossgloss.readers.documents.wording import plain_wording

logger = logging.getLogger(__name__)

# Less evidence is encoded in a moment, so its vectors are not cached.
_SENTENCES_WORTH_KEEPING = 300
_HEADINGS_READ = 2
_LONGEST_HEADING = 80
_NO_ROWS = np.zeros(0, np.int64)


class PassageIndex:
    """Evidence that is ready to be searched, for any number of texts. `Checker.index` makes one.

    A row is a sentence, or a part of one that is longer than `size` of the model's pieces.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        terms: Terms,
        count_pieces: Callable[[str], int],
        size: int,
        progress: Progress = no_progress,
        encoder: Encoder | None = None,
        *,
        cache: bool = True,
    ) -> None:
        self.documents, self.terms, self.encoder = documents, terms, encoder
        self.count_pieces, self.size = count_pieces, size
        self.sentences: list[Segment] = []
        owners = []
        for number, document in enumerate(documents):
            progress(Step("Indexing", number, len(documents), "documents"))
            parts = list(_parts(document, terms.language, count_pieces, size))
            if not parts and len(documents) > 1:
                logger.warning("%s holds no sentences.", document.source)
            self.sentences += parts
            owners += [number] * len(parts)
        if not self.sentences:
            raise InputError("the evidence holds no sentences; give some text.")
        self.owners: Longs = np.array(owners)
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
        """The inverse frequency of a term. One that is missing counts as the rarest."""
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
    document: Document, language: str, count_pieces: Callable[[str], int], size: int
) -> Iterator[Segment]:
    for sentence in document.sentences(language):
        if not sentence.wording:
            continue
        # Few pieces are shorter than two bytes, which spares counting most sentences.
        if len(sentence.wording.encode()) <= 2 * size or count_pieces(sentence.wording) <= size:
            yield sentence
            continue
        cutter = WindowCutter(document.text, count_pieces, size)
        try:
            for part in cutter.parts(Passage(sentence.start, sentence.end)):
                wording = plain_wording(document.text[part.start : part.end])
                yield replace(sentence, start=part.start, end=part.end, wording=wording)
        except InputError as error:
            place = document.source, sentence.line
            logger.warning("%s, line %d: left a sentence out: %s", *place, error)
