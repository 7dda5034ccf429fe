"""TEI, and the like XML of OPUS and XCES, plain or with a `w` element for each word."""

from collections.abc import Iterator, Mapping

from crossgloss.core.errors import InputError
from crossgloss.files.text_file import TextFile
from crossgloss.files.xml import local_name, parse_in_steps
from crossgloss.readers.corpora.base import CorpusFormat, Wanted

_ROOTS = {"tei", "tei.2", "teicorpus", "cesdoc", "document", "text"}
_NOT_TEXT = {"teiHeader", "cesHeader", "meta", "facsimile", "standOff", "fw", "del", "formula"}
_NOT_TEXT |= {"gramGrp", "gram", "pos", "gen", "pron", "usg", "desc", "fs"}
_SET_ASIDE_IN_A_CHOICE = {"sic", "orig", "abbr"}
_BLOCKS = {"p", "s", "ab", "u", "l", "head", "item", "row", "entry", "div", "note", "sp", "text"}
_SPACED = {"w", "pc", "lb", "cell", "orth", "quote", "def", "seg", "speaker", "label"}


class _Paragraphs:
    """Gathers text as the parser meets it, so that no tree is built."""

    def __init__(self, lemmas: bool) -> None:
        self.finished: list[str] = []
        self.count = 0
        self.found_lemma = False
        self._lemmas = lemmas
        self._parts: list[str] = []
        self._open = [("", True)]
        """Each open element's name, and whether its text counts."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name, (parent, counts) = local_name(tag), self._open[-1]
        counts &= not (name in _NOT_TEXT or (parent == "choice" and name in _SET_ASIDE_IN_A_CHOICE))
        if attributes.get("break") == "no":
            self._parts = ["".join(self._parts).rstrip().removesuffix("-")]
        elif counts:
            self._part(name)
        if counts and self._lemmas and (lemma := attributes.get("lemma") or attributes.get("lem")):
            self._parts.append(lemma)
            self.found_lemma, counts = True, False
        self._open.append((name, counts))

    def data(self, text: str) -> None:
        if self._open[-1][1]:
            self._parts.append(text)

    def end(self, tag: str) -> None:
        name, _ = self._open.pop()
        if name != "lb" and self._open[-1][1]:
            self._part(name)

    def close(self) -> None:
        if paragraph := " ".join("".join(self._parts).split()):
            self.finished.append(paragraph)
        self._parts.clear()
        self.count += 1

    def _part(self, name: str) -> None:
        if name in _BLOCKS:
            self.close()
        elif name in _SPACED:
            self._parts.append(" ")


def _read(file: TextFile, wanted: Wanted) -> Iterator[str]:
    paragraphs = _Paragraphs(wanted.lemmas)
    for _ in parse_in_steps(file, lambda: paragraphs.count, target=paragraphs, events=()):
        yield from paragraphs.finished
        paragraphs.finished.clear()
    if wanted.lemmas and not paragraphs.found_lemma:
        raise InputError("no word here has a lemma attribute; leave out `lemmas`.", file.path)


FORMAT = CorpusFormat("TEI", lambda file: file.root in _ROOTS, _read, has_lemmas=True)
