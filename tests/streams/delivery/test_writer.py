import asyncio
import subprocess

import pytest
from aiokafka.errors import MessageSizeTooLargeError
from aiokafka.record import MemoryRecords
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewstream.agents.batch import Messages
from reviewstream.streams.delivery.internals import stable_offsets
from reviewstream.streams.delivery.writer import pack
from reviewstream.streams.topics import Shape


def unpack(packed):
    return [
        (partition, record.key, record.value)
        for partition, batch in packed
        for record in MemoryRecords(bytes(batch._build())).next_batch()
    ]


def test_a_rejected_write_commits_nothing(rig, client):
    async def run():
        async with rig.member() as (consumer, member):
            writer = rig.writer()
            writes = [Messages(rig.sink, [b"k"], [value]) for value in (b"fits", b"x" * 20_000)]
            with pytest.raises(MessageSizeTooLargeError):
                await writer.commit(writes, {rig.source: 2}, member)
            await writer.close()
            assert await stable_offsets_after_restart(writer, consumer) == {rig.source: 0}

    async def stable_offsets_after_restart(writer, consumer):
        await writer.open()
        await writer.close()
        return await stable_offsets(consumer, [rig.source])

    asyncio.run(run())
    assert client.read(rig.sink) == []


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from([b"a", b"b", b"c", None]), st.integers(0, 290)), min_size=1)
)
def test_packing_keeps_every_message_in_order_and_within_the_limit(sizes):
    keys = [key for key, _ in sizes]
    values = [b"%4d" % index + b"x" * size for index, (_, size) in enumerate(sizes)]
    packed = pack(Messages("topic", keys, values), Shape(partitions=2, room=300))

    assert all(batch.size() <= 300 + 128 for _, batch in packed)
    found = unpack(packed)
    assert sum(batch.record_count() for _, batch in packed) == len(found)
    assert sorted(value for _, _, value in found) == values
    for key in set(keys):
        assert len({partition for partition, same, _ in found if same == key}) == 1
        of_key = [value for _, same, value in found if same == key]
        assert of_key == sorted(of_key)


@pytest.mark.needs("kcat")
def test_keys_land_where_the_java_partitioner_puts_them(kafka, client, prefix):
    keys = [f"é{'x' * (number % 9)}{number}".encode() for number in range(200)]
    client.create(prefix, partitions=7)
    # librdkafka's murmur2_random is its copy of the Java client's default.
    command = ["kcat", "-Pb", kafka.address, "-t", prefix, "-K:", "-Xpartitioner=murmur2_random"]
    subprocess.run(command, input=b"".join(key + b":v\n" for key in keys), check=True)

    ours = unpack(pack(Messages(prefix, keys, keys), Shape(partitions=7, room=10_000)))
    theirs = client.read(prefix, len(keys))
    assert {key: number for number, key, _ in ours} == {one.key: one.partition for one in theirs}
