"""Writing a file so that it is either whole or untouched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path to write, which becomes `target` only if the block ends well.

    The path keeps the target's suffix, since some writers choose their format by it.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".gaoneng-{os.urandom(6).hex()}{target.suffix}")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(target: Path, text: str) -> None:
    with replacing(target) as draft:
        draft.write_bytes(text.encode())
