"""How kernels are compiled and cached."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

import numba
from llvmlite import binding
from platformdirs import user_cache_path

from crossgloss.errors import require_choice

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _lanes() -> int:
    if forced := os.environ.get("CROSSGLOSS_LANES"):
        require_choice("CROSSGLOSS_LANES", forced, ("4", "8", "16"))
        return int(forced)
    with suppress(RuntimeError):
        features = binding.get_host_cpu_features()
        return 16 if features.get("avx512f") else 8 if features.get("avx") else 4
    return 4


LANES = _lanes()
"""How many float32 values the CPU handles in one instruction."""


def _cache_folder() -> Path:
    # Numba notices a change in a kernel's own file only, not in what the kernel calls.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = Path(numba.config.CACHE_DIR or user_cache_path("crossgloss"))
    return root / f"kernels-{hashlib.sha256(sources).hexdigest()[:12]}-{LANES}"


_CACHE_FOLDER = _cache_folder()


def kernel(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Compile a function on first use, to run without the GIL, and cache its code on disk."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE_FOLDER)
    try:
        with suppress(RuntimeError):  # With nowhere to write, each run compiles afresh.
            compiled.enable_caching()
    finally:
        numba.config.CACHE_DIR = users_folder
    return cast(Callable[Parameters, Result], compiled)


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
