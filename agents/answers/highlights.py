"""Which aspects a summary names."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from reviewstream.agents.answers.merge import Totals
from reviewstream.agents.answers.questions import leaders
from reviewstream.agents.store.columns.keys import Ints

_MIN_MENTIONS_TO_COMPARE: Final = 5
_Z_99: Final = 2.58


def pros_and_cons(totals: Totals, limit: int) -> tuple[list[int], list[int]]:
    """Opinions are weighed by their share, so a common aspect is not both just for being common.

    A pro has more praise than complaints. A con is any other with a quarter or more complaints.
    """
    negative, _, positive, _ = totals.counts[0].T
    opinions = np.maximum(negative + positive, 1)
    pros = _best(np.where(positive > negative, positive**2 / opinions, 0), totals, limit)
    complaints = np.where(4 * negative >= opinions, negative**2 / opinions, 0)
    complaints[pros] = 0
    return pros, _best(complaints, totals, limit)


def changes(totals: Totals, limit: int) -> list[int]:
    """The aspects whose net sentiment moved most surely since the period before."""
    if len(totals.counts) < 2:
        return []
    now, before = totals.counts
    sizes = np.maximum(totals.counts.sum(axis=2), 1)
    both = (now + before) / sizes.sum(axis=0)[:, None]
    variance = both[:, 0] + both[:, 2] - (both[:, 2] - both[:, 0]) ** 2
    error = np.sqrt(np.maximum(variance, 1e-9) * (1 / sizes).sum(axis=0))
    z = np.abs(_margin(now) / sizes[0] - _margin(before) / sizes[1]) / error
    comparable = totals.exact[1] & (sizes.min(axis=0) >= _MIN_MENTIONS_TO_COMPARE)
    return _best(np.where(comparable & (z >= _Z_99), z, 0), totals, limit)


def _margin(counts: Ints) -> Ints:
    return counts[:, 2] - counts[:, 0]


def _best(scores: NDArray[np.float64], totals: Totals, limit: int) -> list[int]:
    return leaders(scores, totals.names, min(limit, int(np.count_nonzero(scores))))
