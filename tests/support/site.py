"""The real web application over a table in memory, listening on loopback."""

import asyncio
import json
import threading
from contextlib import nullcontext
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from aiohttp import web

from reviewstream.agents.table import Tables
from reviewstream.models import Analyzer
from reviewstream.streams.web import create_app


class Site:
    """A worker that owns some of the table's partitions. `host` is only what the app is told."""

    def __init__(self, table, owned=None, *, host="127.0.0.1", token=None):
        partitions = table.tables.partitions
        self.tables = Tables(table.settings, {n: partitions[n] for n in owned or partitions})
        self.partition_count = len(partitions)
        self.others = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        self._runner = web.AppRunner(create_app(self, host, token), shutdown_timeout=0.1)
        self._run(self._runner.setup())
        self._run(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def peers(self):
        return self.others

    def committed(self):
        return nullcontext()

    async def analyze(self, text):
        return Analyzer().analyze(text)

    def between_requests(self, function, *arguments):
        async def call():
            function(*arguments)

        self._run(call())

    def close(self):
        if self._thread.is_alive():
            self._run(self._runner.cleanup())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def request(self, path, body=None, headers=None):
        """The status, the headers and the body."""
        try:
            response = urlopen(Request(self.url + path, body, headers or {}), timeout=30)
        except HTTPError as error:
            response = error
        with response:
            return response.status, response.headers, response.read()

    def get(self, name, **query):
        status, _, body = self.request(f"/api/{name}?{urlencode(query)}")
        assert status == 200, body
        return json.loads(body)

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()
