"""What an agent is given, and the one way in which it writes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from aiokafka import TopicPartition

from reviewstream.schemas.records import KafkaRecord

Header = tuple[str, bytes]
Headers = list[Header]


class Messages(NamedTuple):
    """Messages for one topic, as columns. Without a `partition`, each key picks its own."""

    topic: str
    keys: Sequence[bytes | None]
    values: Sequence[bytes | None]
    headers: Sequence[Headers] | None = None
    partition: int | None = None


class Batch(Protocol):
    """What arrived since the last batch, on all of this worker's partitions. It may be nothing."""

    @property
    def records(self) -> Mapping[TopicPartition, Sequence[KafkaRecord]]: ...

    @property
    def positions(self) -> Mapping[TopicPartition, int]:
        """For every partition that the worker owns, the offset that follows this batch."""

    async def commit(self, writes: Sequence[Messages]) -> bool:
        """Publish the writes and consume the records: both, or neither.

        False means that the outcome is not known here. Whatever did not commit is delivered
        again, to this worker or to another.
        """
