"""Made-up reviews, put together from the sentences in samples.toml."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Final

from msgspec import Struct, toml

from reviewstream.schemas.events import Review

STAR_PRODUCT: Final = "Demo Phone"
STAR_ASPECT: Final = "battery"

_HISTORY: Final = timedelta(days=60)
_HISTORY_REVIEWS: Final = 18_000
_LATELY: Final = timedelta(days=6)
_LIKED_IN_TROUBLE: Final = 0.12


class _Topic(Struct):
    liked: float
    praise: list[str]
    complaints: list[str]
    lately: float | None = None


class _Script(Struct):
    openings: list[str]
    products: dict[str, dict[str, _Topic]]


class Samples:
    def __init__(self) -> None:
        script = Path(__file__).with_name("samples.toml").read_bytes()
        self._script = toml.decode(script, type=_Script)
        self._random = random.Random(0)
        self._numbers = count(1)

    def history(self) -> Iterator[Review]:
        """Two months of reviews, up to now."""
        now = datetime.now(UTC)
        for left in range(_HISTORY_REVIEWS, 0, -1):
            yield self._review(now, _HISTORY * left / _HISTORY_REVIEWS, trouble=False)

    def live(self, *, trouble: bool) -> Review:
        """In trouble, the star product's star aspect is disliked."""
        return self._review(datetime.now(UTC), timedelta(0), trouble)

    def _review(self, now: datetime, age: timedelta, trouble: bool) -> Review:
        draw, products = self._random, self._script.products
        product = draw.choices(list(products), _falling(len(products)))[0]
        topics = products[product]
        sentences, stars = [], []
        chosen = draw.choices(list(topics), _falling(len(topics)), k=draw.randint(1, 3))
        for name in dict.fromkeys(chosen):
            topic = topics[name]
            liked = topic.lately if topic.lately and age < _LATELY else topic.liked
            if trouble and (product, name) == (STAR_PRODUCT, STAR_ASPECT):
                liked = _LIKED_IN_TROUBLE
            praised = draw.random() < liked
            sentences.append(draw.choice(topic.praise if praised else topic.complaints))
            stars.append(5 if praised else 1)
        return Review(
            id=f"made-up-{next(self._numbers)}",
            entity=product,
            text=draw.choice(self._script.openings) + " ".join(sentences),
            created_at=now - age,
            rating=round(sum(stars) / len(stars)),
            metadata={"made_up": True},
        )


def _falling(size: int) -> list[float]:
    return [1 / place for place in range(1, size + 1)]
