"""The reviews that every speed measurement reads: real texts, in one seeded order."""

import random
from functools import cache
from pathlib import Path
from typing import Final

import msgspec
import numpy as np

from benchmarks.data import EVERY_SPLIT, examples_of

SHAPES: Final = {"tweets": ("tweeteval", "sentiment140"), "reviews": ("blitzer_large",)}


@cache
def texts_of(data: Path, shape: str) -> list[str]:
    """About 189,000 distinct tweets, or 26,000 reviews."""
    texts = list(dict.fromkeys(one.text for one in examples_of(data, SHAPES[shape], EVERY_SPLIT)))
    random.Random(0).shuffle(texts)
    return texts


def records_of(
    data: Path, shape: str, first: int, count: int, entities: int = 1000
) -> list[tuple[bytes, bytes]]:
    """Keys and values from place `first` on. Ids never repeat, and entities follow Zipf's law."""
    texts = texts_of(data, shape)
    odds = 1 / np.arange(1, entities + 1)
    drawn = np.random.default_rng(first).choice(entities, count, p=odds / odds.sum())
    records = []
    for place, number in enumerate(drawn.tolist(), first):
        entity = f"product-{number}"
        review = {"id": f"{shape}-{place}", "entity": entity, "text": texts[place % len(texts)]}
        records.append((entity.encode(), msgspec.json.encode(review)))
    return records
