"""One language's texts: their words, how they spell them, and their most quotable sentences."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

import regex

from crossgloss.core.logs import collected_warnings
from crossgloss.core.progress import Progress, Step
from crossgloss.dictionary.sentence_pairs import SentencePair, split_tokens
from crossgloss.dictionary.sentence_store import SentenceStore
from crossgloss.files.opening import FilePath
from crossgloss.readers.corpora.corpus import read_corpus
from crossgloss.text.language_id import STREAM_SAMPLE, Identification
from crossgloss.text.sentences import split_at_plain_ends
from crossgloss.text.token_ids import TokenIdBuilder
from crossgloss.text.words import compose, fold, split_words

_QUOTABLE_WORDS = range(4, 15)
_MOST_QUOTABLE = 1_000_000
# A whole sentence of running text: no figures, brackets, quotations or placeholders.
_PLAIN_SENTENCE = regex.compile(r"\p{L}[\p{L}\p{M} ,，'’-]{6,120}\p{Sentence_Terminal}")


@dataclass
class TextCollector:
    """Takes in sentences as token ids, and keeps them whole too if it has a store of `sentences`.

    `files` has the number of each file's first sentence, and `quotable` the numbers of those that
    may serve as examples.
    """

    sentences: SentenceStore | None
    pretokenized: bool = False
    files: dict[str, int] = field(default_factory=dict)
    quotable: list[int] = field(default_factory=list)
    ids: TokenIdBuilder = field(default_factory=TokenIdBuilder)

    def add(
        self, sentence: str, words: Sequence[str], path: str, translation: str | None = None
    ) -> None:
        """Add one sentence of a file."""
        if path not in self.files:
            self.files[path] = len(self.ids)
        if self.sentences is not None:
            self.sentences.add(bare := sentence.lstrip("–—- "), translation, path)
            has_room = translation is not None or len(self.quotable) < _MOST_QUOTABLE
            fits = has_room and len(words) in _QUOTABLE_WORDS
            if fits and _PLAIN_SENTENCE.fullmatch(bare) and not bare[0].islower():
                self.quotable.append(len(self.ids))
        self.ids.add(words)

    def read(self, paths: Iterable[FilePath], encoding: str | None, progress: Progress) -> None:
        """Add the sentences of corpora in any format."""
        # A text repeats its words, so splitting each once is several times as fast.
        words_of = lru_cache(maxsize=1 << 17)(split_tokens if self.pretokenized else split_words)
        for path in map(str, paths):
            name = source_name(path)
            for number, paragraph in enumerate(read_corpus(path, encoding=encoding)):
                if not number % 1000:
                    progress(Step(f"Reading {name}", number, None, "paragraphs"))
                for sentence in split_at_plain_ends(compose(paragraph)):
                    if words := [word for run in sentence.split() for word in words_of(run)]:
                        self.add(sentence.strip(), words, path)


def collect_parallel(
    pairs: Iterable[SentencePair], source: TextCollector, target: TextCollector
) -> None:
    """Add each distinct pair to both languages' texts, so that their sentences stay aligned."""
    seen = set()
    for path, texts, words in pairs:
        if (key := hash(tuple(fold(" ".join(side)) for side in words))) not in seen:
            seen.add(key)
            source.add(texts[0], words[0], str(path), texts[1])
            target.add(texts[1], words[1], str(path))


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
