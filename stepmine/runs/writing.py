"""Writing a result to a file, but never over what it was made from."""

from collections.abc import Iterable
from pathlib import Path

from algos import BadInput


def write_file(output: Path, content: bytes, sources: Iterable[Path]) -> None:
    try:
        if output.exists() and any(path.exists() and path.samefile(output) for path in sources):
            raise BadInput(f"Writing to “{output}” would overwrite the input.")
        output.write_bytes(content)
    except OSError as error:
        raise BadInput(f"Cannot write “{output}”: {error.strerror}.") from None
