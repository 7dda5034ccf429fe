"""What every result can do: turn into JSON values, and draw itself in a notebook."""

from pkgutil import resolve_name
from typing import Any

from pydantic import ConfigDict, Field, TypeAdapter

OMIT: Any = Field(exclude=True)
"""Marks a field, inside `Annotated`, that is no part of the JSON."""
OMIT_EMPTY: Any = Field(exclude_if=lambda value: value is None or value == ())
"""Marks a field, inside `Annotated`, whose key is left out when it is None or has no items."""

# Found by name, as registered formats are, since drawing depends on results and not the reverse.
_NOTEBOOK_VIEW = "crossgloss.report.notebook:draw"
_ADAPTERS: dict[type, TypeAdapter[Any]] = {}


class Result:
    """The base of the frozen dataclasses that jobs return."""

    __slots__ = ()
    __pydantic_config__ = ConfigDict(arbitrary_types_allowed=True)

    def to_dict(self) -> dict[str, Any]:
        """Convert to JSON values: what the command prints with `--json`."""
        fields: dict[str, Any] = adapter(type(self)).dump_python(self, mode="json", warnings=False)
        return fields

    def _repr_html_(self) -> str | None:
        page: str | None = resolve_name(_NOTEBOOK_VIEW)(self)
        return page


def adapter(kind: type) -> TypeAdapter[Any]:
    """Build, once, what converts a dataclass to JSON values and back."""
    if kind not in _ADAPTERS:
        _ADAPTERS[kind] = TypeAdapter(kind)
    return _ADAPTERS[kind]
