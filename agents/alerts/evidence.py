"""Whether an aspect's latest mentions differ from the earlier ones by more than chance."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewstream.agents.store.columns.keys import Ints

Floats = NDArray[np.float64]

STRETCHES: Final = np.array([20, 35, 50, 70, 100, 200])
"""How many of the latest mentions are tested: few for a sharp rise, and many for a slight one."""
MIN_BASELINE: Final = 30
MIN_RISE: Final = 0.1

# The bar for an aspect with up to 100 mentions a day. It grows with the logarithm of the daily
# mentions, as every mention is one more chance of a false alert. The short stretches pay extra,
# which spends most of those chances where they catch the most.
_BAR: Final = 9.0 + np.array([3.0, 3.0, 2.5, 1.5, 0.0, 2.0])
_QUIET_DAY: Final = 100


class Sample(NamedTuple):
    negative: Ints
    mentions: Ints

    @property
    def share(self) -> Floats:
        return self.negative / np.maximum(self.mentions, 1)

    def less(self, part: "Sample") -> "Sample":
        """Edits can leave `part` with more than the whole, so the result is clipped."""
        mentions = np.maximum(self.mentions - part.mentions, 0)
        return Sample(np.clip(self.negative - part.negative, 0, mentions), mentions)


def rise(recent: Sample, baseline: Sample, daily_mentions: Ints) -> Floats:
    """By how much each stretch clears the bar; it is an incident where this is positive."""
    bar = _BAR + np.log(np.maximum(daily_mentions / _QUIET_DAY, 1))
    matters = (recent.share - baseline.share >= MIN_RISE) & (baseline.mentions >= MIN_BASELINE)
    return np.where(matters, _evidence(recent, baseline) - bar, -np.inf)


def recovered(recent: Sample, incident: Sample, baseline_share: float) -> NDArray[np.bool_]:
    """Whether each stretch is near the baseline again, and not by luck."""
    near = recent.share <= baseline_share + MIN_RISE * 0.75
    fallen = (recent.share < incident.share) & (_evidence(recent, incident) >= _BAR + 1)
    return np.asarray(near & (fallen | (recent.mentions == STRETCHES[-1])))


def _evidence(first: Sample, second: Sample) -> Floats:
    """The log likelihood ratio of two negative shares against one: half the G statistic."""
    both = Sample(first.negative + second.negative, first.mentions + second.mentions)
    return _log_likelihood(first) + _log_likelihood(second) - _log_likelihood(both)


def _log_likelihood(sample: Sample) -> Floats:
    def x_log_x(values: Ints) -> Floats:
        return values.astype(np.float64) * np.log(np.maximum(values, 1))

    negative, mentions = sample
    return x_log_x(negative) + x_log_x(mentions - negative) - x_log_x(mentions)
