"""Keep a text from supporting itself: as its own file, as a copy, or through an earlier result."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from crossgloss.core.errors import InputError
from crossgloss.readers.documents.document import Document

logger = logging.getLogger(__name__)

# Sought in the text that is read, so that a result is known under any name, or pasted or printed.
_SIGNATURES = (
    # The pages of `check` and of `explain`.
    r"A model makes mistakes: click a claim",
    r"Nothing was checked, since the text makes no claim",
    r"A deeper colour marks a word with a higher score",
    # What `check` and `explain` print.
    r"contradicted, [\d,]+ not found, in the opinion of",
    r"\n\s\sHypothesis\s\s(?s:.){1,5000}?\n\s\sKey words\s\s",
    # The JSON of `check` and of `explain`.
    r'"counts":\s*\{[^{}]{0,200}"not_found":',
    r'"model_calls":\s*\d',
)
_OWN_RESULT = [re.compile(signature.replace(" ", r"\s+")) for signature in _SIGNATURES]


def is_own_result(text: str) -> bool:
    """Tell the text of something that `check` or `explain` wrote, which repeats the claims."""
    return any(signature.search(text) for signature in _OWN_RESULT)


def independent_of(
    text: Document | None, documents: Sequence[Document], *, is_file: bool = False
) -> list[Document]:
    """Leave out our own results and the files that are the `text`, and say so.

    If the text `is_file`, its `source` is the path.
    """
    words = text.text.split() if text else []
    kept, reasons = [], []
    for document in documents:
        is_copy = document.text.split(maxsplit=len(words)) == words
        if text and is_copy and _is_the_text(document, text, is_file, is_alone=len(documents) == 1):
            reasons.append(f"{document.source} is the text that is checked")
        elif is_own_result(document.text):
            reasons.append(f"{document.source} is a result of crossgloss")
        else:
            kept.append(document)
    if reasons and not kept:
        raise InputError(f"{reasons[0]}, and there is no other evidence; give the text's sources.")
    for reason in reasons:
        logger.warning("%s, so it is not evidence.", reason)
    return kept


def _is_the_text(document: Document, text: Document, is_file: bool, *, is_alone: bool) -> bool:
    """A copy that is a string, or the only source, was chosen on purpose: the text quotes it."""
    was_file = document.blocks is not None
    return (was_file and not is_alone) or (is_file and _are_one_file(document.source, text.source))


def _are_one_file(first: str, second: str) -> bool:
    try:
        return Path(first).samefile(second)
    except (OSError, ValueError):
        return False
