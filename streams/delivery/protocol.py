"""Two Kafka requests, at the versions that fence by group generation (KIP-447, Kafka 2.5).

aiokafka stops at older ones, with which a worker that has lost its partitions can still commit.
"""

from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any, Final

from aiokafka import TopicPartition
from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.types import (
    Boolean,
    CompactArray,
    CompactString,
    Int16,
    Int32,
    Int64,
    Schema,
    TaggedFields,
)

UNSTABLE_OFFSET_COMMIT: Final = 88

_STRING: Final = CompactString("utf-8")
_TAGS: Final = ("tags", TaggedFields)


def _topics(*partition_fields: Any) -> tuple[str, CompactArray]:
    partitions = CompactArray(*partition_fields)
    return "topics", CompactArray(("name", _STRING), ("partitions", partitions), _TAGS)


class _TxnOffsetCommitResponse(Response):
    API_KEY = 28
    API_VERSION = 3
    SCHEMA = Schema(
        ("throttle_time_ms", Int32),
        _topics(("partition", Int32), ("error_code", Int16), _TAGS),
        _TAGS,
    )


class _TxnOffsetCommit(RequestStruct):
    API_KEY = 28
    API_VERSION = 3
    FLEXIBLE_VERSION = True
    RESPONSE_TYPE = _TxnOffsetCommitResponse
    SCHEMA = Schema(
        ("transactional_id", _STRING),
        ("group_id", _STRING),
        ("producer_id", Int64),
        ("producer_epoch", Int16),
        ("generation_id", Int32),
        ("member_id", _STRING),
        ("group_instance_id", _STRING),
        _topics(
            ("partition", Int32),
            ("offset", Int64),
            ("leader_epoch", Int32),
            ("metadata", _STRING),
            _TAGS,
        ),
        _TAGS,
    )


class _OffsetFetchResponse(Response):
    API_KEY = 9
    API_VERSION = 7
    SCHEMA = Schema(
        ("throttle_time_ms", Int32),
        _topics(
            ("partition", Int32),
            ("offset", Int64),
            ("leader_epoch", Int32),
            ("metadata", _STRING),
            ("error_code", Int16),
            _TAGS,
        ),
        ("error_code", Int16),
        _TAGS,
    )


class _OffsetFetch(RequestStruct):
    API_KEY = 9
    API_VERSION = 7
    FLEXIBLE_VERSION = True
    RESPONSE_TYPE = _OffsetFetchResponse
    SCHEMA = Schema(("group_id", _STRING), _topics(Int32), ("require_stable", Boolean), _TAGS)


class FencedOffsetCommit(Request[_TxnOffsetCommit]):
    """Adds offsets to a transaction, unless the group has moved on from this member."""

    API_KEY = 28

    def __init__(self, offsets: Mapping[TopicPartition, int], **fields: object) -> None:
        self._offsets = offsets
        self._fields = fields

    def build(self, request_struct_class: type[_TxnOffsetCommit]) -> _TxnOffsetCommit:
        topics: list[object] = [
            (topic, [(one.partition, self._offsets[one], -1, "", {}) for one in partitions], {})
            for topic, partitions in _by_topic(self._offsets)
        ]
        return request_struct_class(**self._fields, group_instance_id=None, topics=topics, tags={})


class StableOffsetFetch(Request[_OffsetFetch]):
    """Asks for committed offsets, and is refused while a transaction might still move them."""

    API_KEY = 9

    def __init__(self, group: str, partitions: Iterable[TopicPartition]) -> None:
        self._group = group
        self._topics: list[object] = [
            (topic, [one.partition for one in same], {}) for topic, same in _by_topic(partitions)
        ]

    def build(self, request_struct_class: type[_OffsetFetch]) -> _OffsetFetch:
        return request_struct_class(self._group, self._topics, True, {})


def _by_topic(
    partitions: Iterable[TopicPartition],
) -> Iterable[tuple[str, Iterable[TopicPartition]]]:
    return groupby(sorted(partitions), attrgetter("topic"))
