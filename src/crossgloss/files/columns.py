"""Find a table's columns by what people call them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from crossgloss.core.errors import InputError, require_choice
from crossgloss.files.opening import FilePath
from crossgloss.files.records import Record
from crossgloss.files.tables import column_key

Value = TypeVar("Value")


@dataclass(frozen=True)
class Headings:
    """The `usual` headings of each role, and those that the user `named` in their place."""

    usual: Mapping[str, Sequence[str]]
    named: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for role in self.named:
            require_choice("columns", role, self.usual)

    def of(self, role: str) -> Sequence[str]:
        """List the headings that a role may have, the preferred one first."""
        return tuple(self._keys[role])

    def required(self, *roles: str) -> list[Collection[str]]:
        """List the headings of these roles, and of every role that the user named."""
        return [self.of(role) for role in dict.fromkeys([*roles, *self.named])]

    def pick(self, role: str, fields: Mapping[str, Value]) -> Value | None:
        """Take a role's value from fields that are kept under `column_key`."""
        values = map(fields.get, self._keys[role].values())
        filled = [value for value in values if value is not None]
        return next((value for value in filled if _is_filled(value)), filled[0] if filled else None)

    def require_one_each(self, roles: Iterable[str], record: Record, path: FilePath | None) -> None:
        """Refuse a row that fills two of a role's headings differently, since one would be lost."""
        for role in roles:
            keys = {name: key for name, key in self._keys[role].items() if key not in self._taken}
            values = {name: record.fields.get(key) for name, key in keys.items()}
            filled = [name for name, value in values.items() if _is_filled(value)]
            if repeated := [name for name, key in keys.items() if key in record.repeated]:
                problem = f"two fields are named {repeated[0]}; rename all but the one to be read."
                raise InputError(problem, path, record.line)
            if others := [name for name in filled if values[name] != values[filled[0]]]:
                problem = f"both {filled[0]} and {others[0]} could be the {role}; say which, as in"
                example = f"`columns={{{role!r}: {filled[0]!r}}}`"
                raise InputError(f"{problem} {example}.", path, record.line)

    def others(self, roles: Iterable[str], record: Record) -> dict[str, Any]:
        """Take the fields that these roles do not, under their headings as those were written."""
        read = {key: self.pick(r, record.fields) for r in roles for key in self._keys[r].values()}
        cells, found = zip(record.headings, record.values, strict=False), dict[str, Any]()
        for number, (heading, value) in enumerate(cells, 1):
            key = column_key(heading)
            is_read = key in read and (value is read[key] or value in ("", None, read[key]))
            if not is_read and (heading.strip() or _is_filled(value)):
                is_named = heading.strip() and heading not in found
                found[heading if is_named else f"{heading} (column {number})".lstrip()] = value
        return found

    def indices(self, cells: Iterable[str]) -> dict[str, int]:
        """Find the column of each role that a header row names."""
        keys = {column_key(cell): at for at, cell in reversed(list(enumerate(cells)))}
        return {role: at for role in self.usual if (at := self.pick(role, keys)) is not None}

    def row_id(self, fields: Mapping[str, Any], number: int) -> str:
        """Take a row's id, or else its number."""
        given = self.pick("id", fields)
        return str(number if given in (None, "") else given).strip()

    @cached_property
    def _taken(self) -> set[str]:
        return set(map(column_key, self.named.values()))

    @cached_property
    def _keys(self) -> dict[str, dict[str, str]]:
        """Each role's headings with their keys. One that the user gave to another role is last."""
        headings = {
            role: sorted(usual, key=lambda heading: column_key(heading) in self._taken)
            for role, usual in self.usual.items()
        } | {role: [heading] for role, heading in self.named.items()}
        return {
            role: {each: column_key(each) for each in names} for role, names in headings.items()
        }


def _is_filled(value: object) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value not in (None, [], {})
