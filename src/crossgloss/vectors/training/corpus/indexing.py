"""Turn text into token ids, in the order in which the words first occur."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import chain

import numpy as np
import regex

from crossgloss.core.arrays import Ints
from crossgloss.core.errors import InputError
from crossgloss.files.opening import BLOCK_BYTES, FilePath
from crossgloss.kernels import splitting as kinds
from crossgloss.kernels.pieces import SEPARATORS, expand_pieces
from crossgloss.kernels.sampling import LINE_END
from crossgloss.kernels.splitting import LEFT_WHOLE, Characters, split_text
from crossgloss.text.words import Splitting
from crossgloss.vectors.training.ahead import map_ahead
from crossgloss.vectors.training.corpus.numbering import Numbering, as_piece

MAX_PIECE_BYTES = 1 << 22

_TOKENS_A_BLOCK = 1 << 16
_WHOLE_PIECE = re.compile(b"%c(.*)" % LEFT_WHOLE)
_MARK = regex.compile(r"\p{M}")
# The alphabets from Latin to Arabic, further Latin and Greek letters, and punctuation.
_TABULATED = range(0x800), range(0x1E00, 0x2070)


@cache
def _characters(splitting: Splitting) -> Characters:
    """Ask the tokeniser about each character whose spelling does not depend on its neighbours."""
    size = _TABULATED[-1].stop + 1
    table = Characters(*(np.zeros(shape, np.uint8) for shape in (size, size, (size, 3))))
    for code in chain(*_TABULATED):
        spelt = splitting.normalize(own := chr(code))
        is_fixed = len(spelt) == 1 and splitting.normalize(f"a{own}") == f"a{spelt}"
        if not is_fixed or _MARK.match(own):
            continue
        if spelt.encode() in SEPARATORS or splitting.split(f"a{spelt}a") == ["a", "a"]:
            table.kinds[code] = kinds.GAP
        else:
            table.kinds[code] = kinds.LETTER if splitting.split(spelt) else kinds.JOINER
            table.lengths[code] = length = len(spelt.encode())
            table.spellings[code, :length] = [*spelt.encode()]
    return table


def _between_spaces(blocks: Iterable[str], path: FilePath | None) -> Iterator[bytes]:
    """Return UTF-8 in parts of bounded size that end in white space."""
    unfinished, line, size = b"", 1, BLOCK_BYTES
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
    """Gives one of its `ids` to each word of any number of files and token lists."""

    def __init__(self, splitting: Splitting, threads: int = 1) -> None:
        self._threads = threads
        self._split_whole = lru_cache(maxsize=1 << 17)(partial(_split, splitting))
        self._spelt = lru_cache(maxsize=1 << 17)(lambda w: as_piece(splitting.normalize(w)))
        self._characters, self.ids = _characters(splitting), Numbering()

    def of_text(self, blocks: Iterable[str], path: FilePath | None = None) -> Iterator[Ints]:
        """Return a text's token ids in blocks, with LINE_END after each line.

        Each thread numbers the words of a block by themselves. Only the block's distinct words are
        then looked up in the whole vocabulary, which takes one thread.
        """
        texts = _between_spaces(blocks, path)
        for own in map_ahead(self._numbered, texts, self._threads if self._threads > 1 else 0):
            yield self._looked_up(*own)

    def of_lines(self, lines: Sequence[str]) -> Ints:
        """Do the same for some lines at once."""
        return self._looked_up(*self._numbered("\n".join([*lines, ""]).encode(errors="replace")))

    def of_sentences(self, sentences: Iterable[Sequence[str]]) -> Iterator[Ints]:
        """Do the same for lists of tokens, which are not split any further."""
        lines, words = list[bytes](), 0
        for number, sentence in enumerate(sentences, 1):
            try:
                if isinstance(sentence, str):
                    raise TypeError("a string")
                tokens = list(map(self._spelt, sentence))
            except (AttributeError, TypeError) as error:
                problem = f"item {number:,} of the corpus is {sentence!r:.60}"
                raise InputError(
                    f"{problem}; give sentences or lists of tokens, not both."
                ) from error
            lines.append(b" ".join([*tokens, b"\n"]))
            if (words := words + len(tokens) + 1) >= _TOKENS_A_BLOCK:
                yield self.ids(b"".join(lines))
                lines, words = [], 0
        yield self.ids(b"".join(lines))

    def _numbered(self, text: bytes) -> tuple[Ints, bytes]:
        """Number the pieces of a text, and write the words of each distinct one on a line."""
        own = Numbering()
        numbers = own(split_text(np.frombuffer(text, np.uint8), self._characters))
        return numbers, _WHOLE_PIECE.sub(lambda found: self._split_whole(found[1]), own.lines)

    def _looked_up(self, numbers: Ints, lines: bytes) -> Ints:
        ids = self.ids(lines)
        ends = np.flatnonzero(ids == LINE_END)
        return expand_pieces(
            numbers, np.append(0, ends - np.arange(len(ends))), ids[ids != LINE_END]
        )


def _split(splitting: Splitting, piece: bytes) -> bytes:
    return " ".join(splitting.split(splitting.normalize(piece.decode()))).encode()
