"""Cutting the words around a mention out of its review, and a sentence out of those."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Final

from msgspec import msgpack

from reviewstream.agents.store.event import Counted, CountedAspect
from reviewstream.agents.store.names import MAX_TERM_CHARS
from reviewstream.schemas.analysis import Polarity, Span
from reviewstream.schemas.answers import Quote

_REACH: Final = 110
_SENTENCE_BREAK: Final = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][\"')”]))\s+|\s*(?:\n|<br\s*/?>)\s*")

# The id, the words, where they start in the review and whether it goes on, then two spans.
_Excerpt = tuple[str, str, int, bool, int, int, tuple[int, int] | None]

_encode: Final = msgpack.Encoder().encode
_decode: Final = msgpack.Decoder(_Excerpt).decode


def cut_excerpt(event: Counted, aspect: CountedAspect) -> bytes:
    """A plain slice, because most excerpts are never shown and so not worth a search."""
    start, end, opinion = aspect.start, aspect.end, aspect.opinion
    first = start - _REACH if start > _REACH else 0
    last = (end if end - start < MAX_TERM_CHARS else start + MAX_TERM_CHARS) + _REACH
    text = event.text
    marked = opinion and (opinion.start, opinion.end)
    return _encode((event.id, text[first:last], first, last < len(text), start, end, marked))


def quote_from(excerpt: bytes, entity: str, polarity: Polarity, seconds: int) -> Quote:
    """The sentence that holds the aspect and its opinion. An ellipsis marks where it was cut."""
    id_, words, offset, goes_on, start, end, opinion = _decode(excerpt)
    spans = [(start - offset, min(end - offset, len(words)))]
    if opinion and offset <= opinion[0] and opinion[1] <= offset + len(words):
        spans.append((opinion[0] - offset, opinion[1] - offset))
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    breaks = [match.span() for match in _SENTENCE_BREAK.finditer(words)]
    first = max((after for _, after in breaks if after <= low), default=0)
    last = min((before for before, _ in breaks if before >= high), default=len(words))
    lead = tail = ""
    if first == 0 and offset:
        first, lead = words.find(" ", 0, low) + 1, "…"
    if last == len(words) and goes_on:
        last, tail = max(words.rfind(" ", high), high), "…"
    shift = len(lead) - first
    aspect, *marked = (Span(words[a:b], a + shift, b + shift) for a, b in spans)
    text = lead + words[first:last] + tail
    created_at = datetime.fromtimestamp(seconds, UTC)
    return Quote(id_, entity, created_at, polarity, text, aspect, marked[0] if marked else None)


def newest_distinct(quotes: Iterable[Quote], limit: int) -> list[Quote]:
    """A sentence that many people repeat is quoted once."""
    by_text: dict[str, Quote] = {}
    for quote in sorted(quotes, key=lambda one: (one.created_at, one.id, one.entity), reverse=True):
        by_text.setdefault(quote.text, quote)
    return list(by_text.values())[:limit]
