"""What we assume of aiokafka's private parts and of Kafka, checked on the real broker."""

import asyncio
from importlib.metadata import version
from types import SimpleNamespace

import pytest
from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.consumer.fetcher import PartitionRecords
from aiokafka.errors import GroupLoadInProgressError, ProducerFenced
from msgspec.structs import asdict

from reviewstream.agents.batch import Messages
from reviewstream.streams.delivery.changelog import read_changelog
from reviewstream.streams.delivery.internals import LeanConsumer, stable_offsets
from reviewstream.streams.delivery.protocol import StableOffsetFetch
from tests.support import wait_for


def test_the_versions_are_those_that_were_read():
    assert (version("aiokafka"), version("faust-streaming")) == ("0.14.0", "0.15.3")


def test_a_member_commits_its_outputs_and_offsets(rig, client):
    async def run():
        async with rig.member() as (consumer, member):
            assert member.generation > 0
            assert await stable_offsets(consumer, [rig.source]) == {rig.source: 0}
            writer = rig.writer()
            await writer.commit([Messages(rig.sink, [b"k"], [b"v"])], {rig.source: 7}, member)
            await writer.close()
            assert await stable_offsets(consumer, [rig.source]) == {rig.source: 7}

    asyncio.run(run())
    assert [(one.key, one.value) for one in client.read(rig.sink, 1)] == [(b"k", b"v")]


def test_offsets_are_sought_elsewhere_when_a_broker_cannot_give_them(rig, monkeypatch):
    async def run():
        async with rig.member() as (consumer, _):
            coordinator = consumer._coordinator
            send, found_at_first = coordinator._send_req, coordinator._coordinator_dead_fut

            async def loading_until_given_up(request):
                if isinstance(request, StableOffsetFetch) and not found_at_first.done():
                    return SimpleNamespace(error_code=GroupLoadInProgressError.errno, topics=[])
                return await send(request)

            monkeypatch.setattr(coordinator, "_send_req", loading_until_given_up)
            return await asyncio.wait_for(stable_offsets(consumer, [rig.source]), 30)

    assert asyncio.run(run()) == {rig.source: 0}


@pytest.mark.parametrize("stale", [{"generation": 0}, {"id": "one-that-left"}])
def test_a_former_member_is_fenced(rig, client, stale):
    async def run():
        async with rig.member() as (consumer, member):
            writer, late = rig.writer(), [Messages(rig.sink, [b"k"], [b"late"])]
            with pytest.raises(ProducerFenced):
                await writer.commit(late, {rig.source: 7}, member._replace(**stale))
            await writer.close()
            await writer.commit([Messages(rig.sink, [b"k"], [b"good"])], {rig.source: 3}, member)
            await writer.close()
            assert await stable_offsets(consumer, [rig.source]) == {rig.source: 3}

    asyncio.run(run())
    assert [one.value for one in client.read(rig.sink, 1)] == [b"good"]


def test_offsets_are_not_given_while_a_transaction_holds_them(rig):
    async def run():
        async with rig.member() as (consumer, member):
            writer = rig.writer()
            producer = await writer.open()
            await producer.begin_transaction()
            await producer.send_offsets({rig.source: 5}, member)
            asked = asyncio.ensure_future(stable_offsets(consumer, [rig.source]))
            await asyncio.sleep(0.3)
            assert not asked.done()
            await producer.commit_transaction()
            assert await asked == {rig.source: 5}
            await writer.close()

    asyncio.run(run())


def test_lean_records_say_what_aiokafkas_do(rig, client):
    client.send(rig.source.topic, [b"value", None], key=b"key", headers=[("name", b"data")])

    async def run():
        async with rig.member() as (consumer, _):
            return [await consumer.getone(), await consumer.getone()]

    for lean, usual in zip(asyncio.run(run()), client.read(rig.source.topic), strict=True):
        assert type(lean) is not type(usual)
        fields = asdict(lean) | {"headers": tuple(lean.headers)}
        assert fields.items() <= vars(usual).items()


def test_the_broker_gathers_records_only_while_they_flow(rig, client):
    async def after_one_more(consumer, timeout_ms):
        waiting = asyncio.create_task(consumer.next_records(timeout_ms))
        await asyncio.to_thread(client.send, rig.source.topic, [b"value"])
        return await waiting

    async def run():
        gathering = {"fetch_min_bytes": 1 << 20, "fetch_max_wait_ms": 30_000}
        async with LeanConsumer(**rig.options, **gathering) as consumer:
            consumer.assign([rig.source])
            consumer.seek(rig.source, 0)
            assert await after_one_more(consumer, 15_000)
            assert not await after_one_more(consumer, 700)

    asyncio.run(run())


def test_a_batch_has_what_came_after_the_fetch_ahead(rig, client, monkeypatch):
    monkeypatch.setattr("reviewstream.streams.delivery.internals._ROUND_TRIP_MS", 15_000)

    async def run():
        async with LeanConsumer(**rig.options) as consumer:
            consumer.assign([rig.source])
            consumer.seek(rig.source, 0)
            await asyncio.to_thread(client.send, rig.source.topic, [b"fetched ahead"])
            await asyncio.to_thread(wait_for, lambda: consumer._fetcher._records)
            await asyncio.to_thread(client.send, rig.source.topic, [b"later"])
            return await consumer.next_records(0)

    assert [one.value for one in asyncio.run(run())[rig.source]] == [b"fetched ahead", b"later"]


def test_a_batch_is_bounded_by_its_size_once_decompressed(rig, client):
    options = {"compression_type": "zstd", "max_batch_size": 1 << 20}
    client.send(rig.source.topic, [b"x" * 1000] * 1000, **options)

    async def run():
        async with LeanConsumer(**rig.options, fetch_max_bytes=200_000) as consumer:
            consumer.assign([rig.source])
            consumer.seek(rig.source, 0)
            batches = []
            while sum(map(len, batches)) < 1000:
                batches.append((await consumer.next_records(1000)).get(rig.source, []))
            return batches

    batches = asyncio.run(run())
    assert [record.offset for batch in batches for record in batch] == list(range(1000))
    assert max(map(len, batches)) <= 300


def test_a_changelog_is_read_past_markers_that_compaction_emptied(rig, client, monkeypatch):
    client.configure(
        rig.sink,
        cleanup_policy="compact",
        segment_ms=1,
        delete_retention_ms=0,
        min_cleanable_dirty_ratio=0,
    )
    emptied = []

    async def crash_and_restart():
        options = {**rig.options, "transactional_id": f"{rig.group}.crashed"}
        async with AIOKafkaProducer(**options) as crashed:
            await crashed.begin_transaction()
            await crashed.send_and_wait(rig.sink, b"aborted", b"row")
        async with AIOKafkaProducer(**options):
            pass

    def spy(self, batch):
        marker = next(batch, None)
        emptied.append(marker is None)
        return patched(self, iter([marker] if marker else []))

    def compacted():
        client.send(rig.sink, [b"new"], key=b"row")
        rows = asyncio.run(read_changelog(rig.options, TopicPartition(rig.sink, 0)))
        assert rows == {b"row": b"new"}
        return any(emptied)

    patched = PartitionRecords._contains_abort_marker
    monkeypatch.setattr(PartitionRecords, "_contains_abort_marker", spy)
    asyncio.run(crash_and_restart())
    wait_for(compacted, timeout=40)
