"""Faust with VADER: typed records, and one event at a time through an agent."""

import sys
import tempfile
from typing import Any

import faust
import uvloop
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.peers.verdicts import verdict


class Review(faust.Record, serializer="json"):
    id: str
    entity: str
    text: str


class Classified(Review):
    sentiment: dict[str, Any]


async def main(brokers: str, prefix: str) -> None:
    vader = SentimentIntensityAnalyzer()
    app = faust.App(
        prefix,
        broker=f"kafka://{brokers}",
        datadir=f"{tempfile.gettempdir()}/{prefix}",
        web_enabled=False,
        producer_linger=0.05,
        producer_max_batch_size=256 * 1024,
        broker_max_poll_records=1000,
    )
    output = app.topic(f"{prefix}.sentiment", value_type=Classified)

    @app.agent(app.topic(f"{prefix}.raw", value_type=Review))
    async def classify(reviews: faust.Stream[Review]) -> None:
        async for one in reviews:
            sentiment = verdict(vader.polarity_scores(one.text)["compound"])
            await output.send(
                key=one.entity, value=Classified(one.id, one.entity, one.text, sentiment)
            )

    await app.start()
    await app.wait_until_stopped()


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
