import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from aiokafka.errors import MessageSizeTooLargeError

from reviewstream.agents.batch import Messages
from reviewstream.streams.delivery.subscription import Subscription
from tests.support import wait_for


class RecordedState:
    def __init__(self):
        self.calls = []

    async def take_over(self, committed):
        self.calls.append(sorted(committed.values()))
        return committed

    def forget(self):
        self.calls.append("forget")


@asynccontextmanager
async def subscribed(rig, state):
    subscription = Subscription([rig.source.topic], rig.consumer(), rig.writer(), state)
    await subscription.start()
    try:
        yield subscription
    finally:
        subscription.release()
        await subscription.stop()


async def first_records(subscription):
    while not (batch := await subscription.next_batch()).records:
        pass
    return batch


def copy(rig, batch):
    values = [record.value for record in batch.records[rig.source]]
    return [Messages(rig.sink, values, values)]


def test_a_fenced_batch_is_forgotten_and_delivered_again(rig, client):
    client.send(rig.source.topic, [b"one", b"two"])
    state = RecordedState()

    async def run():
        async with subscribed(rig, state) as subscription:
            batch = await first_records(subscription)
            state.calls.clear()
            stale = replace(batch, member=batch.member._replace(generation=0))
            assert not await stale.commit(copy(rig, batch))
            assert state.calls == ["forget"]
            assert not subscription.ready

            again = await first_records(subscription)
            assert subscription.lag() == {rig.source: 2}
            assert await again.commit(copy(rig, again))
            assert subscription.lag() == {rig.source: 0}

    asyncio.run(run())
    assert [one.value for one in client.read(rig.sink, 2)] == [b"one", b"two"]


def test_a_rejected_write_is_raised_and_the_state_forgotten(rig, client):
    client.send(rig.source.topic, [b"x" * 20_000])
    state = RecordedState()

    async def run():
        async with subscribed(rig, state) as subscription:
            batch = await first_records(subscription)
            state.calls.clear()
            with pytest.raises(MessageSizeTooLargeError):
                await batch.commit(copy(rig, batch))

    asyncio.run(run())
    assert state.calls == ["forget"]


def test_a_rebalance_waits_for_the_batch_in_hand_and_keeps_the_state(rig, client):
    client.send(rig.source.topic, [b"one"])
    state = RecordedState()

    async def run():
        async with subscribed(rig, state) as subscription, rig.consumer() as newcomer:
            batch = await first_records(subscription)
            state.calls.clear()
            newcomer.subscribe([rig.source.topic])
            while subscription.ready:
                await asyncio.sleep(0.01)
            await asyncio.sleep(0.2)
            assert await batch.commit(copy(rig, batch))

            assert not (await subscription.next_batch()).records
            assert state.calls in ([[1]], [[]])  # Whichever of the two now has the partition.

    asyncio.run(run())
    assert [one.value for one in client.read(rig.sink, 1)] == [b"one"]


def test_nothing_is_skipped_when_a_rejoin_gives_the_same_generation(rig, client):
    async def run():
        async with rig.consumer() as leader:  # Kafka rebalances whenever a leader rejoins.
            leader.subscribe([rig.sink])
            await asyncio.to_thread(wait_for, leader.assignment)
            async with subscribed(rig, RecordedState()) as subscription:
                before = await subscription.next_batch()
                subscription._consumer._coordinator.request_rejoin()
                await asyncio.to_thread(wait_for, lambda: not subscription.ready)
                await asyncio.to_thread(client.send, rig.source.topic, [b"one"])
                after = await asyncio.wait_for(first_records(subscription), 20)
                assert after.member == before.member
                return [record.value for record in after.records[rig.source]]

    assert asyncio.run(run()) == [b"one"]
