"""Caches bounded in bytes and in time.

What is made from an upload has the file's digest as one part of its key. So only someone who has
the file can hit it, and `forget` can find it.
"""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakSet

V = TypeVar("V")

MAX_AGE = 6 * 3600  # seconds since the last use


class Entry(NamedTuple):
    value: Any
    nbytes: int
    used: float


class Cache(Generic[V]):
    def __init__(self, max_bytes: int, max_items: int = 200) -> None:
        self.max_bytes, self.max_items = max_bytes, max_items
        self.items: OrderedDict[Hashable, Entry] = OrderedDict()
        self.lock = Lock()
        _caches.add(self)

    def get(self, key: Hashable) -> V | None:
        with self.lock:
            if key not in self.items:
                return None
            self.items[key] = self.items.pop(key)._replace(used=time.time())
            value: V = self.items[key].value
            return value

    def put(self, key: Hashable, value: V, nbytes: int) -> V:
        """Drops the least recently used. The newest stays whatever its size: it is in use."""
        with self.lock:
            self.items[key] = Entry(value, nbytes, time.time())
            self.items.move_to_end(key)
            while len(self.items) > 1 and (
                len(self.items) > self.max_items
                or sum(entry.nbytes for entry in self.items.values()) > self.max_bytes
            ):
                self.items.popitem(last=False)
        return value

    def drop(self, unwanted: Callable[[Hashable, Entry], bool]) -> None:
        with self.lock:
            for key in [key for key, entry in self.items.items() if unwanted(key, entry)]:
                del self.items[key]


_caches: WeakSet[Cache[Any]] = WeakSet()


def forget(fingerprint: str) -> None:
    """Drop all that was made from a file, under any name: its digests start like this."""

    def is_digest(part: object) -> bool:
        return isinstance(part, str) and part != fingerprint and part.startswith(fingerprint)

    for cache in list(_caches):
        cache.drop(lambda key, _: isinstance(key, tuple) and any(map(is_digest, key)))


def expire(age: float = MAX_AGE) -> None:
    for cache in list(_caches):
        cache.drop(lambda _, entry: time.time() - entry.used >= age)
