"""An agent's place in a consumer group: batches in, transactions out."""

import asyncio
import logging
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, Protocol

from aiokafka import ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import KafkaError

from reviewstream.agents.batch import Messages
from reviewstream.schemas.records import KafkaRecord
from reviewstream.streams.delivery.failures import root_cause, will_pass
from reviewstream.streams.delivery.internals import (
    LeanConsumer,
    Member,
    current_member,
    stable_offsets,
)
from reviewstream.streams.delivery.progress import Progress
from reviewstream.streams.delivery.writer import Writer

log = logging.getLogger(__name__)

Positions = Mapping[TopicPartition, int]

_POLL_MS: Final = 250
_RETRY_SECONDS: Final = 0.5


class State(Protocol):
    """What an agent remembers of its partitions."""

    async def take_over(self, committed: Positions) -> Positions:
        """Hold exactly these partitions, and say from where each is to be read."""

    def forget(self) -> None:
        """Drop everything: it may be out of date, or hold what did not commit."""


class NoState:
    async def take_over(self, committed: Positions) -> Positions:
        return committed

    def forget(self) -> None:
        pass


@dataclass(frozen=True)
class Batch:
    records: Mapping[TopicPartition, Sequence[KafkaRecord]]
    positions: Positions
    member: Member
    subscription: "Subscription"

    async def commit(self, writes: Sequence[Messages]) -> bool:
        return await self.subscription.commit(self, writes)


class Subscription(ConsumerRebalanceListener):
    """Hands out one batch at a time. One with records must be committed before the next."""

    def __init__(
        self, topics: Collection[str], consumer: LeanConsumer, writer: Writer, state: State
    ) -> None:
        self.topics = topics
        self.progress = Progress()
        self._consumer = consumer
        self._writer = writer
        self._state = state
        # Compared with `is`: a rejoin can give the same generation, and still resets positions.
        self._member: Member | None = None  # None during a rebalance.
        self._resumed_as: Member | None = None  # Whose positions and state these are.
        self._committed: Positions = {}
        self._between_batches = asyncio.Event()
        self._between_batches.set()
        self._draining = False

    async def start(self) -> None:
        self._consumer.subscribe(list(self.topics), listener=self)
        await self._consumer.start()

    async def drain(self) -> None:
        """Let the batch in hand commit, and hand out no more."""
        self._draining = True
        await self._between_batches.wait()

    def release(self) -> None:
        """The agent is done with the batch in hand, whatever became of it."""
        self._between_batches.set()

    async def stop(self) -> None:
        await self._writer.close()
        await self._consumer.stop()

    @property
    def ready(self) -> bool:
        return self._is_resumed() and not self.progress.kafka_is_silent

    def lag(self) -> dict[TopicPartition, int]:
        return {
            partition: max(0, (self._consumer.last_stable_offset(partition) or 0) - position)
            for partition, position in (self._committed if self._is_resumed() else {}).items()
        }

    async def on_partitions_revoked(self, revoked: Collection[TopicPartition]) -> None:
        # Safety does not rest on this wait, since a late commit is fenced. It saves the work.
        self._member = None
        await self._between_batches.wait()

    def on_partitions_assigned(self, assigned: Collection[TopicPartition]) -> None:
        # Recovery is left to the next poll, because no heartbeat is sent until this returns.
        self._member = current_member(self._consumer)

    async def next_batch(self) -> Batch:
        self.release()
        while not self._draining:
            try:
                if batch := await self._poll():
                    return batch
            except (KafkaError, TimeoutError) as error:
                self.release()
                await self._start_over(error)
        raise StopAsyncIteration

    async def commit(self, batch: Batch, writes: Sequence[Messages]) -> bool:
        if batch.positions == self._committed and not any(one.keys for one in writes):
            if self._is_resumed():
                self.progress.idle(map(self._consumer.last_poll_timestamp, self._committed))
            return True
        started = time.perf_counter()
        try:
            # The offsets of idle partitions go too: they are what fences any write about them.
            await self._writer.commit(writes, batch.positions, batch.member)
        except (KafkaError, TimeoutError) as error:
            await self._start_over(error)
            return False
        self._committed = batch.positions
        self.progress.committed(time.perf_counter() - started)
        return True

    async def _poll(self) -> Batch | None:
        member = self._member
        if member and member is not self._resumed_as:
            await self._resume(member)
            return None
        records = await self._consumer.next_records(_POLL_MS)
        if member is None or member is not self._member or self._draining:
            return None  # Nothing is lost: resuming seeks back.
        self._between_batches.clear()
        positions = {one: await self._consumer.position(one) for one in self._committed}
        return Batch(records, positions, member, self)

    async def _resume(self, member: Member) -> None:
        """The order is what makes this exact:

        1. End any transaction that an earlier run of this worker left open.
        2. Wait for the last owner's transaction, if it has got as far as its offsets. If it has
           not, it never will: its generation is over.
        3. Recover the state, which nobody can now change.
        """
        partitions = self._consumer.assignment()
        # State is still good only if no generation passed in which another could have owned it.
        if self._resumed_as != member._replace(generation=member.generation - 1):
            self._state.forget()
        await self._writer.open()
        committed = await stable_offsets(self._consumer, partitions)
        self._committed = await self._state.take_over(committed)
        self._resumed_as = member
        if member is self._member:
            for partition, position in self._committed.items():
                self._consumer.seek(partition, position)
            log.info("Group %s: this worker has %d partitions", member.group, len(partitions))

    def _is_resumed(self) -> bool:
        return self._member is not None and self._member is self._resumed_as

    async def _start_over(self, error: Exception) -> None:
        """Trust only what Kafka has committed, as a new worker would."""
        self._resumed_as = None
        self._state.forget()
        cause = root_cause(error)
        if not will_pass(cause):
            raise cause
        self.progress.started_over(repr(cause))
        self._writer.abandon()
        await asyncio.sleep(_RETRY_SECONDS)
