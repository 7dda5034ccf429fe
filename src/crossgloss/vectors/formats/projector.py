"""The two files of TensorFlow's Embedding Projector: `NAME.tsv` and `NAME.metadata.tsv`."""

import logging
import re
from pathlib import Path

from crossgloss.files.opening import FilePath
from crossgloss.files.output import replacing_file
from crossgloss.vectors.formats import word_rows
from crossgloss.vectors.formats.base import VectorArrays, VectorFormat
from crossgloss.vectors.formats.word2vec_text import encode_rows

logger = logging.getLogger(__name__)

_ROWS_A_BATCH = 1024


def _write(arrays: VectorArrays, path: FilePath) -> None:
    labels = Path(path).with_name(
        re.sub(r"(?i)(\.tsv.*)?$", ".metadata.tsv", Path(path).name, count=1)
    )
    # The Projector takes a header if and only if there are several columns.
    lines = ["word\trank", *(f"{word}\t{rank}" for rank, word in enumerate(arrays.words, 1))]
    with replacing_file(path) as temporary, word_rows.open_packed(temporary) as file:
        for start in range(0, len(arrays.matrix), _ROWS_A_BATCH):
            numbers = encode_rows(arrays.matrix[start : start + _ROWS_A_BATCH])
            file.write(b"".join(row[1:] for row in numbers).replace(b" ", b"\t"))
        with replacing_file(labels) as labels_temporary:
            labels_temporary.write_bytes("\n".join([*lines, ""]).encode())
    logger.info("The words are in %s; load both files into the Embedding Projector.", labels)


FORMAT = VectorFormat(
    write=_write, suffixes=(".tsv",), unfit_word=re.compile("^$|[\t\r\n\ud800-\udfff]")
)
