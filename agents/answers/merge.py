"""The partitions' counts added up by name, and what the sums mean."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any, Final

import numpy as np
from msgspec.structs import asdict

from reviewstream.agents.answers.questions import Lines, Tally
from reviewstream.agents.store.columns import keys as k
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.long_tail import may_hold, slots_of
from reviewstream.agents.store.windows import Period
from reviewstream.schemas.answers import AspectRow, Counts

_Z_95: Final = 1.96


class Merged:
    """Lines added up by name. `places` says where each part's names went."""

    def __init__(self, parts: Sequence[Lines], periods: int) -> None:
        place: dict[str, int] = defaultdict(count().__next__)
        self.places = [np.fromiter(map(place.__getitem__, part.names), np.int64) for part in parts]
        self.names = list(place)
        self.counts = np.zeros((periods, len(self.names), k.SLOTS), np.int64)
        for part, places in zip(parts, self.places, strict=True):
            self.counts[:, places] += part.counts(periods)


class Totals:
    """The subjects of a period, and of the one before it if there is one.

    A subject with any of its mentions in `other` is moved there whole, so every row is exact.
    """

    def __init__(self, tallies: Sequence[Tally], periods: Sequence[Period]) -> None:
        self.models = Merged([tally.models for tally in tallies], len(periods))
        subjects = Merged([tally.subjects for tally in tallies], len(periods))
        self.names, self.counts = subjects.names, subjects.counts
        self.exact = np.ones((len(periods), len(self.names)), bool)
        self._categories = np.full(len(self.names), None)
        slots = slots_of(self.names if any(any(tally.folded) for tally in tallies) else [])
        for tally, places in zip(tallies, subjects.places, strict=True):
            self._categories[places] = tally.categories
            exact_from = np.frombuffer(tally.exact_from, np.int64)
            for number, period in enumerate(periods):
                doubted = np.zeros(len(self.names), bool)
                if any(tally.folded):
                    doubted = may_hold(tally.folded[number], slots)
                doubted[places] = exact_from > period.start
                self.exact[number] &= ~doubted
        hidden = self.counts[0, ~self.exact[0]].sum(axis=0)
        self.other = counts_of(sum((np.array(tally.other) for tally in tallies), hidden))
        self.counts[0, ~self.exact[0]] = 0

    def trend(self, place: int) -> dict[str, Any]:
        return trend(self.counts[: self.exact[:, place].sum(), place])

    def aspect(self, place: int) -> AspectRow:
        name, category = self.names[place], self._categories[place]
        return AspectRow(**self.trend(place), aspect=name, category=category)


def counts_of(line: Ints) -> Counts:
    return Counts(*line[: k.SKIPPED].tolist())


def trend(lines: Ints) -> dict[str, Any]:
    """The fields of a `Trend`, from a period's counts and, if known, those of the one before."""
    counts = counts_of(lines[0])
    previous = counts_of(lines[1]) if len(lines) > 1 else None
    net, net_before = _net(counts), _net(previous) if previous else None
    low, high = (None, None) if net is None else _interval(counts)
    change = None if net is None or net_before is None else net - net_before
    figures = {"net": net, "net_low": low, "net_high": high, "change": change}
    rounded = {name: figure and round(figure, 4) for name, figure in figures.items()}
    return {**asdict(counts), **rounded, "previous": previous}


def _net(counts: Counts) -> float | None:
    return (counts.positive - counts.negative) / counts.total if counts.total else None


def _interval(counts: Counts) -> tuple[float, float]:
    """One added mention of each sign keeps it honest when mentions are few or unanimous."""
    size = counts.total + 2
    centre = (counts.positive - counts.negative) / size
    reach = _Z_95 * math.sqrt(((size - counts.neutral) / size - centre**2) / size)
    return max(centre - reach, -1.0), min(centre + reach, 1.0)
