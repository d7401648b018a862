import asyncio

from aiokafka import AIOKafkaProducer, TopicPartition

from reviewstream.streams.delivery.changelog import read_changelog


def test_an_empty_changelog_has_no_rows(rig):
    assert asyncio.run(read_changelog(rig.options, TopicPartition(rig.sink, 0))) == {}


def test_rows_behind_an_open_transaction_are_waited_for(rig):
    async def run():
        async with (
            AIOKafkaProducer(**rig.options, transactional_id=f"{rig.group}.dead") as dead,
            AIOKafkaProducer(**rig.options, transactional_id=f"{rig.group}.live") as live,
        ):
            await dead.begin_transaction()
            await dead.send_and_wait(rig.sink, b"never committed", b"c")
            async with live.transaction():
                for key, value in [(b"a", b"1"), (b"b", b"2"), (b"a", b"3"), (b"b", None)]:
                    await live.send_and_wait(rig.sink, value, key)

            rows = asyncio.ensure_future(read_changelog(rig.options, TopicPartition(rig.sink, 0)))
            await asyncio.sleep(0.3)
            assert not rows.done()
            await dead.abort_transaction()
            assert await rows == {b"a": b"3"}

    asyncio.run(run())
