"""Where the library, its index, trained models and downloads are kept."""

import os
import stat
from contextlib import suppress
from pathlib import Path

LIBRARY_FILE = "library.sqlite"


def home_folder() -> Path:
    if chosen := os.environ.get("GAONENG_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("gaoneng", appauthor=False)


def make_private(folder: Path) -> None:
    """Shut other users out, unless it is a folder for everyone, as /tmp is."""
    with suppress(OSError):  # some disks have no permissions
        if not (mode := folder.stat().st_mode) & stat.S_ISVTX:
            folder.chmod(stat.S_IMODE(mode) & ~0o077)
