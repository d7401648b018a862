"""Send one review: python produce.py BROKERS TOPIC"""

import asyncio
import json
import sys

from aiokafka import AIOKafkaProducer


async def main(brokers: str, topic: str) -> None:
    review = {"id": "r-1", "entity": "kettle", "text": "Lovely design, but the lid is flimsy."}
    async with AIOKafkaProducer(bootstrap_servers=brokers, enable_idempotence=True) as producer:
        await producer.send_and_wait(topic, json.dumps(review).encode(), key=b"r-1")


asyncio.run(main(*sys.argv[1:]))
