"""`reviewstream settings`."""

import json

import click

from reviewstream.schemas.settings import SETTINGS, Settings
from reviewstream.streams.cli.options import with_settings


@click.command("settings")
@with_settings(*SETTINGS)
def command(settings: Settings) -> None:
    """Print the settings in effect as TOML, with secrets masked."""
    for key, setting in SETTINGS.items():
        value = setting.show(settings)
        click.echo(f"# {key} is not set" if value is None else f"{key} = {_as_toml(value)}")


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_as_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
