"""Why a record gave no review, and how its dead letter says so."""

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple, Protocol, get_args

Reason = Literal[
    "invalid_encoding",
    "invalid_json",
    "invalid_avro",
    "not_an_object",
    "missing_text",
    "invalid_text",
    "invalid_time",
    "ambiguous_time",
    "future_time",
    "too_deep",
    "too_large",
    "result_too_large",
]
REASONS: Final[tuple[Reason, ...]] = get_args(Reason)

HEADER_PREFIX: Final = "reviewstream."
HEADERS: Final = {
    "reason": "Why the record gave no result.",
    "detail": "The same in a sentence, which never quotes the review.",
    "topic": "The topic that it was read from.",
    "partition": "Its partition there.",
    "offset": "Its offset there.",
    "timestamp": "Its Kafka timestamp, in milliseconds.",
    "value": "kept; or omitted, when the letter's value is empty for size or privacy.",
}


class BadRowError(Exception):
    """One row cannot be read. The message never quotes a review's text, so it may be logged."""


class BadRecordError(BadRowError):
    """The same, for a fault that a Kafka record can have too."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason: Reason = reason


class KafkaRecord(Protocol):
    """What is read of aiokafka's `ConsumerRecord`."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes]]


class Rejected(NamedTuple):
    """A record bound for the dead-letter topic."""

    record: KafkaRecord
    reason: Reason
    detail: str

    def headers(self, *, value_kept: bool = True) -> list[tuple[str, bytes]]:
        """The headers to add. Without its value, a letter is replayed from its source position."""
        record = self.record
        facts = {
            "reason": self.reason,
            "detail": self.detail,
            "topic": record.topic,
            "partition": record.partition,
            "offset": record.offset,
            "timestamp": record.timestamp,
            "value": "kept" if value_kept else "omitted",
        }
        return [(HEADER_PREFIX + name, str(facts[name]).encode()) for name in HEADERS]
