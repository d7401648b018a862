"""Turns declared settings into a command's flags."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_origin

import click

from reviewstream.schemas.settings import SETTINGS, Setting, Settings, load_settings

if TYPE_CHECKING:
    from reviewstream.models import Analyzer

Command = Callable[..., None]


def with_settings(*groups_or_keys: str) -> Callable[[Command], Command]:
    """Give a command the flags of these groups or single settings, and pass it `settings`."""
    chosen = [one for one in SETTINGS.values() if {one.group, one.key} & set(groups_or_keys)]

    def decorate(function: Command) -> Command:
        @wraps(function)
        def run(config: Path | None, **arguments: Any) -> None:
            typed = {one.key: arguments.pop(one.attribute) for one in chosen}
            flags = {key: value for key, value in typed.items() if value not in (None, ())}
            function(settings=load_settings(flags, config), **arguments)

        config = click.option(
            "--config", type=Path, metavar="FILE", help="A TOML file of settings."
        )
        command: Command = config(run)
        for setting in reversed(chosen):
            command = _option(setting)(command)
        return command

    return decorate


def _option(setting: Setting) -> Callable[[Command], Command]:
    if setting.kind is bool:
        flags = f"{setting.flag}/--no-{setting.flag[2:]}"
        return click.option(flags, setting.attribute, default=None, help=setting.description)
    default = setting.show(Settings())
    shown = ",".join(default) if isinstance(default, list | tuple) else default
    container = get_origin(setting.kind)
    metavars = {int: "N", Path: "PATH", tuple: "A,B", dict: "A=B"}
    return click.option(
        setting.flag,
        setting.attribute,
        multiple=container is dict,
        metavar=metavars.get(container or setting.kind) or "|".join(setting.choices) or "TEXT",
        help=f"{setting.description}  [default: {shown}]" if shown else setting.description,
    )


def load_analyzer(settings: Settings) -> "Analyzer":
    """The analyzer that the `model` group of settings describes."""
    from reviewstream.models import Analyzer

    return Analyzer(
        model=settings.model,
        aspects=settings.aspects,
        categories=settings.categories,
        rules=settings.rules,
        spacy_pipeline=settings.spacy_pipeline,
        lexicons=settings.lexicons,
    )
