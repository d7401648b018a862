import asyncio
import json
from datetime import UTC, datetime
from types import SimpleNamespace

import faust
import pytest
from aiokafka import TopicPartition

from reviewstream.agents.aggregate import AggregateAgent
from reviewstream.agents.totals import TotalsTable
from reviewstream.schemas.settings import Settings

FIRST, SECOND, ADDED = (TopicPartition("reviews.sentiment", number) for number in range(3))


class Rig:
    """The agent and its table, with a changelog in memory."""

    def __init__(self):
        self.changelog = {0: {}, 1: {}}
        self.reads, self.reports = [], []
        app = faust.App("reviews", loop=asyncio.get_running_loop())
        self.table = TotalsTable(
            app, name="totals", partitions=2, settings=Settings(), read_changelog=self._read
        )

    async def _read(self, log):
        self.reads.append(log.partition)
        return dict(self.changelog[log.partition])

    async def keep(self, writes):
        for one in writes:
            if one.topic == self.table.changelog_topic_name:
                self.changelog[one.partition].update(zip(one.keys, one.values, strict=True))
        return True

    async def deliver(self, values, commit):
        records = [SimpleNamespace(value=value, **FIRST._asdict(), offset=0) for value in values]

        async def batches():
            yield SimpleNamespace(records={FIRST: records}, positions={FIRST: 9}, commit=commit)

        await AggregateAgent(Settings(), self.table, self.reports.append)(batches())


EVENT = json.dumps(
    {
        "id": "r",
        "entity": "phone",
        "created_at": datetime.now(UTC).isoformat(),
        "source": None,
        "text": "Fine.",
        "sentiment": {"label": "positive"},
        "aspects": [],
        "categories": [],
        "model": "test@1",
    }
).encode()


def test_the_table_resumes_from_its_own_position_not_the_groups():
    async def run():
        rig = Rig()
        assert await rig.table.take_over({FIRST: 77}) == {FIRST: 0}
        await rig.deliver([EVENT, b"junk", None], rig.keep)
        rows = rig.table.totals.rows

        rig.table.forget()
        assert not rig.table
        assert await rig.table.take_over({FIRST: 0}) == {FIRST: 9}
        assert rig.table.totals.rows == rows > 0
        assert [report.events for report in rig.reports] == [1]

    asyncio.run(run())


def test_only_new_partitions_are_recovered_and_lost_ones_are_dropped():
    async def run():
        rig = Rig()
        await rig.table.take_over({FIRST: 0})
        await rig.table.take_over({FIRST: 0, SECOND: 0})
        assert await rig.table.take_over({SECOND: 0, ADDED: 0}) == {SECOND: 0}
        assert (rig.reads, list(rig.table)) == ([0, 1], [1])

    asyncio.run(run())


def test_nobody_reads_or_hears_of_a_change_before_it_commits():
    async def run():
        rig = Rig()
        await rig.table.take_over({FIRST: 0})
        locked = []

        async def fail(writes):
            locked.append(rig.table.committed.locked())
            return False

        await rig.deliver([EVENT], fail)
        assert (locked, rig.reports) == ([True], [])

    asyncio.run(run())


def test_a_half_made_change_is_never_left_to_be_read(monkeypatch):
    async def run():
        rig = Rig()
        await rig.table.take_over({FIRST: 0})
        monkeypatch.setattr(rig.table.totals, "tick", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await rig.deliver([EVENT], rig.keep)
        assert not rig.table

    asyncio.run(run())
