"""How each room's clips are made: the watcher's own options, changed by a file of rooms."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from gaoneng.api.finding import find
from gaoneng.api.following import choice_of
from gaoneng.api.treating import TreatmentOptions
from gaoneng.api.user_command import command_words
from gaoneng.comments import Reading
from gaoneng.comments.clock import parse_time
from gaoneng.errors import GaonengError
from gaoneng.files import read_toml
from gaoneng.home import home_folder
from gaoneng.methods.registry import method_class

FORMAT = 1
# What a room may set, by the kind of its value.
SWITCHES = (
    *("skip", "live", "transcribe", "all", "sync", "post", "card", "vertical", "danmaku"),
    *("captions", "srt", "xml", "cover", "even_loudness", "reencode"),
)
TIMES = ("length", "total", "before", "after", "offset")
NUMBERS = ("top", "danmaku_size", "danmaku_opacity", "danmaku_area", "danmaku_speed")
PATHS = ("style", "model")
TEXTS = (*PATHS, "run", "title", "name", "shape", "crop", "face", "block", "language")


@dataclass(frozen=True)
class RoomOptions:
    finding: dict[str, Any]
    """The keywords of `find`."""
    cutting: dict[str, Any]
    """The fields of `TreatmentOptions`."""
    reading: Reading = Reading()  # noqa: RUF009  (it is frozen)
    skip: bool = False
    live: bool = True
    transcribe: bool = False
    language: str | None = None
    run: str | None = None
    cluster: str | None = None

    def changed(self, options: Mapping[str, Any]) -> RoomOptions:
        """A wrong value is refused now, and not when the night is over."""
        own = {each.name for each in fields(self)} & options.keys()
        treatment = {each.name for each in fields(TreatmentOptions)} & options.keys()
        finding = options.keys() - own - treatment - {"offset"}
        inspect.signature(find).bind(None, **dict.fromkeys(finding))
        room = replace(
            self,
            finding=self.finding | {name: options[name] for name in finding},
            cutting=self.cutting | {name: options[name] for name in treatment},
            **{name: options[name] for name in own},
        )
        if "offset" in options:
            room = replace(room, reading=replace(room.reading, offset=options["offset"]))
        choice_of(room.finding)
        if method := room.finding.get("method"):
            method_class(method)
        TreatmentOptions(**room.cutting).treatment()
        if room.run:
            command_words(room.run)
        return room


class Rooms:
    """`path` is the file of rooms; by default rooms.toml in gaoneng's home, if there is one."""

    def __init__(self, options: Mapping[str, Any], path: Path | None = None) -> None:
        self._usual = RoomOptions({}, {}).changed(options)
        self._rooms: dict[str, RoomOptions] = {}
        own = home_folder() / "rooms.toml"
        if path or own.exists():
            self._read(path or own)

    def _read(self, path: Path) -> None:
        tables = read_toml(path, "a file of rooms")
        if tables.pop("format", FORMAT) != FORMAT:
            raise GaonengError(f"{path} was written by a newer gaoneng; upgrade to read it")
        for room, table in tables.items():
            if not isinstance(table, dict):
                raise GaonengError(f'{path}: put {room} under a room, as in ["22603245"]')
            try:
                typed = {key.replace("-", "_"): value for key, value in table.items()}
                values = {key: _value(key, value, path) for key, value in typed.items()}
                self._rooms[room.casefold()] = self._usual.changed(values)
            except GaonengError as error:
                raise GaonengError(f"{path}, [{room}]: {error}") from None

    def of(self, room: str, streamer: str) -> RoomOptions:
        named = (self._rooms.get(name.casefold()) for name in (room, streamer))
        return next(filter(None, named), self._usual)


def _value(key: str, value: object, file: Path) -> object:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if key not in (known := (*SWITCHES, *TIMES, *NUMBERS, *TEXTS)):
        (nearest,) = get_close_matches(key, known, 1, 0)
        raise GaonengError(f"there is no setting {key}; the nearest is {nearest}")
    if key in SWITCHES and not isinstance(value, bool):
        raise GaonengError(f"{key} must be true or false")
    if key in NUMBERS and not (isinstance(value, int) if key == "top" else is_number):
        raise GaonengError(f"{key} must be a number")
    if key in TIMES and not is_number:
        try:
            return parse_time(str(value))
        except ValueError:
            raise GaonengError(f'{key} must be a time, such as 90, "1:30" or "5m"') from None
    if key in TEXTS and not isinstance(value, str):
        if key not in ("block", "crop", "face") or isinstance(value, dict):
            raise GaonengError(f"{key} must be text in quotes")
        return ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return file.absolute().parent / Path(str(value)).expanduser() if key in PATHS else value
