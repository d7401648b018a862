"""Every Prometheus metric. Only what has committed is counted, and every label is bounded."""

import time
from collections import Counter as Tally
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Info,
    Metric,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from reviewstream.agents.aggregate import Aggregated
from reviewstream.agents.analyze import Analyzed
from reviewstream.agents.batch import Messages
from reviewstream.agents.totals import TotalsTable
from reviewstream.schemas.analysis import POLARITIES
from reviewstream.schemas.events import Classified
from reviewstream.schemas.records import REASONS
from reviewstream.streams.delivery.subscription import Subscription

_TOP_NAMES: Final = 10
_TOP_SECONDS: Final = 3  # Finding them reads the whole table.
# /metrics needs no token. A term that this many reviews share is nobody's own words.
_MIN_MENTIONS: Final = 5

_LABELS: Final = (*POLARITIES, "empty", "unsupported_language")
_LATENCY_BUCKETS: Final = (0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 10, 60, 600, 3600)
_SIZE_BUCKETS: Final = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
_OPPOSITE_OF_STARS: Final = {1: "positive", 2: "positive", 4: "negative", 5: "negative"}


class Metrics:
    """The counters that the agents report to."""

    def __init__(self, registry: CollectorRegistry, model: str) -> None:
        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"reviewstream_{name}", meaning, labels, registry=registry)

        def histogram(name: str, meaning: str, buckets: Sequence[float]) -> Histogram:
            return Histogram(f"reviewstream_{name}", meaning, buckets=buckets, registry=registry)

        disable_created_metrics()  # type: ignore[no-untyped-call]
        ProcessCollector(registry=registry)
        Info("reviewstream_model", "The model in use.", registry=registry).info({"model": model})
        self._records = counter("records", "Records read from the source topics.")
        self._reviews = counter("reviews", "Reviews classified.")
        self._results = counter("results", "Reviews classified, by label or status.", "label")
        self._dead_letters = counter("dead_letters", "Records sent to dead letters.", "reason")
        self._tombstones = counter("tombstones", "Source records skipped for having no value.")
        self._left_out = counter("oversize_events", "Stage events too large to write.", "stage")
        self._written = counter("messages_written", "Messages written.", "topic")
        self._counted = counter("table_events", "Classified events folded into the table.")
        self._seconds = counter("stage_seconds", "Time spent in each step.", "stage")
        self._tokens = counter("tokens", "Tokens read by the model.")
        self._unknown_tokens = counter("unknown_tokens", "Tokens outside the model's vocabulary.")
        self._rated = counter("rated_reviews", "Reviews of 1, 2, 4 or 5 stars that got a label.")
        self._disagreed = counter("rating_disagreements", "Those with the opposite label.")
        self._batch_size = histogram("batch_size", "Records in a batch.", _SIZE_BUCKETS)
        self._latency = histogram(
            "latency_seconds",
            "From the Kafka timestamp of a batch's oldest record until the batch has committed.",
            _LATENCY_BUCKETS,
        )
        # A series that begins at zero lets rate() see its first event.
        for label in _LABELS:
            self._results.labels(label)
        for reason in REASONS:
            self._dead_letters.labels(reason)

    def analyzed(self, batch: Analyzed) -> None:
        self._records.inc(len(batch.records))
        self._reviews.inc(len(batch.classified))
        self._tombstones.inc(batch.tombstones)
        self._tokens.inc(batch.tokens)
        self._unknown_tokens.inc(batch.unknown_tokens)
        self._batch_size.observe(len(batch.records))
        oldest = min([record.timestamp for record in batch.records])
        self._latency.observe(max(0, time.time() - oldest / 1000))
        labels = [one.sentiment.label if one.sentiment else one.status for one in batch.classified]
        _add(self._results, Tally(labels))
        _add(self._dead_letters, Tally(one.reason for one in batch.rejected))
        _add(self._left_out, batch.left_out)
        _add(self._seconds, batch.seconds)
        self._compare_with_ratings(batch.classified)
        self._wrote(batch.writes)

    def aggregated(self, batch: Aggregated) -> None:
        self._counted.inc(batch.events)
        self._seconds.labels("table").inc(batch.seconds)
        self._wrote(batch.writes)

    def _wrote(self, writes: Sequence[Messages]) -> None:
        for messages in writes:
            self._written.labels(messages.topic).inc(len(messages.keys))

    def _compare_with_ratings(self, events: Sequence[Classified]) -> None:
        disagrees = [
            event.sentiment.label == opposite
            for event in events
            if event.rating
            and event.sentiment
            and (opposite := _OPPOSITE_OF_STARS.get(round(event.rating)))
        ]
        self._rated.inc(len(disagrees))
        self._disagreed.inc(sum(disagrees))


class Gauges(Collector):
    """What is true now. Read at each scrape, so the series of a lost partition go with it."""

    def __init__(self, subscriptions: Mapping[str, Subscription], table: TotalsTable) -> None:
        self._subscriptions = subscriptions
        self._table = table
        self._rows = 0
        self._tops: list[Metric] = []
        self._tops_due = 0.0

    def collect(self) -> Iterator[Metric]:
        yield from self._delivery()
        # A scrape must not wait for a commit, least of all while Kafka is down.
        if not self._table.committed.locked():
            self._rows = self._table.totals.rows
            if time.monotonic() >= self._tops_due:
                self._tops, self._tops_due = list(self._top()), time.monotonic() + _TOP_SECONDS
        yield GaugeMetricFamily("reviewstream_table_rows", "Rows held here.", self._rows)
        yield from self._tops

    def _top(self) -> Iterator[Metric]:
        totals = self._table.totals
        for kind in ("aspect", "category"):
            top = GaugeMetricFamily(
                f"reviewstream_top_{kind}_mentions",
                f"Mentions in the last 24 hours of this worker's top {_TOP_NAMES}, by {kind}.",
                labels=[kind, "polarity"],
            )
            for name, counts in totals.top(kind, time.time(), _TOP_NAMES).items():
                if kind == "aspect" and sum(counts) < _MIN_MENTIONS:
                    break
                for polarity, count in zip(POLARITIES, counts, strict=True):
                    top.add_metric([name, polarity], count)
            yield top

    def _delivery(self) -> Iterator[Metric]:
        lag = GaugeMetricFamily(
            "reviewstream_consumer_lag",
            "Offsets not yet committed.",
            labels=["agent", "topic", "partition"],
        )
        commits, seconds, restarts = (
            CounterMetricFamily(f"reviewstream_{name}", meaning, labels=["agent"])
            for name, meaning in (
                ("commits", "Transactions committed."),
                ("commit_seconds", "Time spent writing and committing them."),
                ("restarts", "Times that an agent went back to its last commit."),
            )
        )
        for agent, subscription in self._subscriptions.items():
            for (topic, partition), behind in subscription.lag().items():
                lag.add_metric([agent, topic, str(partition)], behind)
            commits.add_metric([agent], subscription.progress.commits)
            seconds.add_metric([agent], subscription.progress.commit_seconds)
            restarts.add_metric([agent], subscription.progress.restarts)
        yield from (lag, commits, seconds, restarts)


def _add(counter: Counter, amounts: Mapping[Any, float]) -> None:
    for label, amount in amounts.items():
        counter.labels(label).inc(amount)
