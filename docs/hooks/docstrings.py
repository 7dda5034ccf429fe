"""A Griffe extension that documents functions and classes as `help()` shows them."""

import inspect
import pkgutil
import re
from typing import Any

import griffe

import crossgloss


class ImportedDocstrings(griffe.Extension):
    """Use docstrings as they are after import, which is when the options' help is added to them."""

    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        """Replace the docstrings of the public names, and of their methods."""
        for name in crossgloss.__all__:
            public = getattr(crossgloss, name)
            if inspect.isclass(public) or inspect.isfunction(public):
                parsed = pkg.modules_collection[f"{public.__module__}.{public.__qualname__}"]
                for documented in (parsed, *parsed.functions.values()):
                    _refresh(documented)


def _refresh(parsed: griffe.Object) -> None:
    if parsed.docstring and (text := pkgutil.resolve_name(parsed.path).__doc__):
        # Griffe lays out a session at the prompt only under the plural heading.
        parsed.docstring.value = re.sub(r"Example:(?=\s+>>>)", "Examples:", inspect.cleandoc(text))
