"""Opening the library's file in the current format, even where it cannot be written."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from gaoneng.database import connected
from gaoneng.errors import GaonengError
from gaoneng.home import LIBRARY_FILE, make_private

FORMAT = 2
_REMEDY = "restore it from a backup, or move it away to start anew"


@contextmanager
def library_file(folder: Path) -> Iterator[tuple[sqlite3.Connection, bool]]:
    """The connection, and whether it is read-only."""
    path = folder / LIBRARY_FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GaonengError(
            f"{folder} cannot be made a folder ({error.strerror}); set GAONENG_HOME to another"
        ) from None
    read_only = path.exists() and not all(os.access(each, os.W_OK) for each in (path, folder))
    with ExitStack() as stack:
        db = stack.enter_context(connected(path, _REMEDY, read_only))
        if (found := format_of(db)) > FORMAT:
            raise GaonengError(
                f"{path}: a newer gaoneng wrote this library (format {found}); upgrade gaoneng"
            )
        if not read_only:
            # With a write-ahead log no reader waits for a writer. SQLite refuses the switch while
            # another process is in the file; a later opening then makes it.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA journal_mode = WAL")
        if found < FORMAT:
            from gaoneng.library.migrations import migrate

            if read_only:  # so a temporary copy is migrated
                copy = stack.enter_context(closing(sqlite3.connect("", isolation_level=None)))
                db.backup(copy)
                db = copy
            else:
                make_private(folder)
            migrate(db, folder)
        db.execute("PRAGMA foreign_keys = ON")
        if read_only:
            db.execute("PRAGMA query_only = ON")
        yield db, read_only


def file_key(path: Path) -> bytes:
    return os.fsencode(os.path.realpath(path))


def knows_any(folder: Path, files: Iterable[Path]) -> bool:
    """Whether a part came from one of these files. It is quick, and never migrates a library."""
    path, query = folder / LIBRARY_FILE, "SELECT 1 FROM files WHERE path = ?"
    if path.exists():
        with suppress(GaonengError), connected(path, _REMEDY, read_only=True) as db:
            return any(db.execute(query, (file_key(file),)).fetchone() for file in files)
    return False


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
