"""Painting small RGBA images on 8-bit 4:2:0 frames."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gaoneng.media.colour import BT709


class Sprite:
    """An image with even sides, ready to blend: pixel = (pixel * keep + add) / 256."""

    def __init__(self, image: Image.Image, matrix: int, opacity: float = 1) -> None:
        self.width, self.height = image.size
        self._image, self._matrix, self._opacity = image, matrix, opacity

    def __reduce__(self) -> tuple[Any, ...]:
        """Lettering is mostly clear, so it deflates well."""
        pixels = zlib.compress(self._image.tobytes(), 1)
        return _inflated, (pixels, self._image.size, self._matrix, self._opacity)

    @cached_property
    def _layers(self) -> list[tuple[NDArray[np.uint16], NDArray[np.uint16]]]:
        layers = []
        # Halving weighs each pixel's colour by its alpha, so the clear ones tint nothing.
        for each, planes in ((self._image, [0]), (self._image.reduce(2), [1, 2])):
            pixels = np.asarray(each, np.float32)
            keep = np.rint(256 - pixels[..., 3] * np.float32(self._opacity * 256 / 255))
            for *weights, black in _to_yuv(self._matrix)[planes]:
                value = sum(pixels[..., n] * weight for n, weight in enumerate(weights)) + black
                add = (256 - keep) * value + 128
                layers.append((keep.astype(np.uint16), add.astype(np.uint16)))
        return layers

    def paint(self, planes: Sequence[NDArray[np.uint8]], left: int, top: int) -> None:
        for shift, plane, (keep, add) in zip((0, 1, 1), planes, self._layers, strict=True):
            x, y = left >> shift, max(top, 0) >> shift
            behind = plane[y : y + len(keep), max(x, 0) : max(x + keep.shape[1], 0)]
            seen = np.s_[: len(behind), max(-x, 0) : max(-x, 0) + behind.shape[1]]
            mixed = behind * keep[seen]
            mixed += add[seen]
            mixed >>= 8
            behind[:] = mixed


Placed = tuple[Sprite, int, int]
"""A sprite with its left and top."""


class Overlay(Protocol):
    def during(self, times: Sequence[float]) -> Iterator[list[Placed]]:
        """What is on screen at each of these rising times in the video."""


@dataclass(frozen=True)
class Screens:
    """What some overlays show at each of some times, the last on top. It is drawn as it is read."""

    overlays: Sequence[Overlay]
    times: Sequence[float]

    def __iter__(self) -> Iterator[list[Placed]]:
        layers = [each.during(self.times) for each in self.overlays]
        return ([placed for layer in layers for placed in next(layer)] for _ in self.times)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine gets them ready drawn, as its fonts may differ."""
        return list, (list(self),)


def burn(
    frames: Iterable[av.VideoFrame], screens: Iterable[Sequence[Placed]]
) -> Iterator[av.VideoFrame]:
    """Each frame with its screen painted on it."""
    for frame, screen in zip(frames, screens, strict=False):
        if not screen:
            yield frame
            continue
        # A copy, since the decoder still predicts from its own frames.
        painted = av.VideoFrame(frame.width, frame.height, "yuv420p")
        planes = _planes(painted)
        for plane, source in zip(planes, _planes(frame), strict=True):
            plane[:] = source
        for sprite, left, top in screen:
            sprite.paint(planes, left, top)
        yield painted


def _inflated(pixels: bytes, size: tuple[int, int], matrix: int, opacity: float) -> Sprite:
    return Sprite(Image.frombytes("RGBA", size, zlib.decompress(pixels)), matrix, opacity)


def _planes(frame: av.VideoFrame) -> list[NDArray[np.uint8]]:
    if any(plane.line_size < 0 for plane in frame.planes):  # upside down in memory, after vflip
        frame = av.VideoFrame.from_ndarray(frame.to_ndarray(), "yuv420p")
    return [
        np.ndarray(
            (plane.height, plane.width), np.uint8, memoryview(plane), 0, (plane.line_size, 1)
        )
        for plane in frame.planes
    ]


def _to_yuv(matrix: int) -> NDArray[np.float32]:
    """For each plane, the weights of R, G and B, then black's level (ITU-R BT.709 or BT.601)."""
    red, blue = (0.2126, 0.0722) if matrix == BT709 else (0.299, 0.114)
    luma = np.array([red, 1 - red - blue, blue])
    rows = [219 * luma, 112 * ([0, 0, 1] - luma) / (1 - blue), 112 * ([1, 0, 0] - luma) / (1 - red)]
    return np.column_stack([np.array(rows) / 255, [16, 128, 128]]).astype(np.float32)
