"""The rolling table as the aggregate agent drives it. Nothing here knows of Kafka."""

from reviewstream.agents.store.event import Counted, decode_event
from reviewstream.agents.table.partition import Changes, Partition
from reviewstream.agents.table.tables import Tables

__all__ = ["Changes", "Counted", "Partition", "Tables", "decode_event"]
