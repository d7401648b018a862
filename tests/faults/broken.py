"""The command line with the commit order broken on purpose, to show that the audit notices.

BROKEN_COMMIT names which half goes first, in a transaction of its own: `offsets` or `outputs`.
After SIGUSR1, the worker is killed when it next has reviews between the halves.
"""

import os
import signal
import threading

from aiokafka import TopicPartition

from reviewstream.streams.cli import main
from reviewstream.streams.delivery.writer import Writer

# A transaction must hold an offset. This one is of a topic that nobody reads.
DECOY = {TopicPartition("reviews.features", 0): 0}

commit = Writer.commit
doomed = threading.Event()


async def commit_in_halves(self, writes, offsets, member):
    halves = [([], offsets), (writes, DECOY)]
    first, second = halves if os.environ["BROKEN_COMMIT"] == "offsets" else reversed(halves)
    await commit(self, *first, member)
    if doomed.is_set() and any(one.topic == "reviews.sentiment" and one.keys for one in writes):
        signal.raise_signal(signal.SIGKILL)
    await commit(self, *second, member)


if __name__ == "__main__":
    Writer.commit = commit_in_halves
    signal.signal(signal.SIGUSR1, lambda *_: doomed.set())
    main()
