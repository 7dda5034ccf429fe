"""One language's texts: their words, how they spell them, and their most quotable sentences."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import compress, groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import regex

from crossgloss.core.arrays import Ints
from crossgloss.core.logs import collected_warnings
from crossgloss.core.progress import Progress, Step
from crossgloss.dictionary.sentence_pairs import SentencePair, split_tokens
from crossgloss.dictionary.sentence_store import SentenceWriter
from crossgloss.dictionary.token_file import Tier, TokenFile
from crossgloss.files.mapped_arrays import ArrayWriter
from crossgloss.files.opening import FilePath
from crossgloss.readers.corpora.corpus import read_corpus
from crossgloss.text.language_id import STREAM_SAMPLE, Identification
from crossgloss.text.sentences import split_at_plain_ends
from crossgloss.text.words import Splitting, compose, fold

if TYPE_CHECKING:
    from crossgloss.vectors.training.corpus.indexing import WordIndexer

logger = logging.getLogger(__name__)

Item = TypeVar("Item")

FORGOTTEN = "\ufffd"

_AT_ONCE = 5000
# Each distinct word takes half a kilobyte of memory, and most occur once.
_MOST_WORDS = 2_000_000
_FEWEST_QUOTABLE_WORDS, _MOST_QUOTABLE_WORDS = 4, 14
_MOST_QUOTABLE = 1_000_000
# A whole sentence of running text: no figures, brackets, quotations or placeholders.
_PLAIN_SENTENCE = regex.compile(r"\p{L}[\p{L}\p{M} ,，'’-]{6,120}\p{Sentence_Terminal}")


class TextCollector:
    """Writes sentences to disk as token ids, and whole too if it is given `sentences` to write to.

    `files` has the number of each file's first sentence, and `quotable` the numbers of those that
    may serve as examples.
    """

    def __init__(self, sentences: SentenceWriter | None, pretokenized: bool = False) -> None:
        self._sentences, self._pretokenized = sentences, pretokenized
        self.files: dict[str, int] = {}
        self.quotable: list[int] = []
        self._ids, self._ends = ArrayWriter(np.int32), ArrayWriter(np.int64)
        self._ends.append(np.zeros(1))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def add(
        self,
        path: str,
        texts: Sequence[str],
        words: Iterable[Sequence[str]],
        translations: Sequence[str] = (),
    ) -> None:
        """Add sentences of a file that are split into `words` already."""
        tokens = np.concatenate(list(self._indexer.of_sentences(words)))
        self._add(path, texts, tokens, translations)

    def read(self, paths: Iterable[FilePath], encoding: str | None, progress: Progress) -> None:
        """Add the sentences of corpora in any format."""
        for path in map(str, paths):
            for number, paragraphs in enumerate(_in_parts(read_corpus(path, encoding=encoding))):
                progress(
                    Step(f"Reading {source_name(path)}", number * _AT_ONCE, None, "paragraphs")
                )
                texts = [
                    s.strip() for each in paragraphs for s in split_at_plain_ends(compose(each))
                ]
                if self._pretokenized:
                    self.add(path, texts, map(split_tokens, texts))
                else:
                    self._add(path, texts, self._indexer.of_lines(texts))

    def finish(self, translated: int) -> Tier:
        """Hand over the text as it is typed. The rarest words of a vast one become `FORGOTTEN`."""
        ids, ends = self._ids.finish(), self._ends.finish()
        if not len(ids):
            return Tier.spelling(TokenFile(ids, ends, np.zeros(0, np.int64)), ())
        numbering = vars(self).pop("_indexer").ids
        tokens = TokenFile(ids, ends, np.zeros(len(numbering), np.int64))
        tokens.counts[:] = tokens.counts_between(0, len(ids))
        too_rare = np.sort(tokens.counts)[:-_MOST_WORDS].max(initial=0)
        is_kept = tokens.counts > too_rare
        is_kept[ids[: ends[translated]]] = True
        words = numbering.words(np.flatnonzero(is_kept))
        of = np.where(is_kept, is_kept.cumsum() - 1, len(words)).astype(np.int32)
        if forgotten := len(is_kept) - len(words):
            logger.info(
                f"Left out {forgotten:,} rare words, each with a count of {too_rare} or less."
            )
            words.append(FORGOTTEN)
        return Tier(tokens, words, of)

    @cached_property
    def _indexer(self) -> "WordIndexer":
        from crossgloss.vectors.training.corpus.indexing import WordIndexer

        return WordIndexer(Splitting(keep_case=True))

    def _add(
        self, path: str, texts: Sequence[str], tokens: Ints, translations: Sequence[str] = ()
    ) -> None:
        """Add the sentences that have words. A negative token ends each."""
        lengths = np.diff(np.flatnonzero(tokens < 0), prepend=-1) - 1
        texts = [text.lstrip("–—- ") for text in compress(texts, lengths.tolist())]
        if not (lengths := lengths[lengths > 0]).size:
            return
        self.files.setdefault(path, first := len(self))
        if self._sentences is not None:
            self._sentences.add(texts, translations, path)
        if self._sentences is not None and (translations or len(self.quotable) < _MOST_QUOTABLE):
            fits = (lengths >= _FEWEST_QUOTABLE_WORDS) & (lengths <= _MOST_QUOTABLE_WORDS)
            self.quotable += (
                first + at
                for at in np.flatnonzero(fits).tolist()
                if _PLAIN_SENTENCE.fullmatch(texts[at]) and not texts[at][0].islower()
            )
        self._ends.append(lengths.cumsum() + len(self._ids))
        self._ids.append(tokens[tokens >= 0])


def collect_parallel(
    pairs: Iterable[SentencePair], source: TextCollector, target: TextCollector
) -> None:
    """Add each distinct pair to both languages' texts, so that their sentences stay aligned."""
    for path, own in groupby(_distinct(pairs), lambda pair: str(pair.path)):
        for part in _in_parts(own):
            texts = [[pair.texts[side] for pair in part] for side in (0, 1)]
            source.add(path, texts[0], (pair.words[0] for pair in part), texts[1])
            target.add(path, texts[1], (pair.words[1] for pair in part))


def _distinct(pairs: Iterable[SentencePair]) -> Iterator[SentencePair]:
    seen = set()
    for pair in pairs:
        if (key := hash(fold("\n".join(map(" ".join, pair.words))))) not in seen:
            seen.add(key)
            yield pair


def _in_parts(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, _AT_ONCE)), [])


def require_language(paths: Iterable[FilePath], language: str, encoding: str | None) -> None:
    """Refuse a corpus that begins in another language. A pipe, which is read once, passes."""
    for path in (path for path in paths if Path(path).is_file() or Path(path).is_dir()):
        # The whole reading will give the same warnings.
        with collected_warnings():
            head = list(islice(read_corpus(path, encoding=encoding), STREAM_SAMPLE))
        Identification(head).require(language, "this text", path)


@cache
def source_name(path: str) -> str:
    """Name a file as a dictionary would cite it: without its folder and its suffixes."""
    name = Path(path).name
    return re.sub(r"(\.\w{1,6}){1,3}\Z", "", name) or name


def paths_of(given: FilePath | Sequence[FilePath]) -> list[FilePath]:
    """Take one path or several."""
    return [given] if isinstance(given, str) or not isinstance(given, Sequence) else list(given)
