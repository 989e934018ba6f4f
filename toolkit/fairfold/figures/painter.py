"""Redraw a figure quickly: axes, ticks and labels are painted once, and only the marks anew."""

import io
from collections.abc import Hashable
from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

MAX_BACKDROPS = 24


class Painter:
    """What the figure holds now is its backdrop. Whatever is added later lasts until `wipe`.

    Titles may change freely. A change of limits, ticks or axis labels costs one full repaint.
    """

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self._canvas = cast(FigureCanvasAgg, figure.canvas)
        self._lasting = {child for axes in figure.axes for child in axes.get_children()}
        self._backdrops: dict[Hashable, Any] = {}

    def wipe(self) -> None:
        for axes in self.figure.axes:
            for mark in self._marks(axes):
                mark.remove()
            axes.containers.clear()
            axes.set_prop_cycle(None)

    def png(self) -> bytes:
        fresh = [mark for axes in self.figure.axes for mark in self._marks(axes)]
        self._restore_backdrop(fresh)
        for mark in [*sorted(fresh, key=Artist.get_zorder), *self._titles()]:
            self.figure.draw_artist(mark)
        return encode_png(self._canvas)

    def _marks(self, axes: Axes) -> list[Artist]:
        return [child for child in axes.get_children() if child not in self._lasting]

    def _titles(self) -> list[Text]:
        return [
            child
            for axes in self.figure.axes
            for child in axes.get_children()
            if isinstance(child, Text) and child in self._lasting and child not in axes.texts
        ]

    def _restore_backdrop(self, marks: list[Artist]) -> None:
        key = tuple(_frame_of(axes) for axes in self.figure.axes)
        if key not in self._backdrops:
            if len(self._backdrops) == MAX_BACKDROPS:
                self._backdrops.clear()
            self._backdrops[key] = self._paint_backdrop(marks)
        pixels, positions = self._backdrops[key]
        for axes, position in zip(self.figure.axes, positions, strict=True):
            if axes.get_position().bounds != position.bounds:
                axes.set_position(position, which="active")
                axes.set_in_layout(True)
        self._canvas.restore_region(pixels)

    def _paint_backdrop(self, marks: list[Artist]) -> Any:
        shown = [mark for mark in marks if mark.get_visible()]
        for mark in shown:
            mark.set_visible(False)
        # A clear title still claims its room in the layout.
        for title in self._titles():
            title.set_alpha(0)
        self._canvas.draw()
        for title in self._titles():
            title.set_alpha(None)
        for mark in shown:
            mark.set_visible(True)
        positions = [axes.get_position().frozen() for axes in self.figure.axes]
        return self._canvas.copy_from_bbox(self.figure.bbox), positions


def _frame_of(axes: Axes) -> Hashable:
    ticks = [
        (axis.get_label_text(), *axis.get_major_formatter().format_ticks(axis.get_majorticklocs()))
        for axis in (axes.xaxis, axes.yaxis)
    ]
    return axes.get_xlim(), axes.get_ylim(), axes.get_visible(), *ticks


def encode_png(canvas: FigureCanvasAgg) -> bytes:
    """Return the canvas as it stands, compressed lightly because speed matters more than size."""
    buffer = io.BytesIO()
    pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    pixels.convert("RGB").save(buffer, "png", compress_level=1)
    return buffer.getvalue()
