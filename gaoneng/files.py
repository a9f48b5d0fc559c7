"""Decoding text as people save it, and writing a file so that it is either whole or untouched."""

import codecs
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import Any
from zlib import crc32

from gaoneng.errors import GaonengError

# Left free to choose, charset-normalizer reads a small GBK file as Korean.
LEGACY_ENCODINGS = ["gb18030", "cp950", "big5hkscs", "cp932", "cp1252"]
MOST_TOML_BYTES = 1 << 20


@contextmanager
def opened(path: Path, wanted: str) -> Iterator[BufferedReader]:
    """Open a user's file to read. `wanted` says what it should be, as in 'a label file'."""
    try:
        if path.is_dir():
            raise GaonengError(f"{path} is a folder. Give {wanted}.")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise GaonengError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise GaonengError(
            f"{path} cannot be read ({error.strerror}). Check the path and its permissions."
        ) from None


def decode_text(chunks: Iterable[bytes], path: Path, encoding: str | None = None) -> Iterator[str]:
    """The text of `path`, given as chunks of bytes. Bytes that cannot be read become U+FFFD."""
    decoder = None
    for chunk in chunks:
        if decoder is None and not encoding and chunk.isascii() and b"\0" not in chunk[:4]:
            yield chunk.decode()  # says nothing yet about the encoding
            continue
        try:
            if decoder is None:
                name = _encoding_of(chunk, path, encoding)
                b"a".decode(name, "replace")  # refuses codecs that are not for text, such as zip
                decoder = codecs.getincrementaldecoder(name)("replace")
            yield decoder.decode(chunk)
        except LookupError, UnicodeError:
            raise GaonengError(
                f"{path} cannot be read as {encoding}. Give --encoding a name such as gbk or big5."
            ) from None


def _encoding_of(sample: bytes, path: Path, given: str | None) -> str:
    if (marked := json.detect_encoding(sample)) != "utf-8":
        return marked
    if given:
        return given
    # A few bad bytes are damage to a UTF-8 file; any other encoding gives mostly bad ones.
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    if "\ufffd" not in text:
        return "utf-8"
    bad = text.count("\ufffd") - sample.count("\ufffd".encode())
    if 2 * bad <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"

    from charset_normalizer import from_bytes

    # The sample may end inside a character, but never just after one of these.
    end = max(map(sample.rfind, b'\n\r ",')) + 1
    best = from_bytes(sample[:end] or sample, cp_isolation=LEGACY_ENCODINGS).best()
    if best is None:
        raise GaonengError(
            f"{path} is not text in a known encoding. Save it as UTF-8, or give --encoding."
        )
    return best.encoding


def read_toml(path: Path, wanted: str) -> dict[str, Any]:
    import tomllib

    with opened(path, wanted) as file:
        data = file.read(MOST_TOML_BYTES + 1)
    if len(data) > MOST_TOML_BYTES:
        raise GaonengError(f"{path} is over 1 MiB, too big for settings. Give {wanted}.")
    try:
        return tomllib.loads("".join(decode_text([data], path)))
    except tomllib.TOMLDecodeError as error:
        raise GaonengError(f"{path} is not TOML: {error}. Correct it there.") from None


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path to write, which becomes `target` only if the block ends well.

    The path keeps the target's suffix, since some writers choose their format by it.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = _sweep_drafts(target.parent)
    draft = target.with_name(f"{prefix}{os.getpid()}-{os.urandom(4).hex()}{target.suffix}")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft), draft):
            # With the name that the user knows. PyAV's errors cannot be changed.
            raise OSError(error.errno, error.strerror, str(target)) from error
        raise
    finally:
        draft.unlink(missing_ok=True)


def _sweep_drafts(folder: Path) -> str:
    """Delete the drafts of this machine's killed processes. Returns how their names begin."""
    if os.name != "posix":  # where signal 0 would interrupt the process, not ask after it
        return ".gaoneng-"
    prefix = f".gaoneng-{crc32(os.fsencode(os.uname().nodename)):08x}-"
    for draft in folder.glob(f"{prefix}*-*"):
        with suppress(OSError, ValueError, OverflowError):
            try:
                os.kill(int(draft.name.split("-")[2]), 0)
            except ProcessLookupError:
                draft.unlink()
    return prefix


def write_text(target: Path, text: str) -> None:
    with replacing(target) as draft:
        draft.write_bytes(text.encode())


def as_text(name: str) -> str:
    """A file's name as valid Unicode. Bytes that are not, as from a GBK archive, are escaped."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
