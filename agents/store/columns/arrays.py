"""Grouping in sorted arrays, without a Python loop."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewstream.agents.store.columns.keys import Ints


def group_starts(ordered: NDArray[Any]) -> Ints:
    """Where each stretch of equal values begins."""
    differs = np.ones(len(ordered), bool)
    differs[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(differs)


def distinct(values: Ints) -> Ints:
    """As `np.unique`, whose hash table is several times slower than a sort."""
    ordered = np.sort(values)
    return ordered[group_starts(ordered)]


def ranks(ordered: Ints) -> Ints:
    """Each value's place, from 0, in its stretch of equal values."""
    starts = group_starts(ordered)
    return np.arange(len(ordered)) - np.repeat(starts, np.diff(starts, append=len(ordered)))


def last_of_each(values: NDArray[Any]) -> Ints:
    """The position of each distinct value's last occurrence, in the order of the values."""
    order = np.argsort(values, kind="stable")[::-1]
    return order[group_starts(values[order])][::-1]


def spread(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every position in the ranges: the number of its range, and the position itself."""
    lengths = ends - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(lengths))[owners]
