"""Where the library, its index, trained models and downloads are kept."""

import os
from pathlib import Path


def home_folder() -> Path:
    if chosen := os.environ.get("GAONENG_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("gaoneng", appauthor=False)
