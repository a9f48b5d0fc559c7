"""A build backend for two libraries that have no wheel for Python 3.14, and that pip cannot build.

Each folder here stands for one. pip runs this backend in that folder, and it builds the library's
own release from PyPI. Once a library has wheels, name it plainly in pyproject.toml and delete its
folder.
"""

import os
import re
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory


def build_wheel(wheel_directory: str, *_: object, **__: object) -> str:
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    build = {"gensim": _gensim, "opentimelineio": _opentimelineio}[project["name"]]
    with TemporaryDirectory() as scratch:
        build(f"{project['name']}=={project['version']}", Path(scratch))
        (wheel,) = Path(scratch).glob("*.whl")
        return wheel.move_into(wheel_directory).name


def _pip(*arguments: str | Path, **variables: str) -> None:
    command = [sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-build-isolation"]
    subprocess.run(command, env=os.environ | variables, check=True)


def _opentimelineio(release: str, scratch: Path) -> None:
    """Left to itself, its CMake takes any older Python that it finds."""
    options = [
        f"-DPYTHON_EXECUTABLE={sys.executable}",
        # Optimising would double the build's time, for lists of a few dozen clips.
        "-DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG",
        "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=OFF",
    ]
    _pip("wheel", release, "--wheel-dir", scratch, CMAKE_ARGS=" ".join(options))


def _gensim(release: str, scratch: Path) -> None:
    """Its release holds C that an old Cython wrote, so that is deleted and written anew."""
    _pip("download", release, "--no-binary", "gensim", "--dest", scratch)
    with tarfile.open(next(scratch.glob("*.tar.gz"))) as archive:
        archive.extractall(scratch)
    (source,) = scratch.glob("gensim-*/")
    for stale in (*source.rglob("*.c"), *source.rglob("*.cpp")):
        stale.unlink()
    # The release lacks the Cython source of its Levenshtein index, which gaoneng does not use.
    for name, unwanted in (
        ("setup.py", "fastss"),
        ("gensim/similarities/__init__.py", "levenshtein"),
    ):
        path = source / name
        path.write_text(re.sub(f"(?m)^.*{unwanted}.*\n", "", path.read_text("utf-8")), "utf-8")
    _pip("wheel", source, "--wheel-dir", scratch, CFLAGS="-O2", CXXFLAGS="-O2")
