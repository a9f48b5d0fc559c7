"""Colour tags, and the filters that carry a picture between HDR and ordinary video."""

from typing import NamedTuple

import av
from av.video.reformatter import ColorRange, ColorTrc

RGB, BT709, UNSPECIFIED, BT601 = 0, 1, 2, 6


class Transfer(NamedTuple):
    """FFmpeg expressions of `X`, between a signal (0 to 1) and light (1 at paper white)."""

    to_light: str
    to_signal: str


# From ITU-R BT.2100, with paper white where BT.2408 puts it: 203 nits, or 75% of an HLG signal.
_P, _Q = "pow(X,1/78.84375)", "pow(X*0.0203,0.1593018)"
_E = "pow(X,1/1.2)*0.265"
HDR: dict[int, Transfer] = {
    ColorTrc.SMPTE2084: Transfer(
        f"pow(max({_P}-0.8359375,0)/(18.8515625-18.6875*{_P}),1/0.1593018)/0.0203",
        f"pow((0.8359375+18.8515625*{_Q})/(1+18.6875*{_Q}),78.84375)",
    ),
    ColorTrc.ARIB_STD_B67: Transfer(
        "pow(if(lte(X,0.5),X*X/3,(exp((X-0.5599107)/0.1788328)+0.2846689)/12)/0.265,1.2)",
        f"if(lte({_E},1/12),sqrt(3*{_E}),0.1788328*log(12*{_E}-0.2846689)+0.5599107)",
    ),
}
SDR = Transfer("pow(X,2.4)", "pow(X,1/2.4)")
ROLL_OFF = "if(lte(X,0.6),X,0.6+0.4*tanh((X-0.6)/0.4))"  # highlights are compressed, not clipped
# Between the primaries of BT.2020 and BT.709 (ITU-R BT.2407 and BT.2087).
NARROWER = "1.6605:-0.5876:-0.0728:0:-0.1246:1.1329:-0.0083:0:-0.0182:-0.1006:1.1187"
WIDER = "0.6274:0.3293:0.0433:0:0.0691:0.9195:0.0114:0:0.0164:0.0880:0.8956"


class Colour(NamedTuple):
    """Tags as ITU-T H.273 numbers them, under the names that frames and codecs use."""

    colorspace: int = BT709
    color_primaries: int = BT709
    color_trc: int = BT709
    color_range: int = ColorRange.MPEG

    @classmethod
    def of(cls, tagged: av.VideoFrame | av.VideoCodecContext) -> Colour:
        return cls(*(getattr(tagged, name) for name in cls._fields))

    def tag(self, target: av.VideoFrame | av.VideoCodecContext) -> None:
        for name, value in self._asdict().items():
            setattr(target, name, value)


def relighting(source: Colour, target: Colour) -> list[str]:
    """Filters on 16-bit RGB; none if both are ordinary, or the same kind of HDR.

    The `scale` filter can do this too, but takes seconds to start and leaves the picture dim.
    """
    old, new = (HDR.get(colour.color_trc, SDR) for colour in (source, target))
    if old == new:
        return []
    light = old.to_light if old == SDR else ROLL_OFF.replace("X", f"({old.to_light})")
    gamut = [f"colorchannelmixer={WIDER if old == SDR else NARROWER}"] * (SDR in (old, new))
    return ["format=rgb48", _table(light), *gamut, _table(new.to_signal)]


def _table(curve: str) -> str:
    values = "65535*" + curve.replace("X", "(val/65535)")
    return f"lutrgb=r={values}:g={values}:b={values}"
