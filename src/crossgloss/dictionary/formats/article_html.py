"""An article as HTML, for the printable page and for StarDict, and the way back to its pairs."""

from collections.abc import Iterable, Iterator, Mapping
from html.parser import HTMLParser

from markupsafe import Markup

from crossgloss.dictionary.entry import Candidate, Entry, PartOfSpeech, Quotation, labels_of
from crossgloss.dictionary.formats.base import (
    DOUBTFUL,
    Equivalent,
    Languages,
    general_examples,
    language_code,
    numbered_senses,
)
from crossgloss.dictionary.formats.glosses import part_of_speech
from crossgloss.dictionary.formats.vetting import is_unreviewed

_TRANSLATION = Markup('<span class="translation" lang="{}" data-status="{}">{}</span>{}')
_USAGE = Markup('<i class="usage">({})</i>')
_EXAMPLE = Markup('<span class="example"><i lang="{}">{}<b>{}</b>{}</i>{}{}</span>')
_KEY_FORMS = 2


def article_html(
    article: Entry, languages: tuple[str, str], sources: Mapping[str, int] | None = None
) -> Markup:
    """Return all that follows a headword, escaped.

    In a book, which lists its `sources` by number, a sense has only one example.
    """
    senses, most = numbered_senses(article), None if sources is None else 1
    shared = senses[0].pos if len({sense.pos for sense in senses}) == 1 else None
    parts = [Markup('<i class="word-class">{}</i>').format(shared)] if shared else []
    if forms := ", ".join(_key_forms(article)):
        parts.append(
            Markup('<span class="forms" lang="{}">({})</span>').format(languages[0], forms)
        )
    parts += _usage(article)
    for number, pos, candidates, examples in senses:
        count = Markup("<b>{}.</b> ").format(number) if len(senses) > 1 else ""
        tag = Markup('<i class="pos">{}</i> ').format(pos) if pos and not shared else ""
        words = Markup(", ").join(_translation(each, languages[1]) for each in candidates)
        parts.append(Markup('<span class="sense">{}{}{}</span>').format(count, tag, words))
        parts += [_example(example, languages, sources) for example in examples[:most]]
    parts += [_example(example, languages, sources) for example in general_examples(article)[:most]]
    if article.note:
        parts.append(Markup('<div class="note">{}</div>').format(article.note))
    return Markup(" ").join(parts)


def _key_forms(article: Entry) -> list[str]:
    """Choose among the commonest forms, first those that are hard to trace to the headword."""
    forms = [form for form in article.forms if form != article.source and " " not in form]
    common = forms[: 3 * _KEY_FORMS]
    return sorted(common, key=lambda form: form.startswith(article.source))[:_KEY_FORMS]


def _usage(word: Entry | Candidate) -> list[Markup]:
    return [_USAGE.format(", ".join(labels))] if (labels := labels_of(word)) else []


def _translation(candidate: Candidate, language: str) -> Markup:
    doubtful = not candidate.status and candidate.confidence < DOUBTFUL
    marks = Markup(" ").join([Markup("<sup>?</sup>") * doubtful, *_usage(candidate)])
    status = "reviewed" if candidate.status else "not reviewed"
    return _TRANSLATION.format(language, status, candidate.target, marks)


def _example(
    example: Quotation, languages: tuple[str, str], sources: Mapping[str, int] | None
) -> Markup:
    text, start, end = example.text, example.start, example.end
    meaning = Markup(' <span lang="{}">{}</span>').format(languages[1], example.translation)
    pieces = text[:start], text[start:end], text[end:], meaning if example.translation else ""
    if sources is None:
        cited = Markup(" <small>({})</small>").format(example.source)
        return Markup("<div>{}</div>").format(_EXAMPLE.format(languages[0], *pieces, cited))
    cited = Markup('<sup class="source">{}</sup>').format(sources[example.source])
    return _EXAMPLE.format(languages[0], *pieces, cited)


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
        self._class: PartOfSpeech | None = None
        self._kind: str | None = None
        self._text: list[str] = []
        self._status: str | None = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._kind, self._text = dict(attrs).get("class"), []
        language = language_code(dict(attrs).get("lang"))
        if self._kind == "sense":
            self._pos = self._class
        elif self._kind == "headword":
            self._languages, self._class = (language, None), None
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
        elif self._kind == "word-class":
            self._class = part_of_speech(text)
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
