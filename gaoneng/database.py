"""SQLite files that several processes may use at once."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from gaoneng.errors import GaonengError

WAIT_SECONDS = 120


@contextmanager
def connected(path: Path, remedy: str, read_only: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection whose failures reach the user as one line; `remedy` mends a damaged file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    address = path.absolute().as_uri()
    if read_only:
        # Even to read, SQLite makes its log's files, unless it is told that nothing will change.
        address += "?mode=ro" if Path(f"{path}-wal").exists() else "?immutable=1"
    try:
        connection = sqlite3.connect(address, timeout=WAIT_SECONDS, isolation_level=None, uri=True)
        with closing(connection):
            yield connection
    except sqlite3.OperationalError as error:
        raise GaonengError(
            f"{path}: {error}; check that the disk has room and the file is writable and not in use"
        ) from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise GaonengError(f"{path}: {error}; {remedy}") from error


def try_lock(path: Path) -> sqlite3.Connection | None:
    """A lock that lasts until it is closed or its process dies; None if another has it.

    It is SQLite's file lock, which works on every system and between threads too.
    """
    path.parent.mkdir(exist_ok=True)
    lock = sqlite3.connect(path, timeout=0, isolation_level=None)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return lock


@contextmanager
def transaction(connection: sqlite3.Connection, lock: str = "IMMEDIATE") -> Iterator[None]:
    """All of the block or none of it. Inside another transaction, it is part of that one."""
    if connection.in_transaction:
        yield
        return
    connection.execute(f"BEGIN {lock}")
    with connection:
        yield
