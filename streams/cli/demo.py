"""`reviewstream demo`."""

import signal
import socket
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from reviewstream.schemas.settings import SETTINGS, Settings
from reviewstream.streams.cli.options import load_analyzer, with_settings

if TYPE_CHECKING:
    from reviewstream.models import Analyzer

_NOT_FOR_THE_DEMO = ("worker", "records", "stream", "table")


@click.command("demo")
@with_settings("kafka", "local", "http", "model")
def command(settings: Settings) -> None:
    """Stream made-up reviews through a pipeline of its own.

    Within a minute one product's battery turns bad, an alert fires, and a fix resolves it.
    Ctrl-C ends it and deletes the local Kafka's data. With --brokers, the demo's topics stay.
    """
    import uvloop

    from reviewstream.streams.local_kafka import LocalKafka
    from reviewstream.streams.logs import configure_logging

    settings = _apart(settings)
    configure_logging(settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        analyzer = load_analyzer(settings)
        if not settings.brokers:
            click.echo("Starting a local Kafka...")
            settings.data_dir.mkdir(parents=True, exist_ok=True)
            folder = running.enter_context(
                TemporaryDirectory(prefix="demo-", dir=settings.data_dir)
            )
            running.enter_context(LocalKafka(Path(folder), settings.kafka_port))
        uvloop.run(_run(settings, analyzer))


def _apart(settings: Settings) -> Settings:
    """Topics of its own and free ports, even where the environment describes a real pipeline."""
    from reviewstream.streams.local_kafka import free_port

    def unless_taken(port: int, default: int) -> int:
        with socket.socket() as probe:
            taken = port == default and probe.connect_ex(("127.0.0.1", port)) == 0
        return free_port() if taken else port

    defaults = Settings()
    run = time.strftime("-%Y%m%d-%H%M%S") if settings.brokers else ""
    reading = [one.attribute for one in SETTINGS.values() if one.group in _NOT_FOR_THE_DEMO]
    return replace(
        settings,
        **{name: getattr(defaults, name) for name in reading},
        prefix=f"{settings.prefix}-demo{run}",
        port=unless_taken(settings.port, defaults.port),
        kafka_port=unless_taken(settings.kafka_port, defaults.kafka_port),
        log_level="warning",
    )


async def _run(settings: Settings, analyzer: "Analyzer") -> None:
    import asyncio

    from rich.console import Console

    from reviewstream.streams.demo.story import Story
    from reviewstream.streams.worker import run_worker

    story = asyncio.create_task(Story(settings, Console(highlight=False)).tell())
    worker = asyncio.create_task(run_worker(settings, analyzer))
    done, running = await asyncio.wait([story, worker], return_when=asyncio.FIRST_COMPLETED)
    for task in running:
        task.cancel()
    await asyncio.gather(*running, return_exceptions=True)
    done.pop().result()
