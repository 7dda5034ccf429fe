"""Read the TOML files that users write."""

import tomllib
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.manifest import require_version
from crossgloss.files.opening import FilePath, read_text


def read_toml(path: FilePath, newest_version: int) -> dict[str, Any]:
    """Read a document, less its `format` key, which may not name a newer version."""
    try:
        document = tomllib.loads(read_text(path))
    except InputError as error:
        if isinstance(error.__cause__, UnicodeDecodeError):
            raise InputError("TOML must be UTF-8; save the file so.", path, error.line) from error
        raise
    except (RecursionError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"this is not TOML: {error}.", path) from error
    require_version("TOML", document.pop("format", 1), newest_version, path)
    return document
