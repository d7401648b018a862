"""Every setting, declared once, and its three sources: flags, the environment and a TOML file."""

from reviewstream.schemas.settings.declared import Secret, Settings
from reviewstream.schemas.settings.loading import SETTINGS, Setting, load_settings

__all__ = ["SETTINGS", "Secret", "Setting", "Settings", "load_settings"]
