"""Kernels outlast a damaged cache, and let Ctrl-C through."""

import signal
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core import serialize

from crossgloss import InputError
from crossgloss.kernels import compiling


def doubled(number):
    return 2 * number


def two_arrays(array):
    return array[:1], array[1:]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "_CACHE_FOLDER", tmp_path)
    return tmp_path


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_cut_cache_is_compiled_afresh_and_mended(cache, pattern, kept):
    compiling.kernel(doubled)(1)
    (file,) = cache.rglob(pattern)
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert compiling.kernel(doubled)(2) == 4
    later = compiling.kernel(doubled)
    assert (later(3), later.stats.cache_hits.total()) == (6, 1)


def test_a_cache_that_can_be_neither_read_nor_written_is_done_without(cache):
    compiling.kernel(doubled)(1)
    (index,) = cache.rglob("*.nbi")
    index.unlink()
    Path.mkdir(index)
    assert compiling.kernel(doubled)(2) == 4


def test_a_disabled_compiler_is_named(cache, monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    with pytest.raises(InputError, match="unset NUMBA_DISABLE_JIT"):
        compiling.kernel(doubled)(1)


def test_ctrl_c_while_numba_builds_the_result_is_a_keyboard_interrupt(cache, monkeypatch):
    class Interrupting(dict):
        """Numba looks here, from machine code, for each array that it returns."""

        def __missing__(self, key):
            signal.raise_signal(signal.SIGINT)
            raise KeyError(key)

    monkeypatch.setattr(serialize, "_unpickled_memo", Interrupting())
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            compiling.kernel(two_arrays)(np.zeros(2))
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
