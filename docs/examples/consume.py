"""Print each review's aspects: python consume.py BROKERS TOPIC"""

import asyncio
import json
import sys

from aiokafka import AIOKafkaConsumer


async def main(brokers: str, topic: str) -> None:
    async with AIOKafkaConsumer(
        topic,
        bootstrap_servers=brokers,
        auto_offset_reset="earliest",
        isolation_level="read_committed",  # or a worker's aborted batch shows up twice
    ) as consumer:
        async for record in consumer:
            event = json.loads(record.value)
            aspects = {one["aspect"]: one["polarity"] for one in event["aspects"]}
            print(event["entity"], event["id"], aspects, flush=True)


asyncio.run(main(*sys.argv[1:]))
