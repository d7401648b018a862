"""A batch's events and dead letters as messages that the broker will accept."""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple, TypeVar

import msgspec

from reviewstream.agents.batch import Header, Headers, Messages
from reviewstream.schemas.events import Classified, Features, Preprocessed, Stage
from reviewstream.schemas.records import KafkaRecord, Rejected
from reviewstream.schemas.settings import Settings

# W3C Trace Context, Zipkin, Jaeger, Datadog, X-Ray and Sentry. Other headers may hold secrets.
_TRACE_HEADERS: Final = (
    "traceparent",
    "tracestate",
    "baggage",
    "b3",
    "x-b3-",
    "uber-trace-id",
    "x-datadog-",
    "x-amzn-trace-id",
    "sentry-trace",
)
_HEADER_OVERHEAD: Final = 10
_MAX_TRACE_BYTES: Final = 8192
_MAX_KEY_BYTES: Final = 1024
_NONE: Final[Headers] = []

_encode: Final = msgspec.json.Encoder().encode

T = TypeVar("T")
StageEvents = Mapping[Stage, Sequence[Classified | Preprocessed | Features]]


class Encoded(NamedTuple):
    """`too_large` lists, by stage, the positions in the batch of the events that did not fit."""

    writes: list[Messages]
    too_large: dict[Stage, set[int]]


class Outputs:
    """`room` is the most bytes of key, value and headers that a message may have, by topic."""

    def __init__(self, settings: Settings, room: Mapping[str, int]) -> None:
        self._settings = settings
        self._room = room

    def events(self, stages: StageEvents, records: Sequence[KafkaRecord]) -> Encoded:
        """An oversize event is left out. If it is the classified one, so is the whole review."""
        keys = [event.entity.encode() for event in stages["sentiment"]]
        headers = [_trace_headers(one.headers) if one.headers else _NONE for one in records]
        values = {stage: list(map(_encode, events)) for stage, events in stages.items()}
        too_large = {
            stage: self._too_large(stage, keys, column, headers) for stage, column in values.items()
        }
        writes = []
        for stage, column in values.items():
            left_out = too_large[stage] | too_large["sentiment"]
            writes.append(
                Messages(
                    self._settings.topic(stage),
                    without(keys, left_out),
                    without(column, left_out),
                    without(headers, left_out),
                )
            )
        return Encoded(writes, too_large)

    def dead_letters(self, rejected: Sequence[Rejected]) -> Messages:
        topic = self._settings.topic("dead-letter")
        letters = [self._dead_letter(one, self._room[topic]) for one in rejected]
        keys, values, headers = zip(*letters, strict=True) if letters else ((), (), ())
        return Messages(topic, keys, values, headers)

    def _dead_letter(
        self, rejected: Rejected, room: int
    ) -> tuple[bytes | None, bytes | None, Headers]:
        key, value, headers = rejected.record.key, rejected.record.value, rejected.record.headers
        whole = [*headers, *rejected.headers()]
        if not self._settings.omit_text and _size(key, value, whole) <= room:
            return key, value, whole
        # The headers still say where the original is, which is enough to replay it.
        pointer = rejected.headers(value_kept=False)
        traced = [*_trace_headers(headers), *pointer]
        return (key, b"", traced) if _size(key, b"", traced) <= room else (None, b"", pointer)

    def _too_large(
        self, stage: Stage, keys: list[bytes], values: list[bytes], headers: list[Headers]
    ) -> set[int]:
        room = self._room[self._settings.topic(stage)]
        if max(map(len, values), default=0) + _MAX_KEY_BYTES + _MAX_TRACE_BYTES <= room:
            return set()
        return {
            index for index, size in enumerate(map(_size, keys, values, headers)) if size > room
        }


def strip_text(event: Classified) -> None:
    """Offsets stay, so that whoever holds the review can still find each span."""
    event.text = ""
    for aspect in event.aspects:
        aspect.term = ""
        if aspect.opinion:
            aspect.opinion.term = ""


def _trace_headers(headers: Sequence[Header]) -> Headers:
    kept = [header for header in headers if header[0].lower().startswith(_TRACE_HEADERS)]
    return kept if _size(None, None, kept) <= _MAX_TRACE_BYTES else _NONE


def _size(key: bytes | None, value: bytes | None, headers: Headers) -> int:
    parts = (len(name.encode()) + len(data or b"") + _HEADER_OVERHEAD for name, data in headers)
    return len(key or b"") + len(value or b"") + sum(parts)


def without(column: list[T], indexes: set[int]) -> list[T]:
    return (
        [item for index, item in enumerate(column) if index not in indexes] if indexes else column
    )
