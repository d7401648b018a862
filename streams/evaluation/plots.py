"""Line plots on the unit square, as SVG that needs no script."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Final

Line = Sequence[tuple[float, float]]

_SIDE: Final = 240
_TICKS: Final = (0, 0.25, 0.5, 0.75, 1)
_COLOURS: Final = 6  # The style sheet's `series-N`.


def plot(title: str, across: str, up: str, lines: Iterable[Line], *, dots: bool = False) -> str:
    """A figure with the diagonal marked. Lines are coloured by their order, as in `legend`."""
    shapes = "".join(_line(number, line, dots) for number, line in enumerate(lines))
    return (
        f"<figure><figcaption>{escape(title)}</figcaption>"
        f'<svg viewBox="-48 -10 {_SIDE + 66} {_SIDE + 52}" role="img" aria-label="{escape(title)}">'
        f'{"".join(_grid())}<path class="diagonal" d="M0 {_SIDE}L{_SIDE} 0"/>{shapes}'
        f'<text x="{_SIDE / 2}" y="{_SIDE + 36}">{escape(across)}</text>'
        f'<text transform="rotate(-90)" x="{-_SIDE / 2}" y="-36">{escape(up)}</text></svg></figure>'
    )


def legend(names: Iterable[str]) -> str:
    items = (f'<li class="{_series(n)}">{escape(name)}</li>' for n, name in enumerate(names))
    return f'<ul class="legend">{"".join(items)}</ul>'


def _series(number: int) -> str:
    return f"series-{number % _COLOURS}"


def _grid() -> Iterator[str]:
    for tick in _TICKS:
        x, y = tick * _SIDE, (1 - tick) * _SIDE
        yield f'<path class="grid" d="M{x} 0V{_SIDE}M0 {y}H{_SIDE}"/>'
        yield f'<text x="{x}" y="{_SIDE + 17}">{tick:.0%}</text>'
        yield f'<text x="-18" y="{y + 4}">{tick:.0%}</text>'


def _line(number: int, line: Line, dots: bool) -> str:
    points = [(round(x * _SIDE, 1), round((1 - y) * _SIDE, 1)) for x, y in line]
    marks = "".join(f'<circle cx="{x}" cy="{y}" r="3"/>' for x, y in points) if dots else ""
    path = " ".join(f"{x},{y}" for x, y in points)
    return f'<g class="{_series(number)}"><polyline points="{path}"/>{marks}</g>'
