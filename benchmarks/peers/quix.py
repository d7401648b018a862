"""The Quix Streams application that two peers share."""

import tempfile

from quixstreams import Application
from quixstreams.dataframe import StreamingDataFrame
from quixstreams.models import Topic


def pipeline(
    brokers: str, prefix: str, commit_seconds: float = 5
) -> tuple[Application, StreamingDataFrame, Topic]:
    """The application, its stream of reviews and its output topic."""
    app = Application(
        broker_address=brokers,
        consumer_group=prefix,
        auto_offset_reset="earliest",
        commit_interval=commit_seconds,
        consumer_poll_timeout=0.1,
        # By default librdkafka waits a second whenever its queue of fetched records is full.
        consumer_extra_config={"fetch.queue.backoff.ms": 10},
        producer_extra_config={"linger.ms": 50},
        state_dir=f"{tempfile.gettempdir()}/{prefix}",
        loglevel="WARNING",
    )
    return app, app.dataframe(app.topic(f"{prefix}.raw")), app.topic(f"{prefix}.sentiment")
