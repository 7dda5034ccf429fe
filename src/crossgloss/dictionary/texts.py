"""One language's texts: their words, how they spell them, and their most quotable sentences."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

from crossgloss.core.logs import collected_warnings
from crossgloss.core.progress import Progress, Step
from crossgloss.files.opening import FilePath
from crossgloss.readers.corpora.corpus import read_corpus
from crossgloss.text.language_id import STREAM_SAMPLE, Identification
from crossgloss.text.sentences import split_at_plain_ends
from crossgloss.text.token_ids import Numbered, SentenceNumbering
from crossgloss.text.words import compose, split_words

_QUOTABLE_WORDS = range(4, 19)
_MOST_QUOTABLE = 1_000_000
# A whole sentence of running text: no figures, brackets, quotations or placeholders.
_PLAIN_SENTENCE = re.compile(r"[^\W\d_](?:[^\W\d_]|[ ,'’-]){8,160}[.!?]")


# A text repeats its pieces, so splitting each once is several times as fast.
_words_of = lru_cache(maxsize=1 << 17)(split_words)


@dataclass(frozen=True, slots=True)
class Quotable:
    """Sentence number `at`, which may serve as an example."""

    at: int
    text: str
    source: str
    translation: str | None


@dataclass
class TextCollector:
    """Takes in sentences. Only a language whose headwords need examples `keeps_sentences`."""

    keeps_sentences: bool
    quotable: list[Quotable] = field(default_factory=list)
    _numbering: SentenceNumbering = field(default_factory=SentenceNumbering)
    _count: int = 0

    def add(self, sentence: str, source: str, translation: str | None = None) -> None:
        """Add one sentence, from the file named `source`."""
        sentence = compose(sentence).strip()
        if not (words := [word for piece in sentence.split() for word in _words_of(piece)]):
            return
        has_room = translation is not None or len(self.quotable) < _MOST_QUOTABLE
        if self.keeps_sentences and has_room and len(words) in _QUOTABLE_WORDS:
            bare = sentence.lstrip("–—- ")
            if _PLAIN_SENTENCE.fullmatch(bare) and not bare[0].islower():
                self.quotable.append(Quotable(self._count, bare, source, translation))
        self._numbering.add(words)
        self._count += 1

    def read(self, paths: Iterable[FilePath], encoding: str | None, progress: Progress) -> None:
        """Add the sentences of corpora in any format."""
        for path in paths:
            name = source_name(path)
            for number, paragraph in enumerate(read_corpus(path, encoding=encoding)):
                if not number % 1000:
                    progress(Step(f"Reading {name}", number, None, "paragraphs"))
                for sentence in split_at_plain_ends(paragraph):
                    self.add(sentence, name)

    def finish(self) -> Numbered:
        """Hand over the text, with its words as they were typed."""
        _words_of.cache_clear()
        numbering, self._numbering = self._numbering, SentenceNumbering()
        return numbering.finish()


def require_language(paths: Iterable[FilePath], language: str, encoding: str | None) -> None:
    """Refuse a corpus that begins in another language. A pipe, which is read once, passes."""
    for path in (path for path in paths if Path(path).is_file() or Path(path).is_dir()):
        # The whole reading will give the same warnings.
        with collected_warnings():
            head = list(islice(read_corpus(path, encoding=encoding), STREAM_SAMPLE))
        Identification(head).require(language, "this text", path)


def source_name(path: FilePath) -> str:
    """Name a file as a dictionary would cite it: without its folder and its suffixes."""
    name = Path(path).name
    return re.sub(r"(\.\w{1,6}){1,3}\Z", "", name) or name


def paths_of(given: FilePath | Sequence[FilePath]) -> list[FilePath]:
    """Take one path or several."""
    return [given] if isinstance(given, str) or not isinstance(given, Sequence) else list(given)
