"""The options of `cut` that say how clips look and what goes beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gaoneng.api.loading import PathLike
from gaoneng.errors import GaonengError
from gaoneng.reel.encoders import SOFTWARE, working_encoder
from gaoneng.reel.style import Style
from gaoneng.reel.treatment import SHAPES, Treatment

# The options that stand for a setting of the style: its table and key.
SETTINGS = {
    "title": ("text", "title"),
    "name": ("text", "name"),
    "danmaku_size": ("danmaku", "size"),
    "danmaku_opacity": ("danmaku", "opacity"),
    "danmaku_area": ("danmaku", "area"),
    "danmaku_speed": ("danmaku", "speed"),
    "crop": ("vertical", "crop"),
    "face": ("vertical", "face"),
}


@dataclass(frozen=True)
class TreatmentOptions:
    """As `gaoneng cut` names them. A switch that is None follows `post`."""

    post: bool = False
    title: str | None = None
    card: bool | None = None
    name: str | None = None
    shape: str | None = None
    vertical: bool = False
    crop: str | float | Sequence[float] | None = None
    face: str | Sequence[float] | None = None
    danmaku: bool | None = None
    danmaku_size: float | None = None
    danmaku_opacity: float | None = None
    danmaku_area: float | None = None
    danmaku_speed: float | None = None
    block: Sequence[str] | None = None
    captions: bool | None = None
    srt: bool | None = None
    xml: bool | None = None
    cover: bool | None = None
    manifest: bool | None = None
    even_loudness: bool | None = None
    style: PathLike | Style | None = None
    reencode: bool = False
    keep_order: bool = False
    """Whether a reel has its clips as they were given, and not in time order."""
    encoder: str = SOFTWARE
    writer: str | None = None
    writer_model: str | None = None

    def treatment(self) -> Treatment:
        """It refuses bad options at once, before any long work."""
        is_placed = self.crop is not None or self.face is not None
        shape = self.shape or ("vertical" if self.vertical or is_placed else "wide")
        if shape not in SHAPES:
            raise GaonengError(f"There is no shape {shape!r}; choose from {', '.join(SHAPES)}")
        if shape == "wide" and (self.vertical or is_placed):
            raise GaonengError("--vertical, --crop and --face do not go with --shape wide")
        if self.writer_model and not self.writer:
            raise GaonengError("--writer-model needs --writer, with the server's address")
        style, writer = self._style(), None
        if self.writer:
            from gaoneng.reel.writer import Writer

            writer = Writer(self.writer, self.writer_model)
        if self.title is not None:
            from gaoneng.reel.lettering import Lettering
            from gaoneng.reel.names import FIELDS, fill

            Lettering().check([fill(self.title, dict.fromkeys(FIELDS, ""))], "--title")
        is_tuned = any(getattr(self, key) is not None for key in SETTINGS if "danmaku" in key)
        return Treatment(
            style,
            SHAPES[shape],
            card=self.title is not None and not self.post if self.card is None else self.card,
            danmaku=self.post or is_tuned if self.danmaku is None else self.danmaku,
            captions=(self.post or None) if self.captions is None else self.captions,
            even_loudness=self._switch(self.even_loudness),
            reencode=self.reencode,
            keep_order=self.keep_order,
            encoder=working_encoder(self.encoder),
            srt=self._switch(self.srt),
            xml=self._switch(self.xml),
            cover=self._switch(self.cover),
            manifest=self._switch(self.manifest),
            writer=writer,
        )

    def _switch(self, given: bool | None) -> bool:
        return self.post if given is None else given

    def _style(self) -> Style:
        style = self.style
        if not isinstance(style, Style):
            style = Style.read(Path(style) if style else None)
        for option, (table, key) in SETTINGS.items():
            if (value := getattr(self, option)) is not None:
                style = style.with_setting(table, key, value, f"--{option.replace('_', '-')}")
        words = [self.block] if isinstance(self.block, str) else self.block or ()
        blocked = [word for each in words for word in each.replace("，", ",").split(",")]
        return style.with_setting(
            "danmaku", "blocked", [*style.danmaku.blocked, *blocked], "--block"
        )
