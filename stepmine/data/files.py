"""A file's name and bytes, and the one path from them to a typed table."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from algos import BadInput
from stepmine.data.grid import MAX_BYTES, check_bytes
from stepmine.data.options import Options
from stepmine.data.table import Table, quoted


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)

    @classmethod
    def at(cls, path: Path, limit: int = MAX_BYTES) -> "File":
        """Reads one byte past the limit, which is enough to be refused."""
        try:
            with path.open("rb") as stream:
                return cls(path.name, stream.read(limit + 1))
        except OSError as error:
            raise BadInput(f"Cannot open {quoted([path])}: {error.strerror}.") from None

    @cached_property
    def digest(self) -> str:
        """With the name, so that a cached run never shows another visitor's name for a file."""
        return hashlib.sha256(self.data).hexdigest() + ascii(self.name)

    @property
    def text(self) -> str:
        """For a file that is no table, such as a lecture."""
        from stepmine.data.charsets import likely_encodings

        if not (encodings := likely_encodings(self.data)):
            raise BadInput(f"{quoted([self.name])} is not a text file.")
        return self.data.decode(encodings[0], errors="replace").lstrip("\ufeff")

    @property
    def fingerprint(self) -> str:
        """What a link knows its file by, under any name. It is too short to be a cache's key."""
        return self.digest[:16]


def read(file: File, options: Options = Options()) -> Table:  # noqa: B008
    from stepmine.data.formats import read_bytes  # the readers load only when there is a file

    check_bytes(len(file.data))
    return read_bytes(file.data, options)
