"""One run: a feed, two pipelines, faults in a seeded order, and the audit."""

import random
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress

from aiokafka.errors import KafkaError

from tests.faults.audit import audit
from tests.faults.cluster import cluster
from tests.faults.feed import MADE_UP, Feed
from tests.faults.fleet import Fleet
from tests.support import Client, wait_for

PATIENCE_SECONDS = 400


class Run:
    """`fleet` takes the injuries. `neighbour` shares its brokers and a source, and takes none."""

    session_seconds = 3

    def __init__(self, seed, nodes):
        self.random = random.Random(seed)
        self.nodes = nodes
        self.client = Client(",".join(node.address for node in nodes))
        self.injuries = Counter()

    def any_worker(self):
        """One that is at work, so that the fault has something to harm."""
        return self.random.choice(wait_for(self.fleet.ready_workers, PATIENCE_SECONDS))

    def inflict(self, injury):
        """As soon as reviews flow again, though some workers may still be recovering."""
        wait_for(self._working, PATIENCE_SECONDS)
        time.sleep(self.random.random())
        injury(self)
        self.injuries[injury.__name__] += 1

    def audit(self):
        """The inputs and the problems of each pipeline, by its prefix."""
        self.feed.finish()
        results = {}
        for fleet in (self.fleet, self.neighbour):
            wait_for(lambda fleet=fleet: self._caught_up(fleet), PATIENCE_SECONDS, interval=0.5)
            results[fleet.prefix] = audit(self.client, fleet)
        return results

    def _working(self):
        self.neighbour.ready_workers()
        for worker in self.fleet.ready_workers():
            before = worker.metric("reviewstream_commits_total")
            time.sleep(0.3)
            if worker.metric("reviewstream_commits_total") > before:
                return True
        return False

    def _caught_up(self, fleet):
        with suppress(KafkaError):
            return (
                fleet.ready_workers() == fleet.workers
                and self.client.lag(fleet.prefix, fleet.sources) == 0
                and self.client.lag(f"{fleet.prefix}.table", [f"{fleet.prefix}.sentiment"]) == 0
            )


@contextmanager
def started(folder, *, seed, brokers, per_second, texts=MADE_UP, flags=(), **fleet_options):
    with ExitStack() as stack:
        run = Run(seed, stack.enter_context(cluster(folder, brokers)))
        run.feed = Feed(run.client, "reviews", seed, per_second, texts)
        run.feed.prepare()
        sources = list(run.feed.topics.values())
        flags = ["--session-seconds", str(run.session_seconds), *flags]
        run.fleet = Fleet(run.client.brokers, "reviews", sources, folder, flags, **fleet_options)
        run.neighbour = Fleet(run.client.brokers, "reviews-b", ["reviews.zstd"], folder, flags)
        for fleet in (run.fleet, run.fleet, run.neighbour):
            stack.callback(fleet.stop)
            fleet.add()
        run.feed.start()
        stack.callback(run.feed.finish)
        yield run
