"""Tables of methods and formats by name, each imported only when it is used."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name
from typing import Self, TypeVar

from crossgloss.core.errors import InputError

Entry = TypeVar("Entry")


class Registry(Mapping[str, Entry]):
    """Entries by name. One that is given as `"module:attribute"` is imported on first use.

    Args:
        group: The entry-point group through which installed packages add entries. Unlike
            `register`, that also reaches the command line and the workers of a cluster.
        entries: The built-in entries, in the order in which help lists them.
    """

    def __init__(self, group: str, entries: Mapping[str, Entry | str]) -> None:
        self._group = group
        self._entries = dict(entries)

    def register(self, name: str, entry: Entry | str, *, replace: bool = False) -> None:
        """Add an entry. A name that is taken is refused, unless `replace` is true."""
        if name in self._entries and not replace:
            raise InputError(f"{name!r} is taken; choose another name, or give `replace=True`.")
        self._entries[name] = entry

    def discover(self) -> Self:
        """Add the entries that installed packages declare."""
        from importlib.metadata import entry_points

        for point in entry_points(group=self._group):
            self._entries.setdefault(point.name, point.value)
        return self

    def __contains__(self, name: object) -> bool:
        # Listing the installed packages is slow, so it waits for a name that is not built in.
        return name in self._entries or name in self.discover()._entries

    def __getitem__(self, name: str) -> Entry:
        if name not in self:
            raise KeyError(name)
        entry = self._entries[name]
        return resolve_name(entry) if isinstance(entry, str) else entry

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._entries))

    def __len__(self) -> int:
        return len(self._entries)
