"""What tests and benchmarks need to drive real workers on a real broker."""

from tests.support.client import Client
from tests.support.waiting import wait_for
from tests.support.worker import Worker

__all__ = ["Client", "Worker", "wait_for"]
