"""What every result can do: turn into JSON values, and draw itself in a notebook."""

from typing import Any

from pydantic import ConfigDict, Field, TypeAdapter

OMIT: Any = Field(exclude=True)
"""Marks a field, inside `Annotated`, that is no part of the JSON."""
OMIT_EMPTY: Any = Field(exclude_if=lambda value: value is None or value == ())
"""Marks a field, inside `Annotated`, whose key is left out when it is None or has no items."""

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
        from crossgloss.report.notebook import draw

        return draw(self)


def adapter(kind: type) -> TypeAdapter[Any]:
    """Build, once, what converts a dataclass to JSON values and back."""
    if kind not in _ADAPTERS:
        _ADAPTERS[kind] = TypeAdapter(kind)
    return _ADAPTERS[kind]
