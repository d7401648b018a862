"""Precision, recall and F1 from counts."""

from msgspec import Struct


class Match(Struct):
    """How well the things found agree with the true ones, of which there are `support`."""

    precision: float
    recall: float
    f1: float
    support: int


def match_of(right: int, found: int, true: int) -> Match:
    """A share of nothing is zero."""
    return Match(
        right / max(found, 1), right / max(true, 1), 2 * right / max(found + true, 1), true
    )
