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

import typer

from gaoneng.cli.help import localise_help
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


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("gaoneng"))
        raise typer.Exit


def _application(names: Sequence[str]) -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )

    @application.callback()
    def gaoneng(
        version: bool = typer.Option(
            False,
            "--version",
            callback=_show_version,
            is_eager=True,
            description="Show the version.",
        ),
    ) -> None:
        """Find a video's best moments from its time-synced comments, and cut the reel."""

    for name in names:
        module, _, function = COMMANDS[name].partition(":")
        command = getattr(import_module(f"{__name__}.{module}"), function)
        if isinstance(command, typer.Typer):
            application.add_typer(command, name=name)
        else:
            application.command(name)(command)
    return application


def run(arguments: Sequence[str]) -> int:
    """Run a command, turning what a user can put right into one line. Returns the exit status."""
    arguments = list(arguments) or ["--help"]
    # Building only the command that was asked for keeps start-up short.
    application = _application(arguments[:1] if arguments[0] in COMMANDS else list(COMMANDS))
    built = typer.main.get_command(application)
    if locale_language() != "en":
        localise_help(built)
    try:
        return int(built(arguments, prog_name="gaoneng", standalone_mode=False) or 0)
    except typer.TyperException as error:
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
