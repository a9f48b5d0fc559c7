"""A command's help in the locale's language."""

from typing import Any

from gaoneng.messages import localised

_FRAME = ("Usage: ", "Options:", "Positional arguments:", "Commands:")
_HELP_OPTION = "Show this message and exit."


def localise_help(command: Any) -> None:
    """Of a command as Click has it, and of those below it."""
    for each in (command, *command.params):
        if text := getattr(each, "help", None):
            each.help = "\n\n".join(
                localised(" ".join(part.split())) for part in text.split("\n\n")
            )
    in_english = command.get_help

    def get_help(context: object) -> str:
        lines = in_english(context).replace(_HELP_OPTION, localised(_HELP_OPTION)).splitlines()
        return "\n".join(localised(line) if line.startswith(_FRAME) else line for line in lines)

    command.get_help = get_help
    for below in getattr(command, "commands", {}).values():
        localise_help(below)
