"""Every model and aspect finder through each interface, and where an event's time goes."""

import gc
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Final

import msgspec

from benchmarks.speed.race import Contender, Race
from benchmarks.tables import print_table
from benchmarks.workload import SHAPES, texts_of
from reviewstream.models import Analyzer

OPTIONS: Final = (
    ("lstm", "tagger"),
    ("lstm", "rules"),
    ("lstm", "none"),
    ("dffnn", "none"),
    ("ivader", "none"),
    ("vader", "none"),
)
_TEXTS: Final = {"tweets": 8_000, "reviews": 1_200}
_SINGLES: Final = 200
_LONG_TEXTS: Final = {
    "words": "the screen is good but the battery is not ",
    "emoji": "😀👍🏽",
    "one string": "x",
}

_analyzer = cache(Analyzer)


def time_analyzer(data: Path) -> None:
    def row(option: tuple[str, str]) -> Iterator[str]:
        yield _name(option)
        analyzer = _analyzer(*option)
        for shape, count in _TEXTS.items():
            texts = texts_of(data, shape)
            analyzer.analyze_batch(texts[:count])
            batch = _cpu(partial(analyzer.analyze_batch, texts[count : 2 * count])) / count
            single = sum(_cpu(partial(analyzer.analyze, text)) for text in texts[-_SINGLES:])
            yield from (_micros(single / _SINGLES), _micros(batch))

    gc.freeze()  # The workload's texts are no part of what is measured.
    header = [f"{shape.capitalize()}, {how}" for shape in _TEXTS for how in ("alone", "in a batch")]
    print_table("Analyzer: µs of CPU a text", ["Option", *header], map(row, OPTIONS))


def time_lengths() -> None:
    def row(option: tuple[str, str]) -> Iterator[str]:
        yield _name(option)
        for piece in _LONG_TEXTS.values():
            texts = [(piece * length)[:length] for length in (10_000, 100_000)]
            calls = (partial(_analyzer(*option).analyze, text) for text in texts)
            yield " / ".join(f"{1000 * median(_cpu(call) for _ in range(3)):.1f}" for call in calls)

    title = "One long text: ms of CPU at 10,000 / 100,000 characters"
    print_table(title, ["Option", *map(str.capitalize, _LONG_TEXTS)], map(row, OPTIONS))


def time_commands(data: Path, work: Path) -> None:
    files = {"one sentence": ["The screen is lovely, but the battery is not."]}
    files |= {f"{2 * n:,} {shape}": texts_of(data, shape)[: 2 * n] for shape, n in _TEXTS.items()}
    paths = {name: work / f"texts-{number}.jsonl" for number, name in enumerate(files)}
    for name, texts in files.items():
        rows = [{"text": text, "rating": 1 + number % 5} for number, text in enumerate(texts)]
        paths[name].write_bytes(msgspec.json.Encoder().encode_lines(rows))
    *_, largest = paths
    runs = [*(("analyze", name) for name in paths), ("evaluate", largest)]

    def row(option: tuple[str, str]) -> list[str]:
        flags = ("--model", option[0], "--aspects", option[1])
        return [_name(option), *(_command(verb, str(paths[name]), *flags) for verb, name in runs)]

    header = [f"`{verb}`, {name}" for verb, name in runs]
    print_table("Commands: seconds of CPU, with start-up", ["Option", *header], map(row, OPTIONS))
    print(f"\n`--help` takes {_command('--help')} s.")


def time_serve(race: Race) -> None:
    def row(option: tuple[str, str]) -> list[str]:
        flags = ("--model", option[0], "--aspects", option[1])
        sizes = {shape: 2 * count for shape, count in _TEXTS.items()}
        paces = race.run(Contender(_name(option), sizes, flags), rounds=1)
        return [_name(option), *(_micros(1 / pace.per_cpu_second) for pace in paces.values())]

    title = "serve, with every stage topic: µs of CPU an event"
    print_table(title, ["Option", *map(str.capitalize, SHAPES)], map(row, OPTIONS))


def _name(option: tuple[str, str]) -> str:
    return "`{}`, `{}`".format(*option)


def _micros(seconds: float) -> str:
    return f"{1e6 * seconds:,.0f}"


def _cpu(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _command(*arguments: str) -> str:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    command = [sys.executable, "-m", "reviewstream.streams", *arguments]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return f"{spent() - before:.2f}"
