"""A count's address, packed in one integer that sorts by entity, subject, bucket and polarity.

A subject is what is counted: an aspect, a category, or the reviews that one model classified.
A row is an entity with a subject.
"""

from typing import Final, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Number = TypeVar("Number", int, Ints)

NEGATIVE, NEUTRAL, POSITIVE, SKIPPED = range(4)
SLOTS: Final = 4

_BUCKET_SHIFT: Final = 2
_ROW_SHIFT: Final = 26
_SUBJECT_BITS: Final = 19

BUCKETS: Final = 1 << (_ROW_SHIFT - _BUCKET_SHIFT)
SUBJECTS: Final = 1 << _SUBJECT_BITS


def row(entity: Number, subject: Number | int) -> Number:
    return entity << _SUBJECT_BITS | subject


def entity_in(rows: Number) -> Number:
    return rows >> _SUBJECT_BITS


def subject_in(rows: Number) -> Number:
    return rows & (SUBJECTS - 1)


def key(rows: Ints, buckets: Ints | int = 0, polarities: Ints | int = 0) -> Ints:
    return rows << _ROW_SHIFT | buckets << _BUCKET_SHIFT | polarities


def row_of(keys: Ints) -> Ints:
    return keys >> _ROW_SHIFT


def bucket_of(keys: Ints) -> Ints:
    return keys >> _BUCKET_SHIFT & (BUCKETS - 1)


def polarity_of(keys: Ints) -> Ints:
    return keys & (SLOTS - 1)


def mark_of(keys: Ints) -> Ints:
    """The subject and polarity alone, as `subject * SLOTS + polarity`."""
    return subject_in(row_of(keys)) * SLOTS + polarity_of(keys)


def renumber(rows: Ints, subjects: Ints) -> Ints:
    """The rows, with each subject `n` replaced by `subjects[n]`."""
    return row(entity_in(rows), subjects[subject_in(rows)])
