"""Read the files that name their format's version: a folder's manifest, and a user's TOML."""

import json
import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from crossgloss.core.errors import InputError
from crossgloss.files.opening import FilePath, read_text

MANIFEST = "crossgloss.json"


def write_manifest(folder: Path, kind: str, version: int, fields: Mapping[str, Any]) -> None:
    """Mark `folder` as holding a `kind` in format `version`, with `fields` to describe it."""
    text = json.dumps({"kind": kind, "format": version, **fields}, indent=2)
    (folder / MANIFEST).write_text(text + "\n", "utf-8")


def stored_kind(folder: Path) -> str | None:
    """Return the kind that a folder's manifest names, or None if it cannot be read."""
    try:
        return str(json.loads((folder / MANIFEST).read_bytes())["kind"])
    except (OSError, KeyError, RecursionError, TypeError, ValueError):
        return None


def read_manifest(folder: Path, kind: str, newest_version: int) -> dict[str, Any]:
    """Read a folder's manifest, refusing another kind of folder or a newer format."""
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text("utf-8"))
        found, version = manifest["kind"], int(manifest["format"])
    except FileNotFoundError as error:
        problem = f"this is not a crossgloss {kind} folder: it has no {MANIFEST}."
        raise InputError(problem, folder) from error
    except (KeyError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise InputError("this file is damaged; restore the folder.", folder / MANIFEST) from error
    if found != kind:
        raise InputError(f"this is a {found} folder; give a {kind} folder.", folder)
    require_version(kind, version, newest_version, folder)
    return manifest


def require_version(kind: str, version: object, newest: int, path: str | PathLike[str]) -> None:
    """Refuse a stored file of a later release."""
    if version not in range(1, newest + 1):
        problem = f"this is {kind} format {version!r}, and this release reads up to {newest}"
        raise InputError(f"{problem}; upgrade crossgloss.", path)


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
