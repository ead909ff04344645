"""Returning freed memory to the system. Arrow and the GNU C library would both keep it."""

import contextlib
import ctypes
import gc
import sys

import pyarrow as pa

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h


def keep_little() -> None:
    """One heap for all threads and for Arrow, with large blocks outside it."""
    pa.set_memory_pool(pa.system_memory_pool())
    for setting in ((M_ARENA_MAX, 1), (M_MMAP_THRESHOLD, 2**22), (M_TRIM_THRESHOLD, 2**24)):
        _call("mallopt", *setting)


def give_back() -> None:
    gc.collect()  # a run and its lesson refer to each other
    _call("malloc_trim", 0)


def _call(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), function)(*arguments)
