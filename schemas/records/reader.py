"""A batch of Kafka records to reviews and dead letters."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Annotated, Any, Final, NamedTuple

import msgspec
from msgspec import Meta, Struct

from reviewstream.schemas.errors import missing_extra
from reviewstream.schemas.events import Review, Source
from reviewstream.schemas.records.builder import MAX_TEXT_CHARS, ReviewBuilder, whole_text
from reviewstream.schemas.records.decoding import decode_json, decode_text
from reviewstream.schemas.records.fields import REVIEW_FIELDS, FieldMap, chosen_paths
from reviewstream.schemas.records.rejection import BadRecordError, KafkaRecord, Rejected
from reviewstream.schemas.records.times import EPOCH, MAX_AHEAD
from reviewstream.schemas.records.values import (
    MAX_NAME_CHARS,
    STARS,
    as_metadata,
    as_name,
    as_rating,
)
from reviewstream.schemas.settings import Settings

MAX_RECORD_BYTES: Final = 4 * 1024 * 1024

# Marks a record that is in our own form already, whatever form the source topics have.
NORMALIZED: Final = ("reviewstream-normalized", b"1")

_Name = Annotated[str, Meta(max_length=MAX_NAME_CHARS)]


class _Usual(Struct, gc=False):
    """A record that needs no mending. msgspec checks it while parsing, which is the fast path."""

    text: str
    title: str | None = None
    id: str | int | None = None
    entity: _Name | None = None
    created_at: Annotated[datetime, Meta(tz=True)] | None = None
    rating: Annotated[int, Meta(ge=0, le=STARS)] | float | None = None
    domain: _Name | None = None
    lang: _Name | None = None
    metadata: dict[str, Any] = {}


_decode_usual: Final = msgspec.json.Decoder(_Usual).decode


class Batch(NamedTuple):
    """`records[i]` is where `reviews[i]` came from. Tombstones are in neither list."""

    reviews: list[Review]
    records: list[KafkaRecord]
    rejected: list[Rejected]
    tombstones: int


class RecordReader:
    """Reads the source topics' records. No record, however broken, makes it raise."""

    def __init__(self, settings: Settings) -> None:
        paths = chosen_paths(settings)
        self._fields = FieldMap({name: paths.get(name, [name]) for name in REVIEW_FIELDS})
        self._builder = ReviewBuilder(settings)
        self._decode = _decoder(settings)
        self._entity_from_key = settings.entity_from_key
        self._expects_usual = settings.value_format == "json" and not (
            paths or settings.entity_from_key or settings.rating_scale != STARS
        )

        self._for_normalized = (
            None
            if self._expects_usual
            else RecordReader(
                Settings(
                    entity_keywords=settings.entity_keywords, default_entity=settings.default_entity
                )
            )
        )

    def read(self, records: Iterable[KafkaRecord]) -> Batch:
        now = datetime.now(UTC)
        latest = now + MAX_AHEAD
        reviews, read, rejected, tombstones = [], [], [], 0
        for record in records:
            value = record.value
            if value is None:
                tombstones += 1
                continue
            try:
                if len(value) > MAX_RECORD_BYTES:
                    raise BadRecordError("too_large", f"over {MAX_RECORD_BYTES:,} bytes")
                review = (
                    self._read_usual(record, value, now, latest) if self._expects_usual else None
                )
                reviews.append(review or self._read_any(record, value, now, latest))
                read.append(record)
            except BadRecordError as error:
                rejected.append(Rejected(record, error.reason, str(error)))
        return Batch(reviews, read, rejected, tombstones)

    def _read_usual(
        self, record: KafkaRecord, value: bytes, now: datetime, latest: datetime
    ) -> Review | None:
        """What `_read_any` would give, sooner; None leaves the record to it."""
        try:
            usual = _decode_usual(value)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return None
        created_at = usual.created_at or _kafka_time(record, now)
        if created_at.tzinfo is not UTC or not EPOCH <= created_at <= latest:
            return None
        text, rating = usual.text, usual.rating
        if usual.title or len(text) > MAX_TEXT_CHARS:
            text = whole_text(usual.title, text)
        source = Source(record.topic, record.partition, record.offset)
        return Review(
            as_name(usual.id) or source.as_id(),
            (usual.entity and usual.entity.strip()) or self._builder.entity_of(text),
            text,
            created_at,
            source,
            as_rating(rating) if type(rating) is float else rating,
            (usual.domain and usual.domain.strip()) or None,
            (usual.lang and usual.lang.strip()) or None,
            usual.metadata and as_metadata(usual.metadata),
        )

    def _read_any(
        self, record: KafkaRecord, value: bytes, now: datetime, latest: datetime
    ) -> Review:
        if self._for_normalized and NORMALIZED in record.headers:
            return self._for_normalized._read_any(record, value, now, latest)
        decoded = self._decode(value)
        if isinstance(decoded, dict):
            fields = self._fields.pick(decoded)
        elif self._decode is decode_text:
            fields = {"text": decoded}
        else:
            raise BadRecordError("not_an_object", "for plain text, use --value-format text")
        if self._entity_from_key and record.key:
            fields["entity"] = record.key.decode(errors="backslashreplace")
        source = Source(record.topic, record.partition, record.offset)
        return self._builder.build(fields, source.as_id(), _kafka_time(record, now), latest, source)


def _decoder(settings: Settings) -> Callable[[bytes], Any]:
    if settings.value_format == "avro":
        try:
            from reviewstream.schemas.records.avro import AvroDecoder
        except ModuleNotFoundError:
            raise missing_extra("avro") from None
        return AvroDecoder(settings.schema_registry).decode
    return decode_text if settings.value_format == "text" else decode_json


def _kafka_time(record: KafkaRecord, now: datetime) -> datetime:
    # Kafka writes -1 for a record without a time. The cap keeps an absurd one within datetime.
    if record.timestamp < 0:
        return now
    return datetime.fromtimestamp(min(record.timestamp / 1000, 1e11), UTC)
