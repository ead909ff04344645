"""How many processes can work at once, each on one thread."""

import contextlib
import math
import os
from pathlib import Path

import scipy.linalg  # noqa: F401 - its own BLAS can only be limited once it is loaded
from threadpoolctl import threadpool_limits

QUOTA = Path("/sys/fs/cgroup/cpu.max")  # a container's, as microseconds in a period


def cores() -> int:
    found = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with contextlib.suppress(OSError, ValueError):  # there is none, or it says "max"
        quota, period = map(int, QUOTA.read_text().split())
        found = min(found or 1, math.ceil(quota / period))
    return found or 1


def one_thread() -> None:
    """BLAS's threads would wait for cores that other visitors, or the browser, are using."""
    threadpool_limits(1)
