"""A user's style: how clips look, sound and are named. It is kept in one small TOML file."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from gaoneng.errors import GaonengError
from gaoneng.files import read_toml
from gaoneng.home import home_folder
from gaoneng.media.framing import Box
from gaoneng.reel.names import DEFAULT_NAME, check_template

FORMAT = 1
LONGEST_TITLE = 200  # characters
SMALLEST_BOX = 0.02  # of the picture's sides

Check = Callable[[Any], Any]
"""Gives a setting's value in its own type, or raises a `ValueError` that says what is wanted."""


def _setting(default: Any, check: Check) -> Any:
    return field(default=default, metadata={"check": check})


def _number(least: float, most: float) -> Check:
    def check(value: Any) -> float:
        if type(value) not in (int, float) or not least <= value <= most:
            raise ValueError(f"takes a number from {least:g} to {most:g}")
        return float(value)

    return check


def _text(pattern: str, wanted: str) -> Check:
    def check(value: Any) -> str:
        if not (isinstance(value, str) and re.fullmatch(pattern, value.strip(), re.S)):
            raise ValueError(f"takes {wanted}")
        return value.strip()

    return check


def _template(longest: int, least: int = 1) -> Check:
    text = _text(f".{{{least},{longest}}}", f"{least} to {longest} characters")
    return lambda value: check_template(text(value))


def _words(value: Any) -> tuple[str, ...]:
    if not (isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)):
        raise ValueError('takes a list of words, such as ["one", "two"]')
    return tuple(filter(None, map(str.strip, value)))


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("takes true or false")
    return value


def _place(*counts: int) -> Check:
    """Percentages of the picture, as a list or with commas between. Empty for none."""

    def check(value: Any) -> tuple[float, ...]:
        parts = re.findall(r"[^\s,，%]+", value) if isinstance(value, str) else value
        try:
            numbers = tuple(map(float, parts if isinstance(parts, list | tuple) else [parts]))
        except TypeError, ValueError:
            numbers = (-1,)
        fits = len(numbers) in (0, *counts) and all(0 <= each <= 100 for each in numbers)
        if fits and len(numbers) == 4:
            left, top, width, height = numbers
            fits = (
                min(width, height) >= 100 * SMALLEST_BOX and max(left + width, top + height) < 101
            )
        if not fits:
            centre = ", or one for the centre of a full-height crop" * (1 in counts)
            raise ValueError(
                f"takes percentages of the picture: LEFT,TOP,WIDTH,HEIGHT as in 70,60,30,40{centre}"
            )
        return numbers

    return check


def box_of(percentages: tuple[float, ...]) -> Box | None:
    if len(percentages) != 4:
        return None
    left, top, width, height = (each / 100 for each in percentages)
    return Box(left, top, min(width, 1 - left), min(height, 1 - top))


_colour = _text("#[0-9a-fA-F]{6}", 'a colour such as "#ffe14d"')
_ratio = _text("16:9|16:10|4:3|1:1|3:4|9:16", "16:9, 16:10, 4:3, 1:1, 3:4 or 9:16")


@dataclass(frozen=True)
class TextStyle:
    title: str = _setting("{title}", _template(LONGEST_TITLE))
    name: str = _setting(DEFAULT_NAME, _template(LONGEST_TITLE))
    description: str = _setting("{streamer} {date} {room}\n{quotes}", _template(2000, least=0))
    tags: tuple[str, ...] = _setting((), _words)
    colour: str = _setting("#ffe14d", _colour)
    """Of headlines and covers."""


@dataclass(frozen=True)
class DanmakuStyle:
    size: float = _setting(1.0, _number(0.5, 3))
    opacity: float = _setting(0.8, _number(0.1, 1))
    area: float = _setting(0.25, _number(0.05, 1))
    speed: float = _setting(1.0, _number(0.25, 4))
    blocked: tuple[str, ...] = _setting((), _words)


@dataclass(frozen=True)
class CaptionStyle:
    size: float = _setting(1.0, _number(0.5, 2))
    colour: str = _setting("#ffffff", _colour)


@dataclass(frozen=True)
class VerticalStyle:
    headline: bool = _setting(True, _switch)
    crop: tuple[float, ...] = _setting((), _place(1, 4))
    face: tuple[float, ...] = _setting((), _place(4))


@dataclass(frozen=True)
class CoverStyle:
    wide: str = _setting("16:9", _ratio)
    vertical: str = _setting("3:4", _ratio)


@dataclass(frozen=True)
class SoundStyle:
    loudness: float = _setting(-16.0, _number(-36, -8))
    """LUFS."""


@dataclass(frozen=True)
class Style:
    """A field for each table of the file."""

    text: TextStyle = field(default_factory=TextStyle)
    danmaku: DanmakuStyle = field(default_factory=DanmakuStyle)
    captions: CaptionStyle = field(default_factory=CaptionStyle)
    vertical: VerticalStyle = field(default_factory=VerticalStyle)
    cover: CoverStyle = field(default_factory=CoverStyle)
    sound: SoundStyle = field(default_factory=SoundStyle)

    def with_setting(self, table: str, key: str, value: Any, called: str) -> Style:
        """`called` is the setting's name in a message."""
        section = getattr(self, table)
        (check,) = (each.metadata["check"] for each in fields(section) if each.name == key)
        try:
            changed: dict[str, Any] = {table: replace(section, **{key: check(value)})}
        except ValueError as error:
            raise GaonengError(f"{called} {error}") from None
        return replace(self, **changed)

    @classmethod
    def of(cls, tables: Mapping[str, Any], source: str) -> Style:
        """The defaults, changed by the tables of a style file."""
        style = cls()
        known = [f"{table}.{key}" for table, keys in asdict(style).items() for key in keys]
        if tables.get("format", FORMAT) != FORMAT:
            raise GaonengError(f"{source} is a style of a newer gaoneng; upgrade, or remove it")
        for table, keys in tables.items():
            if table == "format":
                continue
            for key, value in keys.items() if isinstance(keys, Mapping) else [("", keys)]:
                if (name := f"{table}.{key}".rstrip(".")) not in known:
                    (nearest,) = get_close_matches(name, known, 1, 0)
                    raise GaonengError(f"{source} has no setting {name}; the nearest is {nearest}")
                style = style.with_setting(table, key, value, f"{source}: {name}")
        return style

    @classmethod
    def read(cls, path: Path | None = None) -> Style:
        """From `path`; else the user's own style, if there is one."""
        if path is None:
            return cls.read(own_style_path()) if own_style_path().exists() else cls()
        return cls.of(read_toml(path, "a style file"), str(path))


def own_style_path() -> Path:
    return home_folder() / "style.toml"
