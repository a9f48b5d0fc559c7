"""From a function's annotated parameters to a Click command.

Typer does this too, but it loads Pydantic, which adds half to the time of a small `find`.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import click
from click import BadParameter as BadParameter
from click.exceptions import Exit as Exit

INTERRUPTED = 130  # the exit status after Ctrl-C


class Option:
    """Goes in a parameter's `Annotated`. With no `names`, it has the parameter's."""

    def __init__(
        self,
        *names: str,
        description: str = "",
        metavar: str | None = None,
        parser: Callable[[str], object] | None = None,
        ge: int | None = None,
        le: int | None = None,
    ) -> None:
        self.names, self.description, self.metavar = names, description, metavar
        self.parser, self.bounds = parser, (ge, le)


class Argument(Option):
    pass


def command_of(name: str, function: Callable[..., None]) -> click.Command:
    """A parameter that is a dataclass stands for an option for each of its fields."""

    def call(**given: Any) -> None:
        try:
            function(**_arguments(function, given))
        except KeyboardInterrupt:
            raise Exit(INTERRUPTED) from None

    parameters = list(map(_parameter, _flattened(function)))
    return click.Command(name, callback=call, params=parameters, help=function.__doc__)


def _flattened(function: Callable[..., object]) -> Iterator[inspect.Parameter]:
    for parameter in inspect.signature(function).parameters.values():
        group: Any = parameter.annotation
        yield from _flattened(group) if is_dataclass(parameter.annotation) else [parameter]


def _arguments(function: Callable[..., object], given: dict[str, Any]) -> dict[str, Any]:
    def value(name: str, kind: Any) -> object:
        if name not in given or (isinstance(kind, type) and is_dataclass(kind)):
            return kind(**_arguments(kind, given))
        return (list(given[name]) or None) if isinstance(given[name], tuple) else given[name]

    parameters = inspect.signature(function).parameters
    return {name: value(name, each.annotation) for name, each in parameters.items()}


def _parameter(parameter: inspect.Parameter) -> click.Parameter:
    name, (kind, declared) = parameter.name, get_args(parameter.annotation)
    if isinstance(kind, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    is_list, is_required = get_origin(kind) is list, parameter.default is parameter.empty
    kind = get_args(kind)[0] if is_list else kind
    settings: dict[str, Any] = {"metavar": declared.metavar, "required": is_required}
    settings["help"] = declared.description or None
    if not (is_required or is_list):
        settings["default"] = parameter.default
    if declared.parser or kind is not bool:
        settings["type"] = declared.parser or _type(kind, declared.bounds)
    if isinstance(declared, Argument):
        return click.Argument([name], nargs=-1 if is_list else 1, **settings)
    flag = f"--{name.replace('_', '-')}"
    names = declared.names or [f"{flag}/--no-{flag[2:]}" if kind is bool else flag]
    shows_default = parameter.default is True or (kind is not bool and not is_required)
    return click.Option(
        [name, *names],
        is_flag=kind is bool or None,
        multiple=is_list,
        show_default=shows_default,
        **settings,
    )


def _type(kind: type, bounds: tuple[int | None, int | None]) -> object:
    if kind is Path:
        return click.Path(path_type=Path, readable=False)
    return click.IntRange(*bounds) if bounds != (None, None) else kind
