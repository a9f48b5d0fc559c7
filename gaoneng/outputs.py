"""Writing a file that the user named, without replacing one that gaoneng did not write.

What gaoneng writes is remembered by its digest, in `outputs/` under its home. A file that has been
edited since is the user's own.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.files import replacing, write_text
from gaoneng.home import home_folder


def check_output(target: Path, overwrite: bool = False, inputs: Iterable[Path] = ()) -> None:
    """Refuse a target that `output` would refuse. Call it before long work."""
    folder = next((up for up in target.absolute().parents if up.exists()), target)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise GaonengError(f"{target} cannot be written in {folder}; give another place")
    if not os.path.lexists(target):
        return
    check_not_input(target, [*inputs, *home_folder().glob("*.sqlite*")])  # the library too
    if target.is_dir():
        raise GaonengError(f"{target} is a folder; give a file's name")
    if not (overwrite or _is_ours(target)):
        raise GaonengError(f"{target} exists already; add --overwrite, or give another name")


def check_not_input(target: Path, inputs: Iterable[Path]) -> None:
    if target.exists() and any(each.exists() and each.samefile(target) for each in inputs):
        raise GaonengError(f"{target} is one of the inputs; give another name")


@contextmanager
def output(target: Path, overwrite: bool = False, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A path to write, which becomes `target` if the block ends well."""
    check_output(target, overwrite, inputs := list(inputs))
    with replacing(target) as draft:
        yield draft
        check_output(target, overwrite, inputs)  # it may have appeared meanwhile
    with suppress(OSError):  # with a read-only home, the next run asks for --overwrite
        write_text(_record_of(target), _digest(target))


def _is_ours(target: Path) -> bool:
    try:
        return target.is_file() and _record_of(target).read_text() == _digest(target)
    except OSError:
        return False


def _record_of(target: Path) -> Path:
    return home_folder() / "outputs" / hashlib.sha256(os.fsencode(target.resolve())).hexdigest()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
