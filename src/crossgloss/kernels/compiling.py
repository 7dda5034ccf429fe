"""How kernels are compiled and cached."""

import hashlib
import os
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from llvmlite import binding
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from crossgloss.core.errors import InputError, require_choice
from crossgloss.files.cache import cache_root

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _cpu_features() -> dict[str, bool]:
    with suppress(RuntimeError):
        return dict(binding.get_host_cpu_features())
    return {}


CPU_FEATURES = _cpu_features()


def _lanes() -> int:
    if forced := os.environ.get("CROSSGLOSS_LANES"):
        require_choice("CROSSGLOSS_LANES", forced, ("4", "8", "16"))
        return int(forced)
    return 16 if CPU_FEATURES.get("avx512f") else 8 if CPU_FEATURES.get("avx") else 4


LANES = _lanes()
"""How many float32 values the CPU handles in one instruction."""


def _cache_folder() -> Path:
    # Numba notices a change in a kernel's own file only, not in what the kernel calls.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = Path(numba.config.CACHE_DIR or cache_root())
    return root / f"kernels-{hashlib.sha256(sources).hexdigest()[:12]}-{LANES}"


_CACHE_FOLDER = _cache_folder()


class _Cache(FunctionCache):  # type: ignore[misc]
    """A cache that is damaged or cannot be written costs time, and never the run."""

    def load_overload(self, *key: Any) -> Any:
        # Numba first sets up all of its compiler, which takes longer than a short run and which
        # finished code does not need.
        with suppress(Exception):
            rtsys.initialize(key[1])
            return self._load_overload(*key)
        try:
            return super().load_overload(*key)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with suppress(Exception):
            super().save_overload(*entry)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """Holds Ctrl-C back until a call ends: within one, Numba loses it or raises SystemError."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if numba.config.DISABLE_JIT:
            raise InputError("this needs Numba's compiler; unset NUMBA_DISABLE_JIT.")
        with ExitStack() as afterwards:
            if threading.current_thread() is threading.main_thread():
                held: list[int] = []
                afterwards.callback(lambda: list(map(signal.raise_signal, held)))
                for number in (signal.SIGINT, signal.SIGTERM):
                    if callable(handler := signal.getsignal(number)):
                        afterwards.callback(signal.signal, number, handler)
                        signal.signal(number, lambda caught, _: held.append(caught))
            return super().__call__(*arguments, **keywords)


def kernel(function: Callable[Parameters, Result], **more: Any) -> Callable[Parameters, Result]:
    """Compile a function on first use, to run without the GIL, and cache its code on disk."""
    options = {"nopython": True, "nogil": True, "error_model": "numpy", **more}
    compiled = _Kernel(function, targetoptions=options)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE_FOLDER)
    try:
        with suppress(RuntimeError):  # With nowhere to write, each run compiles afresh.
            compiled._cache = _Cache(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    return cast(Callable[Parameters, Result], compiled)


def reordering_kernel(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Make a kernel whose sums may be taken in any order, so that plain loops are vectorised."""
    return kernel(function, fastmath={"reassoc", "contract", "nsz"})


def inner(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Compile a part that only kernels call. It cannot allocate, so it counts no references."""
    compiled = numba.njit(
        function,
        error_model="numpy",
        forceinline=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        _nrt=False,
    )
    return cast(Callable[Parameters, Result], compiled)
