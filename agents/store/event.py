"""The parts of a classified event that the table reads. Decoding skips the rest."""

from datetime import datetime
from typing import Final

from msgspec import Struct, json

from reviewstream.schemas.analysis import CategoryOpinion, Polarity
from reviewstream.schemas.events import Source


class _Verdict(Struct, gc=False):
    label: Polarity


class _Place(Struct, gc=False):
    start: int
    end: int


class CountedAspect(Struct, gc=False):
    start: int
    end: int
    aspect: str
    category: str | None
    polarity: Polarity
    opinion: _Place | None


class Counted(Struct, gc=False):
    id: str
    entity: str
    created_at: datetime
    source: Source | None
    text: str
    sentiment: _Verdict | None
    aspects: list[CountedAspect]
    categories: list[CategoryOpinion]
    model: str


decode_event: Final = json.Decoder(Counted).decode
