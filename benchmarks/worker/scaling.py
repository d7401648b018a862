"""CPU for each event as workers, partitions and entities grow."""

from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Final, NamedTuple

from benchmarks.tables import print_table
from benchmarks.worker.lab import Lab
from benchmarks.workload import records_of

_ROUND: Final = 45_000
_ROUNDS: Final = 3


class _Case(NamedTuple):
    workers: int = 1
    partitions: int = 4
    entities: int = 100


_CASES: Final = (_Case(), _Case(workers=4), _Case(partitions=64), _Case(entities=100_000))


def scaling(brokers: str, work: Path, data: Path) -> None:
    """The cases take turns, so that a change in the machine's speed falls on all of them."""
    labs = {case: Lab(brokers, work, case.partitions) for case in _CASES}
    costs: dict[_Case, list[float]] = {case: [] for case in _CASES}
    with ExitStack() as running:
        for case, lab in labs.items():
            running.enter_context(lab.serving("--workers", str(case.workers)))
        for _ in range(1 + _ROUNDS):
            for case, lab in labs.items():
                cpu, _ = lab.work_off(records_of(data, "tweets", lab.sent, _ROUND, case.entities))
                costs[case].append(cpu / _ROUND * 1e6)

    cost = {case: median(timed) for case, (_, *timed) in costs.items()}
    print_table(
        "CPU for each tweet",
        ["Workers", "Source partitions", "Entities", "µs", "Change"],
        ([*case, f"{own:.0f}", f"{own / cost[_Case()] - 1:+.0%}"] for case, own in cost.items()),
    )
