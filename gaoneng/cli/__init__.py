"""The command line: parse, call the API, show."""

import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from gaoneng.cli.help import localise_help
from gaoneng.cli.parameters import INTERRUPTED, command_of
from gaoneng.cli.terminal import tell
from gaoneng.errors import GaonengError
from gaoneng.messages import locale_language

# A command's name, and its function as module:name.
COMMANDS = {
    "find": "find:find",
    "cut": "cut:cut",
    "watch": "watch:watch",
    "transcribe": "speech:transcribe",
    "sync": "speech:sync",
    "download": "download:download",
    "serve": "serve:serve",
    "recap": "recap:recap",
    "embed": "embed:embed",
    "index": "library:index",
    "search": "search:search",
    "list": "library:list_videos",
    "remove": "library:remove",
    "reindex": "library:reindex",
    "train": "train:train",
    "compare": "compare:compare",
    "export-windows": "library:export_windows",
    "doctor": "setup:doctor",
    "create-collection": "setup:create_collection",
}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Commands(click.Group):
    """A command is built only when it is asked for, which keeps start-up short."""

    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        module, _, function = COMMANDS[name].partition(":")
        found = getattr(import_module(f"{__name__}.{module}"), function)
        return _worded(found() if name == "embed" else command_of(name, found))


def _worded[Built: click.Command](command: Built) -> Built:
    if locale_language() != "en":
        localise_help(command)
    return command


def _application() -> click.Group:
    group = _Commands(
        help="Find a video's best moments from its time-synced comments, and cut the reel.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    click.version_option(
        None, "--version", package_name="gaoneng", message="%(version)s", help="Show the version."
    )(group)
    return _worded(group)


def run(arguments: Sequence[str]) -> int:
    """Run a command, turning what a user can put right into one line. Returns the exit status."""
    arguments = list(arguments) or ["--help"]
    try:
        return int(_application()(arguments, prog_name="gaoneng", standalone_mode=False) or 0)
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        command = f"gaoneng {arguments[0]}" if arguments[0] in COMMANDS else "gaoneng"
        tell(f"{error.format_message()} (see {command} --help)")
        return 2
    except GaonengError as error:
        tell(str(error))
    except OSError as error:
        remedy = "; make room, and run the command again" * (error.errno in _NO_ROOM)
        tell((f"{error.filename}: {error.strerror}" if error.filename else str(error)) + remedy)
    except MemoryError:
        tell("out of memory; close other programs, or give fewer or smaller files")
    return 1


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Starting BLAS's threads takes longer than all our small products together.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Asked to stop, clean up as after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Most of what we make lives to the end, and has no cycles worth looking for.
    gc.set_threshold(200_000)
    status = run(sys.argv[1:] if arguments is None else arguments)
    gc.freeze()
    sys.exit(status)
