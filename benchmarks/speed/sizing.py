"""Workers for a given load, from one worker's measured pace."""

from collections.abc import Mapping
from math import ceil
from typing import Final

from benchmarks.speed.contenders import PROFILES
from benchmarks.speed.race import Pace
from benchmarks.tables import print_table
from benchmarks.workload import SHAPES

_RATES: Final = (1_000, 10_000, 100_000, 1_000_000)
# The rest of each core keeps latency low, and works off a backlog after an outage.
_LOAD: Final = 0.5


def print_sizing(paces: Mapping[str, Mapping[str, Pace]]) -> None:
    """A star marks what is extrapolated beyond the one worker that was measured."""

    def workers(rate: int, pace: Pace) -> str:
        count = ceil(rate / (_LOAD * pace.per_cpu_second))
        return f"{count:,} \\*" if count > 1 else "1"

    columns = {f"{PROFILES[n]}, {shape}": paces[n][shape] for n in PROFILES for shape in SHAPES}
    rows = ([f"{rate:,}", *(workers(rate, pace) for pace in columns.values())] for rate in _RATES)
    print_table("Workers at half load", ["Events a second", *columns], rows)
