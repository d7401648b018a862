"""Classified events with the sizes and skew of real ones, made without a model."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
from msgspec import json

from reviewstream.schemas.analysis import (
    POLARITIES,
    Aspect,
    CategoryOpinion,
    Probabilities,
    Sentiment,
    Span,
)
from reviewstream.schemas.events import SCHEMA_VERSION, Classified, Source

_TERMS = 40_000
_SHARES = (0.3, 0.1, 0.6)


class Shape(NamedTuple):
    characters: int
    aspects: float


SHAPES = {"no aspects": Shape(90, 0), "tweet": Shape(90, 1), "review": Shape(750, 5)}


def zipf(rng: np.random.Generator, values: int, size: int) -> list[int]:
    weights = 1 / np.arange(1, values + 1)
    drawn: list[int] = rng.choice(values, size, p=weights / weights.sum()).tolist()
    return drawn


def encoded_events(shape: Shape, entities: int, times: np.ndarray, seed: int) -> Iterator[bytes]:
    """One event for each of the times, as the aggregate agent reads it."""
    rng = np.random.default_rng(seed)
    counts = rng.poisson(shape.aspects, len(times)).tolist()
    terms = iter(zipf(rng, _TERMS, sum(counts)))
    polarities = (POLARITIES[n] for n in rng.choice(3, len(times) + sum(counts), p=_SHARES))
    text = ("The screen is lovely and it came a day early. " * 20)[: shape.characters]
    owners = zipf(rng, entities, len(times))
    for n, (time, count, entity) in enumerate(zip(times.tolist(), counts, owners, strict=True)):
        aspects = []
        for place in range(count):
            term, at = next(terms), place * len(text) // (count + 1)
            category = f"category {term % 20}" if term < 300 else None
            opinion = Span("lovely", at + 10, at + 16)
            aspects.append(
                Aspect(
                    "screen",
                    at,
                    at + 6,
                    f"term {term}",
                    category,
                    next(polarities),
                    0.9,
                    opinion,
                    False,
                )
            )
        yield json.encode(
            Classified(
                SCHEMA_VERSION,
                f"review-{seed}-{n}",
                f"product-{entity}",
                datetime.fromtimestamp(time, UTC),
                Source("reviews.raw", 0, n),
                "ok",
                text,
                Sentiment(next(polarities), 0.5, False, Probabilities(0.2, 0.1, 0.7)),
                aspects,
                [CategoryOpinion(one.category, one.polarity) for one in aspects if one.category],
                "lstm@000000",
                None,
                {},
            )
        )
