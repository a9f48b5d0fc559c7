"""Running the user's own command on new clips. No shell is used, so a title is never code."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from gaoneng.errors import GaonengError

LONGEST_RUN = 3600  # seconds


def command_words(text: str) -> list[str]:
    try:
        # A backslash in a Windows path is no escape.
        words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError:
        raise GaonengError(f"--run has a quote that is not closed: {text}") from None
    if not (program := shutil.which(os.path.expanduser(words[0])) if words else None):  # noqa: PTH111
        raise GaonengError(f"--run names no program that can be run: {text}")
    if {"|", "&&", "||", ";", ">", ">>", "<"} & set(words):
        raise GaonengError("--run takes one program and no shell; put the rest in a script")
    return [program, *words[1:]]


def run_command(text: str, files: Sequence[Path], facts: Mapping[str, object]) -> None:
    """The files, which are absolute, are its last arguments, and `facts` its input, as JSON."""
    try:
        subprocess.run(
            [*command_words(text), *files],
            input=json.dumps(facts).encode() + b"\n",
            stdout=2,  # our own output is for our results
            timeout=LONGEST_RUN,
            check=True,
        )
    except subprocess.CalledProcessError as error:
        raise GaonengError(f"--run ended with status {error.returncode}: {text}") from None
    except subprocess.TimeoutExpired:
        raise GaonengError(f"--run was stopped after an hour: {text}") from None
    except OSError as error:
        raise GaonengError(f"--run could not be started ({error.strerror}): {text}") from None
