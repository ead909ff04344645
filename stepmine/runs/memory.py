"""Returning freed memory to the system."""

import contextlib
import ctypes
import sys

import pyarrow as pa


def give_back() -> None:
    """Arrow and the GNU C library both keep what is freed, so a process would never shrink."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)
