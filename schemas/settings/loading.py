"""Merges the sources of settings. A flag beats a variable, which beats the file."""

import os
import tomllib
from collections.abc import Mapping
from configparser import ConfigParser
from datetime import date
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Final, Literal, NamedTuple, Union, get_args, get_origin

import msgspec

from reviewstream.schemas.errors import ReviewstreamError, did_you_mean
from reviewstream.schemas.settings.declared import Group, Secret, Settings

ENV_PREFIX: Final = "REVIEWSTREAM_"
CONFIG_VARIABLE: Final = f"{ENV_PREFIX}CONFIG"


class Setting(NamedTuple):
    """One field of `Settings`, as flags, help and docs need it."""

    key: str
    attribute: str
    annotation: Any
    group: Group
    description: str

    @property
    def flag(self) -> str:
        return "--" + self.key.replace("_", "-")

    @property
    def variable(self) -> str:
        return ENV_PREFIX + self.key.upper()

    @property
    def kind(self) -> Any:
        """The type without its limits and without None."""
        declared = get_args(self.annotation)[0]
        if get_origin(declared) in (Union, UnionType):
            return next(member for member in get_args(declared) if member is not NoneType)
        return declared

    @property
    def choices(self) -> tuple[str, ...]:
        item = get_args(self.kind)[0] if get_origin(self.kind) is tuple else self.kind
        return get_args(item) if get_origin(item) is Literal else ()

    def show(self, settings: Settings) -> Any:
        """Its value in plain types, with a secret masked."""
        return msgspec.to_builtins(getattr(settings, self.attribute), enc_hook=str)

    def parse(self, value: Any, origin: str) -> Any:
        """Check a value from TOML, or its spelling in a flag or variable."""
        container = get_origin(self.kind)
        if container in (tuple, dict) and isinstance(value, str):
            value = [item.strip() for item in value.split(",") if item.strip()]
        if container is dict and isinstance(value, list | tuple):
            if not all("=" in str(item) for item in value):
                raise ReviewstreamError(f"{origin} takes NAME=VALUE.")
            value = dict(str(item).split("=", 1) for item in value)
        if self.kind is bool and isinstance(value, str):
            value = ConfigParser.BOOLEAN_STATES.get(value.lower(), value)
        if isinstance(value, date):  # TOML has a type for it
            value = value.isoformat()
        try:
            return msgspec.convert(value, self.annotation, strict=False, dec_hook=_from_text)
        except msgspec.ValidationError as error:
            shown = "the value" if self.kind is Secret else repr(value)
            cause = f"use {', '.join(self.choices)}" if self.choices else error
            raise ReviewstreamError(f"{origin}: {shown} is not valid: {cause}.") from None


def _from_text(kind: type, value: Any) -> Any:
    if not isinstance(value, str):
        raise TypeError("Expected text in quotes")
    return Path(value).expanduser() if kind is Path else kind(value)


def _describe(field: msgspec.structs.FieldInfo) -> Setting:
    meta = get_args(field.type)[1]
    return Setting(field.encode_name, field.name, field.type, meta.extra["group"], meta.description)


SETTINGS: Final = {one.key: one for one in map(_describe, msgspec.structs.fields(Settings))}


def load_settings(
    flags: Mapping[str, Any] | None = None,
    config: Path | None = None,
    environ: Mapping[str, str] = os.environ,
) -> Settings:
    """`flags` maps a setting's key to what was typed; `config` is the TOML file, if any."""
    if config is None and environ.get(CONFIG_VARIABLE):
        config = Path(environ[CONFIG_VARIABLE])
    given = [
        *(_from_file(config) if config else ()),
        *_from_environment(environ),
        *((SETTINGS[key], value, SETTINGS[key].flag) for key, value in (flags or {}).items()),
    ]
    return Settings(**{one.attribute: one.parse(value, origin) for one, value, origin in given})


def _from_file(path: Path) -> list[tuple[Setting, Any, str]]:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ReviewstreamError(f"Cannot read the settings in {path}: {error}") from None
    found = []
    for key, value in table.items():
        setting = SETTINGS.get(key.replace("-", "_"))
        if setting is None and isinstance(value, dict) and value.keys() & SETTINGS.keys():
            raise ReviewstreamError(f"{path}: settings go at the top level; remove [{key}].")
        if setting is None:
            raise ReviewstreamError(
                f"{path}: no setting is named {key!r}.{did_you_mean(key, SETTINGS)}"
            )
        found.append((setting, value, f"{path}: {key}"))
    return found


def _from_environment(environ: Mapping[str, str]) -> list[tuple[Setting, Any, str]]:
    known = {setting.variable: setting for setting in SETTINGS.values()}
    for name in environ:
        if name.startswith(ENV_PREFIX) and name not in known and name != CONFIG_VARIABLE:
            raise ReviewstreamError(f"No setting is named {name}.{did_you_mean(name, known)}")
    # Compose and Kubernetes pass an unset variable as an empty one.
    return [(setting, environ[name], name) for name, setting in known.items() if environ.get(name)]
