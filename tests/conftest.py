"""One real broker for the whole run. Each test has a prefix, and so topics, of its own."""

from uuid import uuid4

import pytest

from reviewstream.schemas.settings import Settings
from reviewstream.streams.local_kafka import LocalKafka, free_port
from tests.support import Client, Worker


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    prompt = {"log.cleaner.backoff.ms": 200}
    with LocalKafka(tmp_path_factory.mktemp("broker"), free_port(), properties=prompt) as broker:
        yield broker


@pytest.fixture(scope="session")
def client(kafka):
    return Client(kafka.address)


@pytest.fixture
def prefix():
    return f"test-{uuid4().hex[:8]}"


@pytest.fixture
def kafka_settings(kafka, prefix):
    return Settings(brokers=kafka.address, prefix=prefix)


@pytest.fixture
def serve(kafka, prefix, tmp_path):
    """Start a worker with these extra flags; it is killed when the test ends."""
    workers = []

    def start(*flags, ready=True, **options):
        arguments = ["--brokers", kafka.address, "--prefix", prefix, *map(str, flags)]
        workers.append(Worker(arguments, tmp_path / f"worker-{len(workers)}.log", **options))
        return workers[-1].wait_ready() if ready else workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        print(worker.output)  # Shown when the test fails.
