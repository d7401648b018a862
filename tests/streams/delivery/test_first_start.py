import asyncio
import time
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.streams.delivery.first_start import commit_first_offsets


def test_a_date_skips_what_came_before_it_once(kafka_settings, client, prefix):
    raw = f"{prefix}.raw"
    client.create(raw, partitions=3)
    client.send(raw, [b"old"] * 5, key=b"k")
    time.sleep(0.01)
    since = datetime.now(UTC).isoformat()
    client.send(raw, [b"new"] * 2, key=b"k")

    for start_from in (since, "latest"):
        asyncio.run(commit_first_offsets(replace(kafka_settings, start_from=start_from)))
        assert client.lag(prefix, [raw]) == 2


def test_anything_else_is_refused(kafka_settings):
    with pytest.raises(ReviewstreamError, match="give earliest, latest or a date"):
        asyncio.run(commit_first_offsets(replace(kafka_settings, start_from="newest")))
