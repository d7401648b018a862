"""Every use of aiokafka's private parts. Its version is pinned, and each use has a test."""

import asyncio
from collections.abc import Collection, Iterable, Iterator, Mapping
from types import SimpleNamespace
from typing import Any, Final, NamedTuple

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition, errors
from aiokafka.client import CoordinationType
from aiokafka.consumer.fetcher import FetchResult, PartitionRecords
from aiokafka.producer.message_accumulator import BatchBuilder
from aiokafka.producer.sender import TxnOffsetCommitHandler
from aiokafka.record.control_record import ABORT_MARKER, ControlRecord
from msgspec import Struct

from reviewstream.agents.batch import Headers
from reviewstream.schemas.records import KafkaRecord
from reviewstream.streams.delivery.protocol import (
    UNSTABLE_OFFSET_COMMIT,
    FencedOffsetCommit,
    StableOffsetFetch,
)

Row = tuple[bytes | None, bytes | None, Headers]
Records = dict[TopicPartition, list[KafkaRecord]]

_RETRY_SECONDS: Final = 0.05
_IDLE_FETCH_MS: Final = 500
_ROUND_TRIP_MS: Final = 20
_STEP: Final = 100
_RECORD_BYTES: Final = 32  # So that empty records fill a batch too.
_NOT_A_MEMBER: Final = {errors.IllegalGenerationError.errno, errors.UnknownMemberIdError.errno}


class Member(NamedTuple):
    """A place in one generation of a consumer group. Each rebalance ends a generation."""

    group: str
    id: str
    generation: int


def current_member(consumer: AIOKafkaConsumer) -> Member:
    """Ask only on assignment: later the answer may be a blank, which Kafka never fences."""
    coordinator = consumer._coordinator
    return Member(coordinator.group_id, coordinator.member_id, coordinator.generation)


async def stable_offsets(
    consumer: AIOKafkaConsumer, partitions: Collection[TopicPartition]
) -> dict[TopicPartition, int]:
    """The group's offsets (0 if it has none), once no open transaction holds one of them."""
    coordinator = consumer._coordinator
    while True:
        coordinator.check_errors()  # It does not rejoin the group until its error is taken.
        await coordinator.ensure_coordinator_known()
        response = await coordinator._send_req(StableOffsetFetch(coordinator.group_id, partitions))
        offsets, codes = {}, {response.error_code}
        for topic, found, _ in response.topics:
            for partition, offset, _, _, code, _ in found:
                offsets[TopicPartition(topic, partition)] = max(offset, 0)
                codes.add(code)
        if codes == {0}:
            return offsets
        for error in map(errors.for_code, codes - {0, UNSTABLE_OFFSET_COMMIT}):
            if not error.retriable:
                raise error(coordinator.group_id)
            # Heartbeats may not notice that the group has moved: a loading broker accepts any.
            coordinator.coordinator_dead()
        await asyncio.sleep(_RETRY_SECONDS)


class FencedProducer(AIOKafkaProducer):
    """A transactional producer whose offsets count only while `member` is in its group."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._sender._do_txn_offset_commit = self._commit_offsets

    async def send_offsets(self, offsets: Mapping[TopicPartition, int], member: Member) -> None:
        self._member = member
        await self.send_offsets_to_transaction(dict(offsets), member.group)

    async def _commit_offsets(self, offsets: Any, group: str) -> None:
        node = await self._sender._find_coordinator(CoordinationType.GROUP, group)
        await _FencedCommitHandler(self._sender, offsets, self._member).do(node)


class _FencedCommitHandler(TxnOffsetCommitHandler):
    def __init__(self, sender: Any, offsets: Any, member: Member) -> None:
        super().__init__(sender, offsets, member.group)
        self._member = member

    def create_request(self) -> FencedOffsetCommit:
        transaction = self._sender._txn_manager
        return FencedOffsetCommit(
            {partition: entry.offset for partition, entry in self._offsets.items()},
            transactional_id=transaction.transactional_id,
            producer_id=transaction.producer_id,
            producer_epoch=transaction.producer_epoch,
            group_id=self._member.group,
            member_id=self._member.id,
            generation_id=self._member.generation,
        )

    def handle_response(self, resp: Any) -> Any:
        results = [(topic, [one[:2] for one in found]) for topic, found, _ in resp.topics]
        if any(code in _NOT_A_MEMBER for _, found in results for _, code in found):
            raise errors.ProducerFenced("the group has given this worker's partitions away")
        return super().handle_response(SimpleNamespace(errors=results))


def record_batches(rows: Iterable[Row], size: int, timestamp: int) -> Iterator[BatchBuilder]:
    """Transactional batches of up to `size` bytes. It skips a wrapper that costs four appends."""
    batch = BatchBuilder(size, 0, is_transactional=True)
    append, count = batch._builder.append, 0
    for key, value, headers in rows:
        while append(count, timestamp, key, value, headers) is None:  # An empty one takes anything.
            batch._relative_offset = count
            yield batch
            batch = BatchBuilder(size, 0, is_transactional=True)
            append, count = batch._builder.append, 0
        count += 1
    batch._relative_offset = count
    yield batch


class LeanConsumer(AIOKafkaConsumer):
    """Cheaper when busy and when idle.

    Its records have only the fields that are read, which halves the time to make them. And the
    broker gathers `fetch_min_bytes` only while records flow: otherwise it holds a fetch for
    longer, and answers with the first record.
    """

    async def start(self) -> None:
        await super().start()
        self._fetcher._records = _LeanFetches()
        self._gather(False)

    async def next_records(self, timeout_ms: int) -> Records:
        """About `fetch_max_bytes` at most, however many partitions wait, and however compressed."""
        records: Records = {}
        room = await self._take(records, self._fetch_max_bytes, 0)
        # What was fetched ahead is as old as the last batch. If it is little, take what has come
        # since as well, which would otherwise wait for a whole batch more.
        if room > self._fetch_max_bytes * 3 // 4:
            self._gather(False)
            await self._take(records, room, _ROUND_TRIP_MS if records else timeout_ms)
        self._gather(bool(records))
        return records

    async def _take(self, records: Records, room: int, timeout_ms: int) -> int:
        """Adds to `records`, and returns the bytes of room that are left."""
        while room > 0 and (more := await self.getmany(timeout_ms=timeout_ms, max_records=_STEP)):
            timeout_ms = 0
            for partition, own in more.items():
                records.setdefault(partition, []).extend(own)
                room -= sum([len(one.value or b"") for one in own]) + _RECORD_BYTES * len(own)
        return room

    def _gather(self, busy: bool) -> None:
        self._fetcher._fetch_min_bytes = self._fetch_min_bytes if busy else 1
        self._fetcher._fetch_max_wait_ms = self._fetch_max_wait_ms if busy else _IDLE_FETCH_MS


class _LeanFetches(dict[TopicPartition, Any]):
    def __setitem__(self, partition: TopicPartition, fetched: Any) -> None:
        if isinstance(fetched, FetchResult):
            fetched._partition_records._consumer_record = _lean_record
        super().__setitem__(partition, fetched)


class _Record(Struct, gc=False):
    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: Headers


def _lean_record(place: TopicPartition, raw: Any) -> _Record:
    return _Record(place[0], place[1], raw.offset, raw.timestamp, raw.key, raw.value, raw.headers)


def _contains_abort_marker(_: PartitionRecords, batch: Any) -> bool:
    """Compaction can empty a transaction's marker. Java's client reads on; aiokafka's raises."""
    marker = next(batch, None)
    return marker is not None and bool(ControlRecord.parse(marker.key) == ABORT_MARKER)


PartitionRecords._contains_abort_marker = _contains_abort_marker
