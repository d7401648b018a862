"""Whether an agent is getting anywhere, for health checks and metrics."""

import logging
import time
from collections.abc import Iterable
from typing import Final

log = logging.getLogger(__name__)

_SILENT_SECONDS: Final = 5


class Progress:
    """Progress is a commit, or Kafka saying that there is nothing to read."""

    def __init__(self) -> None:
        self.made_at = time.monotonic()
        self.kafka_is_silent = False
        self.commits = 0
        self.commit_seconds = 0.0
        self.restarts = 0
        self._last_cause: str | None = None

    def committed(self, seconds: float) -> None:
        self.commits += 1
        self.commit_seconds += seconds
        self._made()

    def started_over(self, cause: str) -> None:
        self.restarts += 1
        if cause != self._last_cause:  # An outage would otherwise fill the log.
            log.warning("Starting over from the last commit: %s", cause)
        self._last_cause = cause

    def idle(self, answered_at_ms: Iterable[int | None]) -> None:
        """Takes the time of each partition's last fetch, which is None before the first."""
        recently = (time.time() - _SILENT_SECONDS) * 1000
        answers = list(answered_at_ms)
        if any(answer and answer < recently for answer in answers):
            if not self.kafka_is_silent:
                log.warning("Kafka has not answered for %d seconds; waiting", _SILENT_SECONDS)
            self.kafka_is_silent = True
        elif all(answers):
            self._made()

    def _made(self) -> None:
        if self.kafka_is_silent:
            log.info("Kafka answers again")
        self.kafka_is_silent = False
        self._last_cause = None
        self.made_at = time.monotonic()
