"""`reviewstream serve`: a worker, and the local Kafka if no other is named."""

import signal
from collections.abc import Sequence
from contextlib import ExitStack, suppress

import click

from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli.options import load_analyzer, with_settings


@click.command("serve")
@with_settings("kafka", "local", "worker", "table", "http", "model", "records", "stream", "logs")
def command(settings: Settings) -> None:
    """Analyse the stream, keep the totals and answer over HTTP.

    Without --brokers, this also starts a local Kafka. To scale, start more with the same
    --brokers and --prefix, or give --workers.
    """
    from reviewstream.streams.addresses import own_url
    from reviewstream.streams.local_kafka import LocalKafka
    from reviewstream.streams.processes import sibling_workers

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        if not settings.brokers:
            running.enter_context(LocalKafka(settings.data_dir, settings.kafka_port))
        siblings = running.enter_context(sibling_workers(settings, _work))
        _work(settings, [own_url(sibling) for sibling in siblings])


def _work(settings: Settings, siblings: Sequence[str] = ()) -> None:
    import uvloop

    from reviewstream.streams.logs import configure_logging
    from reviewstream.streams.worker import run_worker

    configure_logging(settings)
    with suppress(KeyboardInterrupt):  # Before the worker is up, there is nothing to finish.
        uvloop.run(run_worker(settings, load_analyzer(settings), siblings))
