"""A three-dimensional panel, seen through Plotly's lens so that a camera carries over."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from subgrad.errors import InputError
from subgrad.figures.marks import Surface
from subgrad.figures.scene import Axis, Panel
from subgrad.optim.problem import Array
from subgrad.render.still.lettering import measure, shorten
from subgrad.render.still.plane import TICK_SIZE
from subgrad.render.still.sheet import Box, Sheet
from subgrad.render.still.ticks import share, ticks
from subgrad.render.theme import BOX_SIDES, CAMERA_CENTRE, FONT_SIZE
from subgrad.render.traces import home_camera

Camera = tuple[float, ...]
MOST_STEPS = 5
LABEL_ROOM = np.array([130, 50])
FOCAL_LENGTH = 0.5 / math.tan(math.pi / 8)
"""In heights of the picture: Plotly's vertical field of view is 45°."""
NEAREST, FARTHEST = 1.0, 1000.0
"""The eye stays outside the box, where nothing lies behind it."""


def eye_of(panel: Panel, camera: Camera | None) -> Array:
    given = camera or home_camera(panel)
    distance = math.hypot(*given)
    if not 0 < distance < math.inf:
        raise InputError("camera", "Give three finite numbers that are not all zero.")
    return np.array([part / distance * min(max(distance, NEAREST), FARTHEST) for part in given])


@dataclass(frozen=True)
class Space:
    panel: Panel
    box: Box
    eye: Array
    snug: bool
    """Fill the box. A poster does not, as the live plot leaves room for turning."""

    @cached_property
    def axes(self) -> tuple[Axis, Axis, Axis]:
        if self.panel.z:
            return self.panel.x, self.panel.y, self.panel.z
        surface = next(mark for mark in self.panel.marks if isinstance(mark, Surface))
        heights = surface.coordinates["z"]
        return self.panel.x, self.panel.y, Axis("", np.nanmin(heights), np.nanmax(heights))

    @cached_property
    def directions(self) -> Array:
        """Right, down and ahead from the eye, as columns."""
        bearing = math.atan2(self.eye[1], self.eye[0])
        ahead = (CAMERA_CENTRE - self.eye) / math.dist(CAMERA_CENTRE, self.eye)
        right = np.array([-math.sin(bearing), math.cos(bearing), 0])
        return np.column_stack([right, np.cross(ahead, right), ahead])

    def perspective(self, shares: ArrayLike) -> Array:
        seen = ((np.asarray(shares) - 0.5) * BOX_SIDES - self.eye) @ self.directions
        flat: Array = seen[..., :2] / seen[..., 2:]
        return flat

    @cached_property
    def framing(self) -> tuple[float, Array]:
        """The scale from `perspective` to pixels, and where its origin falls."""
        centre = np.array(self.box.centre)
        if not self.snug:
            return FOCAL_LENGTH * self.box.height, centre
        corners = self.perspective(list(product((0, 1), repeat=3)))
        room = np.maximum(self.box.bbox().size - LABEL_ROOM, 1)
        scale = np.min(room / np.ptp(corners, axis=0))
        middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
        return scale, centre - middle * scale - [0, FONT_SIZE]

    def project(self, shares: ArrayLike) -> Array:
        """Pixels for points given as shares of the three axes."""
        scale, origin = self.framing
        return self.perspective(shares) * scale + origin

    def place(self, x: ArrayLike, y: ArrayLike, z: ArrayLike | None = None) -> Array:
        """Pixels, with NaN for a point outside the box. Without z, points lie on the floor."""
        values = (x, y, self.axes[2].low if z is None else z)
        shares = np.column_stack(np.broadcast_arrays(*map(share, self.axes, values)))
        shares[~(np.abs(shares - 0.5) <= 0.51).all(axis=1)] = np.nan
        return self.project(shares)

    def draw_axes(self, sheet: Sheet) -> None:
        far = (self.eye < 0).astype(np.float64)
        sheet.segments(self.project(self.grid_on_walls(far)), "grid")
        near = 1 - far
        corners = np.array([[near[0], far[1], 0], [far[0], near[1], 0]])
        leftmost = corners[np.argmin(self.project(corners)[:, 0])]
        starts = np.array([[0, near[1], far[2]], [near[0], 0, far[2]], leftmost])
        taken: list[Box] = []
        for axis, start, along in zip(self.axes, starts, np.eye(3), strict=True):
            self.draw_edge(sheet, axis, start, along, taken)

    def grid_on_walls(self, far: Array) -> Array:
        lines = []
        for index, axis in enumerate(self.axes):
            for at in ticks(axis, MOST_STEPS):
                corner = np.where(np.arange(3) == index, at, far)
                for other in {0, 1, 2} - {index}:
                    lines.append([corner, np.where(np.arange(3) == other, 1 - far, corner)])
        return np.reshape(lines, (-1, 2, 3))

    def draw_edge(
        self, sheet: Sheet, axis: Axis, start: Array, along: Array, taken: list[Box]
    ) -> None:
        first, middle, last = self.project([start, start + along / 2, start + along])
        length = math.dist(first, last)
        if length < 3 * FONT_SIZE:
            return
        sheet.segments([first, last], "rule")
        outward = (last - first)[::-1] * [1, -1] / length
        outward *= math.copysign(1, outward @ (middle - self.box.centre))

        def write(words: str, at: Array, gap: float, size: float, upright: bool = False) -> float:
            """Set `words` outside the edge unless that spot is taken; return how far they reach."""
            extent = np.array([measure(words, size) + 4, size + 2])[:: -1 if upright else 1]
            depth = float(np.abs(outward) @ extent)
            corner = at + outward * (gap + depth / 2) - extent / 2
            inside = np.clip(corner, self.box.bbox().min, self.box.bbox().max - extent)
            spot = Box(*inside, *extent)
            strays = math.dist(corner, inside) > 2 * size
            if not strays and not any(spot.bbox().overlaps(other.bbox()) for other in taken):
                taken.append(spot)
                sheet.text(*spot.centre, words, "muted", size, align="center", upright=upright)
            return gap + depth

        reaches = [
            write(label, self.project(start + along * at), 3, TICK_SIZE)
            for at, label in ticks(axis, MOST_STEPS).items()
        ]
        upright = bool(along[2])
        words = shorten(axis.label, self.box.height if upright else self.box.width / 3, FONT_SIZE)
        write(words, middle, max(reaches, default=0) + 3, FONT_SIZE, upright)
