"""`reviewstream serve` as a child process."""

import json
import os
import signal
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

from prometheus_client.parser import text_string_to_metric_families

from reviewstream.streams.local_kafka import free_port
from tests.support.waiting import wait_for


class Worker:
    def __init__(self, arguments, log, *, env=None, port=None, module="reviewstream.streams"):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = log
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-m", module, "serve", "--port", str(self.port), *arguments],
                stdout=output,
                stderr=output,
                env={**os.environ, **(env or {})},
            )

    @property
    def output(self):
        """Standard output and standard error so far."""
        return self._log.read_text()

    def request(self, path):
        """The status and the body; status 0 while nothing listens."""
        try:
            with urlopen(self.url + path, timeout=20) as response:
                return response.status, response.read().decode()
        except HTTPError as error:
            with error:
                return error.code, error.read().decode()
        except OSError:
            return 0, ""

    def get(self, path):
        """The JSON answer, or None unless the status is 200."""
        status, body = self.request(path)
        return json.loads(body) if status == 200 else None

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        return sum(
            sample.value
            for family in text_string_to_metric_families(self.request("/metrics")[1])
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def wait_ready(self):
        def ready():
            assert self.process.poll() is None, self.output
            return self.request("/readyz")[0] == 200

        wait_for(ready)
        return self

    def stop(self, how=signal.SIGTERM):
        """Send the signal and return the exit status."""
        self.process.send_signal(how)
        return self.process.wait(60)

    def kill(self):
        self.stop(signal.SIGKILL)
