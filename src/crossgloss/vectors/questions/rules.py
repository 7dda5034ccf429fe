"""The relations that morphological questions ask about, as a linguist writes them in TOML."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Self

import regex
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    model_validator,
)

from crossgloss.core.errors import InputError
from crossgloss.files.manifest import read_toml
from crossgloss.files.opening import FilePath
from crossgloss.text.words import compose, fold
from crossgloss.vectors.questions.sources import Analysis, split_tags

SHIPPED = Path(__file__).with_name("relations")
FORMAT = 1

_MARKED_LETTER = regex.compile(r"(\P{M})(\p{M}+)")

_Tags = Annotated[frozenset[str], BeforeValidator(lambda t: split_tags(t) if type(t) is str else t)]
_Word = Annotated[str, AfterValidator(compose)]


class Rule(BaseModel, frozen=True, extra="forbid"):
    """One way to find pairs for a section. `relations/general.toml` explains the fields."""

    section: str
    both: _Tags = frozenset()
    form: _Tags = frozenset()
    base: _Tags = frozenset()
    without: _Tags = frozenset()
    prefixes: Sequence[tuple[_Word, _Word]] = ()
    suffixes: Sequence[tuple[_Word, _Word]] = ()
    pairs: Sequence[tuple[_Word, _Word]] = ()

    @model_validator(mode="after")
    def _finds_something(self) -> Self:
        if not {"form", "prefixes", "suffixes", "pairs"} & self.model_fields_set:
            raise ValueError("give one of form, prefixes, suffixes and pairs")
        return self

    def matches(self, analyses: Collection[Analysis]) -> Iterator[tuple[Analysis, Analysis]]:
        """Yield each form that the rule describes, with each base that it could have."""
        if self.pairs:
            return
        by_spelling = bool(self.prefixes or self.suffixes)
        bases: dict[object, list[Analysis]] = defaultdict(list)
        for base in self._having(self.base, analyses):
            bases[base.form if by_spelling else (base.lemma, base.tags - self.base)].append(base)
        for form in self._having(self.form, analyses):
            keys = (
                self._respell(form.form) if by_spelling else [(form.lemma, form.tags - self.form)]
            )
            yield from ((form, base) for key in keys for base in bases.get(key, ()))

    def _having(self, tags: frozenset[str], analyses: Collection[Analysis]) -> Iterator[Analysis]:
        wanted = self.both | tags
        for analysis in analyses:
            if wanted <= analysis.tags and not any(
                tag in self.without or tag.partition("=")[0] in self.without
                for tag in analysis.tags
            ):
                yield analysis

    def _respell(self, form: str) -> list[str]:
        return [
            *(new + form.removeprefix(old) for old, new in self.prefixes if form.startswith(old)),
            *(form.removesuffix(old) + new for old, new in self.suffixes if form.endswith(old)),
        ]


class Relations(BaseModel, frozen=True, extra="forbid"):
    """A language's rules, and the marked `letters` of its ordinary spelling if it names them."""

    rules: Sequence[Rule] = Field(alias="rule")
    letters: Annotated[str, AfterValidator(fold)] | None = None

    def unstress(self, word: str) -> str:
        """Take off the marks that make no letter of the language."""
        letters = self.letters
        if letters is None or word.isascii():
            return word

        def letter(match: regex.Match[str]) -> str:
            marked = (compose(match[1] + mark) for mark in match[2])
            return next((each for each in marked if each.lower() in letters), match[1])

        return _MARKED_LETTER.sub(letter, unicodedata.normalize("NFD", word))


def read_relations(name: FilePath) -> Relations:
    """Read a file of relations, by its path or by the name of one that we ship."""
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    path = shipped.get(str(name), Path(name))
    if not path.exists():
        raise InputError(f"no such file; give one, or one of {', '.join(shipped)}.", name)
    try:
        return Relations.model_validate(read_toml(path, FORMAT))
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(part + 1 if type(part) is int else part) for part in fault["loc"])
        problem = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"{place}: {problem}. See {SHIPPED / 'general.toml'}.", path) from error
