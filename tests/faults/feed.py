"""Reviews, some of them bad, sent at a steady pace to every kind of source topic."""

import asyncio
import json
import random
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from tests.support import wait_for

CODECS = ("gzip", "snappy", "lz4", "zstd")
KINDS = ("raw", *CODECS, "transactional")
ENTITIES = 50
CHUNK = 100

THINGS = ("battery", "screen", "service", "price", "food", "keyboard", "delivery", "sound")
VERDICTS = ("great", "terrible", "not good", "okay", "lovely", "far too slow")
MADE_UP = [
    f"The {one} is {verdict}, and the {other} was {second}."
    for one, other in zip(THINGS, THINGS[3:] + THINGS[:3], strict=True)
    for verdict in VERDICTS
    for second in VERDICTS
]


class Feed(threading.Thread):
    """The audit reads the topics, so a send that fails or is repeated here does no harm."""

    def __init__(self, client, prefix, seed, per_second, texts=MADE_UP):
        super().__init__(daemon=True)
        self.topics = {kind: f"{prefix}.{kind}" for kind in (*KINDS, "compacted")}
        self.sent = 0
        self._client = client
        self._random = random.Random(seed)
        self._per_second = per_second
        self._texts = texts
        self._made = 0
        self._finished = threading.Event()

    def prepare(self):
        """Create the topics, and leave one compacted, with gaps in its offsets."""
        for kind in KINDS:
            self._client.create(self.topics[kind], partitions=4 if kind == "raw" else 2)
        compacted = self.topics["compacted"]
        self._client.create(compacted, cleanup_policy="compact", segment_ms=1)
        for key in (b"a", b"b", b"a", b"c", b"a", b"d"):
            self._client.send(compacted, [self._value() for _ in range(20)], key=key)
        wait_for(lambda: len(self._client.read(compacted)) < 120)
        self._client.configure(compacted, cleanup_policy="delete")  # Hold it still for the audit.

    def finish(self):
        self._finished.set()
        self.join()

    def run(self):
        asyncio.run(self._feed())

    async def _feed(self):
        producers, started = {}, time.monotonic()
        while not self._finished.is_set():
            await asyncio.sleep(started + self.sent / self._per_second - time.monotonic())
            kind = self._random.choice(KINDS)
            try:
                async with asyncio.timeout(15):
                    if kind not in producers:
                        producers[kind] = self._producer(kind)
                        await producers[kind].start()
                    self.sent += await self._send_chunk(producers[kind], kind)
            except (KafkaError, TimeoutError):
                await _close(producers.pop(kind))
        for producer in producers.values():
            await _close(producer)

    def _producer(self, kind):
        return AIOKafkaProducer(
            bootstrap_servers=self._client.brokers,
            enable_idempotence=True,
            compression_type=kind if kind in CODECS else None,
            transactional_id=self.topics[kind] if kind == "transactional" else None,
            transaction_timeout_ms=5000,
            max_batch_size=1 << 19,
            metadata_max_age_ms=2000,
        )

    async def _send_chunk(self, producer, kind):
        if kind == "transactional":
            await producer.begin_transaction()
        key = self._random.choice([None, b"%d" % self._random.randrange(1000)])
        values = [self._value() for _ in range(CHUNK)]
        sent = [
            await producer.send(self.topics[kind], value, key or (None if value else b"gone"))
            for value in values
        ]
        await asyncio.gather(*sent)
        if kind == "transactional":
            if self._random.random() < 0.3:
                await producer.abort_transaction()
                return 0
            await producer.commit_transaction()
        return CHUNK

    def _value(self):
        pick = self._random
        self._made += 1
        if pick.random() < 0.01:
            return pick.choice([None, b"{not json", b'{"text": 7}', b"\xff\xfe"])
        age = timedelta(hours=pick.choice([0, 0, 30, 1000]) * pick.random())
        review = {
            "entity": f"product-{int(ENTITIES ** pick.random())}",
            "text": self._texts[self._made % len(self._texts)],
            "created_at": (datetime.now(UTC) - age).isoformat(),
        }
        # Most have no id: a repeated id replaces its count, which could hide a double count.
        if pick.random() < 0.05:
            review["id"] = f"edited-{pick.randrange(500)}"
        return json.dumps(review).encode()


async def _close(producer):
    with suppress(KafkaError, TimeoutError):
        await asyncio.wait_for(producer.stop(), 2)
    await producer.client.close()
