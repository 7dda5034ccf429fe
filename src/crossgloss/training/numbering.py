"""Turn text into word numbers, in the order in which the words first occur."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count

import numpy as np

from crossgloss.arrays import Ints
from crossgloss.errors import InputError
from crossgloss.kernels.pieces import SEPARATORS, PieceTable, expand_pieces, number_pieces
from crossgloss.kernels.sampling import LINE_END
from crossgloss.text.files import FilePath, read_blocks
from crossgloss.text.splitting import Splitting

MAX_PIECE_BYTES = 1 << 22

# The table of pieces is only a cache. It starts afresh when full, which bounds its memory.
_MOST_PIECES = 1 << 21
_MOST_SPELLING_BYTES = 1 << 26
_TOKENS_A_BLOCK = 1 << 16


class Numbering:
    """Numbers the words of any number of files and token lists."""

    def __init__(self, splitting: Splitting) -> None:
        self._splitting = splitting
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self._forget_pieces()

    def of_file(self, path: FilePath, encoding: str | None) -> Iterator[Ints]:
        """Give a file's word numbers in blocks, with LINE_END after each line."""
        unfinished = b""
        line = 1
        for block in chain(read_blocks(path, encoding), ["\n"]):
            text = unfinished + block.encode()
            end = max(map(text.rfind, SEPARATORS)) + 1
            unfinished = text[end:]
            tokens = self._of_text(text[:end], most_pieces=len(block) // 2 + 1)
            line += int(np.count_nonzero(tokens == LINE_END))
            if len(unfinished) > MAX_PIECE_BYTES:
                problem = f"over {MAX_PIECE_BYTES:,} bytes with no white space"
                raise InputError(f"{problem}; is this running text?", path, line)
            yield tokens

    def of_sentences(self, sentences: Iterable[Sequence[str]]) -> Iterator[Ints]:
        """Do the same for lists of tokens, which are not split any further."""
        tokens: list[int] = []
        normalize = self._splitting.normalize
        for number, sentence in enumerate(sentences, 1):
            try:
                if isinstance(sentence, str):
                    raise TypeError("a string")
                tokens += [self.numbers[normalize(word)] for word in sentence if word != ""]
            except (AttributeError, TypeError) as error:
                problem = f"item {number:,} of the corpus is {sentence!r:.60}"
                raise InputError(f"{problem}; give lists of strings, or paths.") from error
            tokens.append(LINE_END)
            if len(tokens) >= _TOKENS_A_BLOCK:
                yield np.array(tokens, np.int32)
                tokens.clear()
        yield np.array(tokens, np.int32)

    def _forget_pieces(self) -> None:
        self._table = PieceTable(
            slots=np.zeros(2 * _MOST_PIECES, np.int32),
            starts=np.zeros(_MOST_PIECES + 1, np.int64),
            spellings=np.empty(_MOST_SPELLING_BYTES, np.uint8),
        )
        self._known = 0
        self._word_starts = np.zeros(_MOST_PIECES + 1, np.int64)
        self._words = np.empty(_MOST_SPELLING_BYTES, np.int32)

    def _of_text(self, text: bytes, most_pieces: int) -> Ints:
        room = _MOST_SPELLING_BYTES - self._table.starts[self._known]
        if self._known + most_pieces > _MOST_PIECES or len(text) > room:
            self._forget_pieces()
        pieces, known = number_pieces(np.frombuffer(text, np.uint8), self._table, self._known)
        self._split_new_pieces(known)
        return expand_pieces(pieces, self._word_starts, self._words)

    def _split_new_pieces(self, known: int) -> None:
        start, stop = self._table.starts[[self._known, known]]
        text = self._splitting.normalize(self._table.spellings[start:stop].tobytes().decode())
        split = list(map(self._splitting.split, text.split("\n")[:-1]))
        first = self._word_starts[self._known]
        self._word_starts[self._known + 1 : known + 1] = first + np.cumsum(list(map(len, split)))
        words = list(map(self.numbers.__getitem__, chain.from_iterable(split)))
        self._words[first : first + len(words)] = words
        self._known = known
