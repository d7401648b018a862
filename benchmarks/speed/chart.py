"""Accuracy against throughput, for us and the peers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Final

import matplotlib.pyplot as plt

from benchmarks.accuracy import SCORERS, figure, sample
from benchmarks.speed.contenders import PROFILES, SCORER_OF
from benchmarks.speed.race import Pace

_ROW_OF: Final = {"tweets": "sentiment140", "reviews": "blitzer"}
_SAMPLE: Final = 500
_OURS, _THEIRS = "#3b54d6", "#626c7a"
_MARKERS: Final = "oDs^v"


def draw_chart(data: Path, work: Path, paces: Mapping[str, Mapping[str, Pace]], path: Path) -> None:
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9}
    chart, panels = plt.subplots(
        1, len(_ROW_OF), figsize=(9.5, 3.8), layout="constrained", sharey=True
    )
    scorers = {scorer: SCORERS[scorer](data, work) for scorer in set(SCORER_OF.values())}
    for panel, (shape, row) in zip(panels, _ROW_OF.items(), strict=True):
        examples = sample(data, row, _SAMPLE)
        accuracy = {name: 100 * figure(row, examples, one) for name, one in scorers.items()}
        for (name, pace), marker in zip(paces.items(), _MARKERS, strict=True):
            point = (pace[shape].per_cpu_second, accuracy[SCORER_OF[name]])
            colour = _OURS if name in PROFILES else _THEIRS
            panel.scatter(*point, 60, colour, marker=marker, label=name, zorder=2)
        panel.set(title=f"{shape.capitalize()} (accuracy on {row})", xscale="log", ylim=(60, 100))
        panel.set_xlabel("Events a CPU second, Kafka to Kafka")
        panel.margins(x=0.1)
        panel.xaxis.set_major_formatter("{x:,.0f}")
        panel.grid(color="#e3e6eb")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Positive against negative, % right")
    marks = panels[0].get_legend_handles_labels()
    chart.legend(
        *marks,
        loc="outside lower center",
        ncols=len(paces),
        frameon=False,
        handletextpad=0,
        columnspacing=1,
    )
    chart.savefig(path, metadata={"Date": None, "Creator": None})
