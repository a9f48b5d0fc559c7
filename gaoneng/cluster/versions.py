"""What two machines must have alike to give the same results."""

import hashlib
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

Versions = dict[str, str]

PACKAGES = (
    *("distributed", "numpy", "av", "pillow"),
    *("faster-whisper", "ctranslate2", "opencc", "rjieba"),
)


@cache
def versions() -> Versions:
    """gaoneng's is a digest of its code, as checkouts of one release may differ."""
    package, code = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(package.rglob("*.py"), key=Path.as_posix):
        code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    found = {"gaoneng": code.hexdigest()[:8], "Python": "{}.{}".format(*sys.version_info)}
    for name in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def differences(theirs: Versions, ours: Versions) -> list[str]:
    """Among the packages that both have: only the workers need those for transcribing."""
    return [
        f"{name} {theirs[name]} ≠ {version}"
        for name, version in ours.items()
        if theirs.get(name, version) != version
    ]
