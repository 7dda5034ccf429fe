"""Write results so that a crash or a full disk never damages what was there."""

import glob
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from crossgloss.core.errors import InputError
from crossgloss.files.manifest import MANIFEST, stored_kind
from crossgloss.files.opening import STANDARD_INPUT, FilePath

_OLD_FILES = "old files"
_SERIALS = count()
_IN_USE: set[str] = set()


def require_output(
    path: FilePath, *, inputs: Iterable[FilePath] = (), folder: str | None = None
) -> None:
    """Refuse an output path that cannot or must not be written, before long work begins.

    The output is a file, or else a folder of the kind that `folder` names.
    """
    target = Path(path).resolve()
    if any(_would_harm(target, source) for source in inputs):
        raise InputError("writing here would replace an input; choose another output.", path)
    if target.exists() and _is_a_stored_part(target):
        raise InputError("this is a part of a crossgloss folder; choose another output.", path)
    if not folder and _is_device(Path(path)):
        return
    if not target.parent.is_dir():
        raise InputError(f"the folder {Path(path).parent} does not exist; create it first.", path)
    if not os.access(target.parent, os.W_OK):
        raise InputError("no permission to write here; choose another output.", path)
    if not folder and target.is_dir():
        raise InputError("this is a folder; give the name of a file.", path)
    if not folder or not target.exists():
        return
    # Halfway through another run's swap, the folder would look like a stranger's.
    with _locked(target, "swap", wait=True):
        is_replaceable, found = _is_replaceable_folder(target), stored_kind(target)
    if not is_replaceable:
        raise InputError("this exists and is not a crossgloss folder; choose another name.", path)
    if found not in (None, folder):
        raise InputError(f"this is a {found} folder, which would be lost; choose another.", path)


@contextmanager
def replacing_file(path: FilePath, parts: Collection[str] = ()) -> Iterator[Path]:
    """Return a temporary path to write to, which becomes `path` if the block succeeds.

    `parts` are the suffixes of files that are written beside it, and belong to it.
    """
    require_output(path)
    if _is_device(Path(path)):
        yield Path(path)
        return
    target = Path(path).resolve()
    with scratch_folder(target) as scratch:
        temporary = scratch / target.name
        yield temporary
        names = [*(target.with_suffix(suffix).name for suffix in parts), target.name]
        for name in names:
            _flush_to_disk(scratch / name)
            if target.with_name(name).exists():
                shutil.copymode(target.with_name(name), scratch / name)
        if parts:
            _swap_files(scratch, target, names)
        else:
            temporary.replace(target)


def _swap_files(scratch: Path, target: Path, names: Sequence[str]) -> None:
    """Take the main file, which is the last, away first, so that it never heads a mixture."""
    (aside := scratch / _OLD_FILES).mkdir()
    with _locked(target, "swap", wait=True):
        try:
            for old in filter(Path.exists, map(target.with_name, reversed(names))):
                old.rename(aside / old.name)
            for name in names:
                (scratch / name).rename(target.with_name(name))
        finally:
            _restore(scratch, target)


@contextmanager
def replacing_folder(
    path: FilePath, kind: str, parts: Collection[str] | None = None
) -> Iterator[Path]:
    """Return an empty folder to fill with a `kind`, which becomes `path` if the block succeeds.

    `parts` names all that such a folder can hold. Anything else in the old one is its user's, and
    is carried over.
    """
    require_output(path, folder=kind)
    target = Path(path).resolve()
    with scratch_folder(target) as scratch:
        temporary = scratch / "new"
        temporary.mkdir()
        yield temporary
        with _locked(target, "swap", wait=True):
            if parts is not None and target.is_dir():
                _carry_over(target, temporary, {MANIFEST, *parts})
            for file in temporary.rglob("*"):
                if file.is_file() and not file.is_symlink():
                    _flush_to_disk(file)
            try:
                if target.exists():
                    shutil.copymode(target, temporary)
                    target.rename(scratch / "old")
                temporary.rename(target)
            finally:
                _restore(scratch, target)


@contextmanager
def claiming(output: FilePath) -> Iterator[None]:
    """Keep a second long run from working on the same output."""
    if _is_device(Path(output)):
        yield
        return
    with _locked(Path(output).resolve(), "run", wait=False):
        yield


@contextmanager
def _locked(target: Path, purpose: str, *, wait: bool) -> Iterator[None]:
    path = target.with_name(f".{target.name}.{purpose}-lock")
    lock = FileLock(path, blocking=wait)
    try:
        lock.acquire()
    except Timeout as error:
        problem = "another run is writing this; wait for it, or choose another output."
        raise InputError(problem, target) from error
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()


@contextmanager
def scratch_folder(beside: Path, purpose: str = "partial") -> Iterator[Path]:
    """Return a hidden folder next to `beside`, and clear those that killed runs left there."""
    clear_scratch(beside.parent, glob.escape(beside.name), purpose)
    scratch = beside.with_name(f".{beside.name}.{purpose}-{os.getpid()}.{next(_SERIALS)}")
    _IN_USE.add(scratch.name)
    try:
        scratch.mkdir()
        yield scratch
    except OSError as error:
        elsewhere = not str(error.filename or scratch).startswith(str(scratch))
        if elsewhere or isinstance(error, ConnectionError):
            raise
        # A failed write names no file, or a hidden one that the user never asked for.
        advice = f"{error.strerror or error}; check that the disk has room. Nothing was replaced."
        raise OSError(error.errno, advice, str(beside)) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        _IN_USE.discard(scratch.name)


def clear_scratch(folder: Path, pattern: str = "*", purpose: str = "partial") -> None:
    """Remove what dead processes left in `folder` beside the outputs that match `pattern`."""
    for left in folder.glob(f".{pattern}.{purpose}-*"):
        name, _, owner = left.name[1:].rpartition(f".{purpose}-")
        owner = owner.partition(".")[0]
        if not owner.isdecimal() or left.name in _IN_USE:
            continue
        if int(owner) == os.getpid() or not psutil.pid_exists(int(owner)):
            _restore(left, folder / name)
            shutil.rmtree(left, ignore_errors=True)


def _carry_over(old: Path, new: Path, ours: Collection[str]) -> None:
    def ignored(folder: str, names: list[str]) -> Collection[str]:
        return ours if Path(folder) == old else ()

    shutil.copytree(old, new, symlinks=True, ignore=ignored, dirs_exist_ok=True)


def _restore(scratch: Path, target: Path) -> None:
    """Put back what was moved aside for a replacement that never came."""
    if target.exists():
        return
    if (scratch / "old").is_dir():
        (scratch / "old").rename(target)
    for old in sorted(scratch.glob(f"{_OLD_FILES}/*"), key=lambda old: old.name == target.name):
        old.replace(target.with_name(old.name))


def _would_harm(target: Path, given: FilePath) -> bool:
    """Tell an output that is an input, holds one, or is a part of a model that is one."""
    if given == STANDARD_INPUT:
        try:
            return target.is_file() and os.path.samestat(os.fstat(0), target.stat())
        except OSError:
            return False
    source = Path(given).resolve()
    is_model = (source / MANIFEST).is_file() or (source / "config.json").is_file()
    is_part = target.is_relative_to(source) and target.exists() and is_model
    return is_part or source.is_relative_to(target)


def _is_a_stored_part(target: Path) -> bool:
    is_ours = target.name in (MANIFEST, "vectors") or target.suffix in (".npy", ".safetensors")
    return is_ours and stored_kind(target.parent) in ("model", "vectors")


def _is_device(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def _is_replaceable_folder(path: Path) -> bool:
    return path.is_dir() and ((path / MANIFEST).is_file() or not any(path.iterdir()))


def _flush_to_disk(path: Path) -> None:
    with path.open("rb+" if os.access(path, os.W_OK) else "rb") as file:
        os.fsync(file.fileno())


def require_plot_output(path: FilePath, inputs: Iterable[FilePath]) -> None:
    """Refuse a plot's name if it gives no picture format, or could not be written."""
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError("end the plot's name in one of .png, .svg, .pdf.", path)
    require_output(path, inputs=inputs)
