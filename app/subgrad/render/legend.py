"""A panel's title and legend as HTML."""

from functools import lru_cache
from typing import Any, NamedTuple

from subgrad.figures.marks import Mark
from subgrad.figures.scene import Panel
from subgrad.render.templating import environment


class Swatch(NamedTuple):
    """All that a legend shows of a mark."""

    name: str
    kind: str
    role: str
    opacity: float
    dash: str
    symbol: str
    hollow: bool


def swatch(mark: Mark) -> Swatch:
    looks = getattr(mark, "dash", ""), getattr(mark, "symbol", ""), getattr(mark, "hollow", False)
    return Swatch(mark.name, type(mark).__name__.lower(), mark.role, mark.opacity, *looks)


def heading(panel: Panel) -> str:
    return _written(panel.title, tuple(map(swatch, panel.legend.values())))


@lru_cache(maxsize=256)
def _written(title: str, swatches: tuple[Swatch, ...]) -> str:
    """Kept, as a slider seldom changes it."""
    macros: Any = environment().get_template("parts/legend.html").module
    return str(macros.heading(title, swatches))
