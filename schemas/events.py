"""A review, and the events that each stage makes of it."""

from datetime import datetime
from typing import Any, Final, Literal

from msgspec import Struct

from reviewstream.schemas.analysis import Aspect, CategoryOpinion, Sentiment, Status

SCHEMA_VERSION: Final = 1

Stage = Literal["preprocessed", "features", "sentiment"]


class Source(Struct, gc=False):
    """Where on Kafka a review was read."""

    topic: str
    partition: int
    offset: int

    def as_id(self) -> str:
        """The id of a review that came without one."""
        return f"{self.topic}:{self.partition}:{self.offset}"


class Review(Struct, gc=False):
    """A user's record once it is read: title and body joined, and every default filled in."""

    id: str
    entity: str
    text: str
    created_at: datetime
    source: Source | None = None
    rating: float | None = None
    domain: str | None = None
    lang: str | None = None
    metadata: dict[str, Any] = {}


class Preprocessed(Struct, gc=False):
    """A review as the models read it. `lemmas` has one entry for each of `tokens`."""

    schema: int
    id: str
    entity: str
    text: str
    tokens: list[str]
    lemmas: list[str]


class NgramWeights(Struct, gc=False):
    """A sparse TF-IDF vector of unit length. `weights` has one entry for each of `terms`."""

    terms: list[str]
    weights: list[float]


class Polar(Struct, gc=False):
    """How much of something is positive, and how much negative."""

    positive: float
    negative: float


class Features(Struct, gc=False):
    """A review's hybrid feature vector."""

    schema: int
    id: str
    entity: str
    tfidf: NgramWeights
    lexicons: dict[str, Polar]
    emoticons: Polar
    categories: dict[str, float]
    model: str


class Classified(Struct, gc=False):
    """A review with its sentiment and aspects."""

    schema: int
    id: str
    entity: str
    created_at: datetime
    source: Source | None
    status: Status
    text: str
    sentiment: Sentiment | None
    aspects: list[Aspect]
    categories: list[CategoryOpinion]
    model: str
    rating: float | None
    metadata: dict[str, Any]
