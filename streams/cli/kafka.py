"""`reviewstream kafka`: the local Kafka alone."""

import signal
from contextlib import suppress

import click

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli.options import with_settings


@click.command("kafka")
@with_settings("local", "kafka_port")
def command(settings: Settings) -> None:
    """Run the local Kafka alone, until Ctrl-C."""
    from reviewstream.streams.local_kafka import LocalKafka

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), LocalKafka(settings.data_dir, settings.kafka_port) as kafka:
        click.echo(f"Kafka is ready on {kafka.address}, with its data in {settings.data_dir}.")
        kafka.process.wait()
        raise ReviewstreamError(f"The local Kafka stopped. Its log is {kafka.log}.")
