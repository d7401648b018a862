"""The workers of one pipeline, restarted when they stop or stall, as a platform would."""

import shutil
import signal

from reviewstream.streams.local_kafka import free_port
from tests.support import Worker


class Fleet:
    def __init__(self, brokers, prefix, sources, folder, flags, module="reviewstream.streams"):
        self.prefix = prefix
        self.sources = sorted({*sources, f"{prefix}.raw"})
        self.workers = []
        self.crashes = []  # The last line of each worker that stopped by itself.
        self.stalls = []  # The port of each worker that failed its health check.
        self._folder = folder / prefix
        self._folder.mkdir()
        self._module = module
        self._flags = [
            *("--brokers", brokers, "--prefix", prefix, "--source-topics", ",".join(sources)),
            *flags,
        ]

    def add(self, port=None):
        port = port or free_port()
        disk = self._folder / str(port)
        disk.mkdir(exist_ok=True)
        env = dict.fromkeys(("HOME", "TMPDIR", "XDG_DATA_HOME", "XDG_CACHE_HOME"), str(disk))
        log = self._folder / f"{port}.log"
        self.workers.append(Worker(self._flags, log, env=env, port=port, module=self._module))

    def remove(self, worker, how):
        self.workers.remove(worker)
        worker.stop(how)

    def wipe(self, worker):
        shutil.rmtree(self._folder / str(worker.port))

    def _revive(self):
        for worker in [one for one in self.workers if one.process.poll() is not None]:
            self.crashes.append(worker.output.splitlines()[-1])
            self.workers.remove(worker)
            self.add(worker.port)

    def _probe(self):
        for worker in [one for one in self.workers if one.request("/healthz")[0] == 503]:
            self.stalls.append(worker.port)
            self.remove(worker, signal.SIGKILL)
            self.add(worker.port)

    def ready_workers(self):
        self._probe()
        self._revive()
        return [worker for worker in self.workers if worker.request("/readyz")[0] == 200]

    def total(self, metric):
        return sum(worker.metric(metric) for worker in self.workers)

    def stop(self):
        for worker in list(self.workers):
            self.remove(worker, signal.SIGKILL)
