"""The ways to fit a mapping. A new one is a module with a `MappingMethod`, and a line here."""

from typing import TYPE_CHECKING

from crossgloss.core.registry import Registry

if TYPE_CHECKING:
    from crossgloss.dictionary.mapping.method import MappingMethod

MAPPINGS: "Registry[MappingMethod]" = Registry(
    "crossgloss.mappings",
    {
        "least-squares": "crossgloss.dictionary.mapping.closed_forms:LEAST_SQUARES",
        "procrustes": "crossgloss.dictionary.mapping.closed_forms:PROCRUSTES",
        "whitened": "crossgloss.dictionary.mapping.closed_forms:WHITENED",
        "ridge": "crossgloss.dictionary.mapping.closed_forms:RIDGE",
        "rcsls": "crossgloss.dictionary.mapping.rcsls:RCSLS",
    },
)


def register_mapping(name: str, method: "MappingMethod") -> None:
    """Add a mapping of your own, which `mapping=` then takes by its name.

    Args:
        name: A name that is not taken.
        method: The function that fits it, and its traits.

    Example:
        ```python
        crossgloss.register_mapping("mine", crossgloss.MappingMethod(fit))
        ```
    """
    MAPPINGS.register(name, method)
