"""Ragged data as flat arrays: group `i` holds the items from `bounds[i]` to `bounds[i + 1]`."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool]

T = TypeVar("T")


class SparseRows(NamedTuple):
    """A matrix without its zeros. SciPy's would double the time that a command takes to start."""

    weights: Floats
    columns: Ints
    bounds: Ints


def bounds_of(sizes: ArrayLike) -> Ints:
    """The bounds of groups with these sizes."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.intp)))


def owners(bounds: Ints) -> Ints:
    """The group of each item."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`arange(start, start + size)` for each pair, end to end."""
    bounds = bounds_of(sizes)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], sizes)


def totals(values: NDArray[Any], bounds: Ints) -> NDArray[Any]:
    """The sum of each group's values, which is zero for an empty group."""
    return np.diff(np.concatenate(([0], np.cumsum(values)))[bounds])


def row_totals(rows: Floats, bounds: Ints) -> Floats:
    """The sum of each group's rows, which is zero for an empty group."""
    sums = np.zeros((len(bounds) - 1, rows.shape[1]), rows.dtype)
    is_filled = np.diff(bounds) > 0
    sums[is_filled] = np.add.reduceat(rows, bounds[:-1][is_filled])
    return sums


def split(items: Sequence[T], bounds: Ints) -> list[list[T]]:
    """Each group as a list."""
    flat = items if isinstance(items, list) else list(items)
    return [flat[start:end] for start, end in pairwise(bounds.tolist())]


def softmax(logits: Floats, axis: int) -> Floats:
    """Probabilities along an axis."""
    odds: Floats = np.exp(logits - logits.max(axis, keepdims=True))
    odds /= odds.sum(axis, keepdims=True)
    return odds


def rounded(values: Floats, digits: int) -> Any:
    """Nested lists of floats that print short, which rounded 32-bit floats would not."""
    return values.astype(np.float64).round(digits).tolist()
