"""What a model finds in one text."""

from typing import Final, Literal

from msgspec import Struct

Polarity = Literal["negative", "neutral", "positive"]
Status = Literal["ok", "empty", "unsupported_language"]

POLARITIES: Final[tuple[Polarity, ...]] = ("negative", "neutral", "positive")


class Probabilities(Struct, gc=False):
    """The chance of each label. They add up to one."""

    negative: float
    neutral: float
    positive: float


class Sentiment(Struct, gc=False):
    """The verdict on a whole text. Neutral means no opinion; `mixed` means both kinds."""

    label: Polarity
    score: float
    mixed: bool
    probabilities: Probabilities


class Span(Struct, gc=False):
    """A stretch of the text, counted in code points: `text[start:end] == term`."""

    term: str
    start: int
    end: int


class Aspect(Struct, gc=False, omit_defaults=True):
    """A thing that the text speaks of, with the opinion on it and the words that show it."""

    term: str
    start: int
    end: int
    aspect: str
    category: str | None
    polarity: Polarity
    confidence: float
    opinion: Span | None
    negated: bool
    rule: str | None = None


class CategoryOpinion(Struct, gc=False, frozen=True):
    """An opinion on a group of aspects, whether or not the text names one of them."""

    category: str
    polarity: Polarity


class Analysis(Struct, gc=False):
    """The result for one text. `sentiment` is null unless `status` is `ok`."""

    status: Status
    sentiment: Sentiment | None
    aspects: list[Aspect]
    categories: list[CategoryOpinion]
