"""Who races, and the ratios that ours must reach."""

from pathlib import Path
from typing import Final

from benchmarks.peers.distilbert import exported
from benchmarks.speed.race import Contender

DEFAULT: Final = "reviewstream, default"
FAST: Final = "reviewstream, fast profile"
QUIX_VADER: Final = "Quix Streams + VADER"
FAUST_VADER: Final = "Faust + VADER"
QUIX_DISTILBERT: Final = "Quix Streams + DistilBERT"

PROFILES: Final = {DEFAULT: "Default", FAST: "Fast profile"}
# The events in one round of the race.
ROUNDS: Final = {
    DEFAULT: {"tweets": 40_000, "reviews": 6_000},
    FAST: {"tweets": 90_000, "reviews": 24_000},
}
TARGETS: Final = (
    (DEFAULT, QUIX_DISTILBERT, {"tweets": 40, "reviews": 50}),
    (DEFAULT, FAUST_VADER, {"tweets": 3, "reviews": 2.5}),
    (DEFAULT, QUIX_VADER, {"reviews": 2}),
    (FAST, QUIX_VADER, {"tweets": 2, "reviews": 8}),
)
# The entry of `benchmarks.accuracy` that scores each contender's model.
SCORER_OF: Final = {
    DEFAULT: "lstm",
    FAST: "dffnn",
    QUIX_VADER: "vader",
    FAUST_VADER: "vader",
    QUIX_DISTILBERT: "distilbert",
}


def contenders(work: Path) -> list[Contender]:
    fast = ("--model", "dffnn", "--aspects", "none", "--emit", "sentiment")
    return [
        Contender(DEFAULT, ROUNDS[DEFAULT]),
        Contender(FAST, ROUNDS[FAST], fast),
        Contender(QUIX_VADER, {"tweets": 45_000, "reviews": 3_000}, peer="quix_vader"),
        Contender(FAUST_VADER, {"tweets": 10_000, "reviews": 2_500}, peer="faust_vader"),
        Contender(
            QUIX_DISTILBERT,
            {"tweets": 800, "reviews": 150},
            (str(exported(work)),),
            peer="quix_distilbert",
        ),
    ]
