"""Turn text into token ids, in the order in which the words first occur."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count

import numpy as np

from crossgloss.core.arrays import Ints
from crossgloss.core.errors import InputError
from crossgloss.files.opening import BLOCK_BYTES, FilePath
from crossgloss.kernels.pieces import SEPARATORS, PieceTable, expand_pieces, number_pieces
from crossgloss.kernels.sampling import LINE_END
from crossgloss.text.words import Splitting
from crossgloss.vectors.training.ahead import map_ahead

MAX_PIECE_BYTES = 1 << 22

# The table of pieces is only a cache. It starts afresh when full, which bounds its memory.
_MOST_PIECES = 1 << 21
_MOST_SPELLING_BYTES = 1 << 26
_TOKENS_A_BLOCK = 1 << 16


class _Cache:
    """The pieces that are `known`, and the ids of the words of those that are `split`."""

    def __init__(self) -> None:
        self.table = PieceTable(
            slots=np.zeros(2 * _MOST_PIECES, np.int32),
            starts=np.zeros(_MOST_PIECES + 1, np.int64),
            spellings=np.empty(_MOST_SPELLING_BYTES, np.uint8),
        )
        self.known = self.split = 0
        self.word_starts = np.zeros(_MOST_PIECES + 1, np.int64)
        self.words = np.empty(_MOST_SPELLING_BYTES, np.int32)


def _block_size() -> int:
    """Return the most characters at a time: an empty table must have room for all their pieces."""
    return min(BLOCK_BYTES, _MOST_PIECES)


def _between_spaces(blocks: Iterable[str], path: FilePath | None) -> Iterator[bytes]:
    """Return UTF-8 in parts of bounded size that end in white space."""
    unfinished, line, size = b"", 1, _block_size()
    for block in chain(blocks, ["\n"]):
        for start in range(0, len(block), size):
            text = unfinished + block[start : start + size].encode(errors="replace")
            end = text.rfind(b" ") + 1
            end = max(end, *(text.rfind(separator, end) + 1 for separator in SEPARATORS))
            unfinished = text[end:]
            line += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
            if len(unfinished) > MAX_PIECE_BYTES:
                problem = f"over {MAX_PIECE_BYTES:,} bytes with no white space"
                raise InputError(f"{problem}; is this running text?", path, line)
            yield text[:end]


class WordIndexer:
    """Gives an id to each word of any number of files and token lists."""

    def __init__(self, splitting: Splitting, threads: int = 1) -> None:
        self._splitting = splitting
        self._helpers = min(threads - 1, 1)
        self.ids: dict[str, int] = defaultdict(count().__next__)
        self._cache = _Cache()

    def of_text(self, blocks: Iterable[str], path: FilePath | None = None) -> Iterator[Ints]:
        """Return a text's token ids in blocks, with LINE_END after each line.

        A second thread looks up the pieces of a block, while Python splits those of the last.
        """
        texts = _between_spaces(blocks, path)
        for cache, pieces, known in map_ahead(self._look_up, texts, self._helpers):
            self._split_new_pieces(cache, known)
            yield expand_pieces(pieces, cache.word_starts, cache.words)

    def of_sentences(self, sentences: Iterable[Sequence[str]]) -> Iterator[Ints]:
        """Do the same for lists of tokens, which are not split any further."""
        tokens: list[int] = []
        normalize = self._splitting.normalize
        for number, sentence in enumerate(sentences, 1):
            try:
                if isinstance(sentence, str):
                    raise TypeError("a string")
                tokens += [self.ids[normalize(word)] for word in sentence if word != ""]
            except (AttributeError, TypeError) as error:
                problem = f"item {number:,} of the corpus is {sentence!r:.60}"
                raise InputError(
                    f"{problem}; give sentences or lists of tokens, not both."
                ) from error
            tokens.append(LINE_END)
            if len(tokens) >= _TOKENS_A_BLOCK:
                yield np.array(tokens, np.int32)
                tokens.clear()
        yield np.array(tokens, np.int32)

    def _look_up(self, text: bytes) -> tuple[_Cache, Ints, int]:
        cache = self._cache
        room = _MOST_SPELLING_BYTES - cache.table.starts[cache.known]
        if cache.known + min(len(text), _block_size()) // 2 + 2 > _MOST_PIECES or len(text) > room:
            cache = self._cache = _Cache()
        pieces, cache.known = number_pieces(np.frombuffer(text, np.uint8), cache.table, cache.known)
        return cache, pieces, cache.known

    def _split_new_pieces(self, cache: _Cache, known: int) -> None:
        start, stop = cache.table.starts[[cache.split, known]]
        text = self._splitting.normalize(cache.table.spellings[start:stop].tobytes().decode())
        words: list[str] = []
        ends = []
        for piece in text.split("\n")[:-1]:
            if piece.isascii() and piece.isalnum():
                words.append(piece)
            else:
                words += self._splitting.split(piece)
            ends.append(len(words))
        first = cache.word_starts[cache.split]
        cache.word_starts[cache.split + 1 : known + 1] = first + np.array(ends, np.int64)
        cache.words[first : first + len(words)] = list(map(self.ids.__getitem__, words))
        cache.split = known
