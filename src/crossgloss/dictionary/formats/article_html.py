"""An article as HTML, for the printable page and for StarDict, and the way back to its pairs."""

from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

from markupsafe import Markup

from crossgloss.dictionary.entry import Candidate, Entry, PartOfSpeech, Quotation
from crossgloss.dictionary.formats.base import (
    OFFENSIVE,
    Equivalent,
    Languages,
    language_code,
    numbered_senses,
)
from crossgloss.dictionary.formats.glosses import part_of_speech
from crossgloss.dictionary.formats.vetting import is_unreviewed

DOUBTFUL = 0.5
"""A translation that no one vouches for gets a question mark below this confidence."""

_TRANSLATION = Markup('<span class="translation" lang="{}" data-status="{}">{}</span>{}')
_USAGE = Markup('<i class="usage">({})</i>').format(OFFENSIVE)
_EXAMPLE = Markup('<div class="example"><i lang="{}">{}<b>{}</b>{}</i>{} <small>({})</small></div>')


def article_html(article: Entry, languages: tuple[str, str]) -> Markup:
    """Return the senses, examples and note that follow a headword. All text is escaped."""
    senses = list(numbered_senses(article))
    parts = [_USAGE] * article.offensive
    for number, pos, candidates in senses:
        count = Markup("<b>{}.</b> ").format(number) if len(senses) > 1 else ""
        tag = Markup('<i class="pos">{}</i> ').format(pos) if pos else ""
        words = Markup(", ").join(_translation(each, languages[1]) for each in candidates)
        parts.append(Markup('<span class="sense">{}{}{}</span>').format(count, tag, words))
    parts += [_example(example, languages) for example in article.examples]
    if article.note:
        parts.append(Markup('<div class="note">{}</div>').format(article.note))
    return Markup(" ").join(parts)


def _translation(candidate: Candidate, language: str) -> Markup:
    doubtful = not candidate.status and candidate.confidence < DOUBTFUL
    marks = Markup("<sup>?</sup>") * doubtful + (" " + _USAGE) * candidate.offensive
    status = "reviewed" if candidate.status else "not reviewed"
    return _TRANSLATION.format(language, status, candidate.target, marks)


def _example(example: Quotation, languages: tuple[str, str]) -> Markup:
    text, start, end = example.text, example.start, example.end
    meaning = Markup(' <span lang="{}">{}</span>').format(languages[1], example.translation)
    pieces = text[:start], text[start:end], text[end:]
    return _EXAMPLE.format(
        languages[0], *pieces, meaning if example.translation else "", example.source
    )


def equivalents_in(
    blocks: Iterable[str], headword: str = "", language: str | None = None
) -> Iterator[Equivalent]:
    """Read what `article_html` wrote. An element of the class `headword` starts an article."""
    parser = _ArticleParser(headword, language)
    for block in blocks:
        parser.feed(block)
        yield from parser.found
        parser.found.clear()


class _ArticleParser(HTMLParser):
    def __init__(self, headword: str, language: str | None) -> None:
        super().__init__()
        self.found: list[Equivalent] = []
        self._headword = headword
        self._languages: Languages = language, None
        self._pos: PartOfSpeech | None = None
        self._kind: str | None = None
        self._text: list[str] = []
        self._status: str | None = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._kind, self._text = dict(attrs).get("class"), []
        language = language_code(dict(attrs).get("lang"))
        if self._kind == "sense":
            self._pos = None
        elif self._kind == "headword":
            self._languages = language, None
        elif self._kind == "translation":
            self._languages = self._languages[0], language
            # Release 0.3 wrote a language and no status, so any of its words may be a guess.
            self._status = dict(attrs).get("data-status", "not reviewed" if language else "")

    def handle_data(self, data: str) -> None:
        self._text.append(data)

    def handle_endtag(self, tag: str) -> None:
        text = "".join(self._text)
        if self._kind == "headword":
            self._headword = text
        elif self._kind == "pos":
            self._pos = part_of_speech(text)
        elif self._kind == "translation":
            unreviewed = is_unreviewed(self._status)
            self.found.append(
                Equivalent(self._headword, text, self._pos, self._languages, unreviewed)
            )
        self._kind = None

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Take `<![` as a browser does, where some versions of Python fail an assertion."""
        return self.parse_bogus_comment(i)
