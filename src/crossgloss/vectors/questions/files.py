"""Analogy questions, and the file format that word2vec gave them."""

import re
from collections.abc import Mapping, Sequence

from crossgloss.errors import InputError
from crossgloss.text.files import FilePath, read_lines
from crossgloss.text.output import replacing_file
from crossgloss.text.tables import warn_of_lines

Question = tuple[str, str, str, str]
"""The first word is to the second as the third is to the fourth, which is asked for."""

Sections = Mapping[str, Sequence[Question]]

_WORDS = re.compile(r"[^ \t]+")


def is_morphological(section: str) -> bool:
    """Tell the two kinds of section apart as the published sets do, by the prefix `gram`."""
    return section.lower().startswith("gram")


def read_questions(path: FilePath, encoding: str | None = None) -> Sections:
    """Read lines of four words, in sections that open with `: name`."""
    sections: dict[str, list[Question]] = {}
    name = "unnamed"
    malformed = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        words = _WORDS.findall(line)
        if line.lstrip().startswith(":"):
            name = line.strip()[1:].strip()
            sections.setdefault(name, [])
        elif len(words) == 4:
            sections.setdefault(name, []).append((words[0], words[1], words[2], words[3]))
        elif words:
            malformed.append(number)
    if not any(sections.values()):
        raise InputError("found no question; write four words a line, between spaces.", path)
    warn_of_lines(path, malformed, "expected four words")
    return sections


def write_questions(sections: Sections, path: FilePath) -> None:
    """Write sections so that `read_questions`, gensim and word2vec read them."""
    with replacing_file(path) as draft, draft.open("w", encoding="utf-8") as file:
        for name, questions in sections.items():
            file.write(f": {name}\n")
            file.writelines(" ".join(question) + "\n" for question in questions)
