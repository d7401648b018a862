"""What an aspect finder reports: spans of a batch's tokens, as parallel arrays."""

from dataclasses import dataclass
from typing import Protocol

from reviewstream.models.arrays import Floats, Ints
from reviewstream.models.reading import Reading


@dataclass(frozen=True)
class Spans:
    """Runs of tokens in text order, each with a polarity from `heads`. `lasts` is inclusive."""

    firsts: Ints
    lasts: Ints
    polarities: Ints


@dataclass(frozen=True)
class Mentions:
    """Aspect terms, and every opinion whether or not it is about one of them."""

    terms: Spans
    confidences: Floats
    opinions: Spans
    # For each term, the place of its opinion in `opinions`, or -1.
    links: Ints
    # For each term, the rule that found it.
    rules: list[str] | None = None


class AspectFinder(Protocol):
    """One way to find aspects."""

    def find(self, reading: Reading) -> Mentions:
        """The mentions in a batch."""
