"""The token that every request must carry."""

import os
import re
import secrets

from gaoneng.errors import GaonengError
from gaoneng.home import home_folder

_WELL_FORMED = re.compile(r"[\w.~-]{16,200}", re.ASCII)


def server_token() -> str:
    """GAONENG_TOKEN, or else the one kept beside the library, which is made if need be."""
    if given := os.environ.get("GAONENG_TOKEN"):
        if not _WELL_FORMED.fullmatch(given):
            raise GaonengError("GAONENG_TOKEN must be 16 or more letters, digits or hyphens")
        return given
    path = home_folder() / "token"
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        path.chmod(0o600)  # a copy from a backup may have lost its mode
        file.seek(0)
        if not _WELL_FORMED.fullmatch(token := file.read().decode(errors="replace").strip()):
            file.truncate(0)
            file.write(f"{(token := secrets.token_hex(24))}\n".encode())
    return token
