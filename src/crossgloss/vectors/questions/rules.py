"""The relations that morphological questions ask about, as a linguist writes them in TOML."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import regex

from crossgloss.errors import InputError
from crossgloss.text.files import FilePath
from crossgloss.text.toml import read_toml
from crossgloss.text.words import compose, fold
from crossgloss.vectors.questions.sources import Analysis, Pair, split_tags

SHIPPED = Path(__file__).with_name("relations")
FORMAT = 1

_MARKED_LETTER = regex.compile(r"(\P{M})(\p{M}+)")


@dataclass(frozen=True)
class Rule:
    """One way to find pairs for a section. `relations/general.toml` explains the fields."""

    section: str
    both: frozenset[str] = frozenset()
    form: frozenset[str] = frozenset()
    base: frozenset[str] = frozenset()
    without: frozenset[str] = frozenset()
    prefixes: Sequence[Pair] = ()
    suffixes: Sequence[Pair] = ()
    pairs: Sequence[Pair] = ()

    def matches(self, analyses: Collection[Analysis]) -> Iterator[tuple[Analysis, Analysis]]:
        """Give each form that the rule describes, with each base that it could have."""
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


@dataclass(frozen=True)
class Relations:
    """A language's rules, and the marked `letters` of its ordinary spelling if it names them."""

    rules: Sequence[Rule]
    letters: str | None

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
    document = read_toml(path, FORMAT)
    letters, tables = document.pop("letters", None), document.pop("rule", None)
    if document or not isinstance(tables, list) or not isinstance(letters, str | None):
        raise InputError("expected only format, letters (a string) and [[rule]] tables.", path)
    rules = []
    for number, table in enumerate(tables, 1):
        try:
            rules.append(_parse_rule(table))
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(f"rule {number}: {error}.", path) from error
    return Relations(rules, letters and fold(letters))


def _parse_rule(table: dict[str, Any]) -> Rule:
    known = [field.name for field in fields(Rule)]
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in known:
            raise ValueError(f"unknown key {key!r}; use {', '.join(known)}")
        if key in ("prefixes", "suffixes", "pairs"):
            if not all(isinstance(pair, list) and len(pair) == 2 for pair in value):
                raise ValueError(f'write {key} as [["a", "b"], ["c", "d"]]')
            values[key] = [(compose(first), compose(second)) for first, second in value]
        elif isinstance(value, str):
            values[key] = value if key == "section" else split_tags(value)
        else:
            raise TypeError(f"write {key} as a string")
    if "section" not in values or not {"form", "prefixes", "suffixes", "pairs"} & set(values):
        raise ValueError("give a section, and one of form, prefixes, suffixes and pairs")
    return Rule(**values)
