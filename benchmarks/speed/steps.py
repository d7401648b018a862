"""Where each microsecond of an event goes."""

import gc
import time
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Final
from unittest.mock import patch

from benchmarks.speed.contenders import DEFAULT, FAST, PROFILES, ROUNDS
from benchmarks.speed.race import Pace
from benchmarks.tables import print_table
from benchmarks.workload import SHAPES, texts_of
from reviewstream.models import Analyzer
from reviewstream.schemas.events import Review
from reviewstream.schemas.settings import Settings

_SETUPS: Final = {
    DEFAULT: ("lstm", "tagger", Settings().emit),
    FAST: ("dffnn", "none", ("sentiment",)),
}
_STEPS: Final = {
    "tokenize": "Tokenize",
    "preprocessed": "Preprocessed event",
    "features": "Features and their event",
    "model": "Network, with any features not yet made",
    "aspects": "Aspects and categories",
    "other": "Classified event",
}
_BATCHES: Final = {"tweets": 2000, "reviews": 500}


def time_steps(data: Path, paces: Mapping[str, Mapping[str, Pace]]) -> None:
    """The analysis is timed in this process, and the rest of the worker's time is the stream's."""
    columns = {}
    for name, shape in ((name, shape) for name in _SETUPS for shape in SHAPES):
        steps, whole = _analysis_micros(name, data, shape), 1e6 / paces[name][shape].per_cpu_second
        cells = [*(steps[step] for step in _STEPS), whole - steps.total(), whole]
        columns[f"{PROFILES[name]}, {shape}"] = [f"{n:.1f}" for n in cells]
    names = [*_STEPS.values(), "Kafka, JSON and tables", "All"]
    print_table(
        "µs of CPU an event", ["Step", *columns], zip(names, *columns.values(), strict=True)
    )


def _analysis_micros(profile: str, data: Path, shape: str) -> Counter[str]:
    model, aspects, stages = _SETUPS[profile]
    analyzer, texts, now = Analyzer(model, aspects), texts_of(data, shape), datetime.now(UTC)
    size, count = _BATCHES[shape], ROUNDS[profile][shape]
    gc.freeze()
    micros: Counter[str] = Counter()
    # The texts of the race's first two rounds, so that the tokenizer's table is as warm.
    for first in range(0, 2 * count, size):
        batch = [
            Review(id="id", entity="entity", text=texts[place % len(texts)], created_at=now)
            for place in range(first, first + size)
        ]
        with patch("time.perf_counter", time.process_time):  # The steps' clock is to count CPU.
            started = time.process_time()
            seconds = analyzer.process(batch, stages).seconds
            seconds["other"] = time.process_time() - started - sum(seconds.values())
        if first >= count:
            micros.update({step: 1e6 * spent / count for step, spent in seconds.items()})
    return micros
