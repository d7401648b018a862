"""The command line with the commit order broken on purpose, to show that the audit notices.

BROKEN_COMMIT names which half goes first, in a transaction of its own: `offsets` or `outputs`.
"""

import asyncio
import os

from aiokafka import TopicPartition

from reviewstream.streams.cli import main
from reviewstream.streams.delivery.writer import Writer

commit = Writer.commit
GAP_SECONDS = 0.5  # Long enough that a random kill almost always lands in it.


async def offsets_first(self, writes, offsets, member):
    await commit(self, [], offsets, member)
    await asyncio.sleep(GAP_SECONDS)
    await commit(self, writes, offsets, member)


async def outputs_first(self, writes, offsets, member):
    await commit(self, writes, {TopicPartition("reviews.features", 0): 0}, member)  # A decoy.
    await asyncio.sleep(GAP_SECONDS)
    await commit(self, [], offsets, member)


if __name__ == "__main__":
    Writer.commit = {"offsets": offsets_first, "outputs": outputs_first}[
        os.environ["BROKEN_COMMIT"]
    ]
    main()
