"""The command line. Each command is `command` in a module of its name, loaded when asked for."""

import io
import sys
from importlib import import_module
from typing import Final

import click

from reviewstream.schemas.errors import ReviewstreamError, did_you_mean, missing_extra
from reviewstream.streams.safe_text import for_terminal

COMMANDS: Final = (
    "demo",
    "serve",
    "kafka",
    "send",
    "tail",
    "dead-letters",
    "analyze",
    "report",
    "train",
    "evaluate",
    "lexicon",
    "settings",
)

_FAILURE: Final = "reviewstream.failure"
_EXTRAS: Final = {
    "pyarrow": "parquet",
    **dict.fromkeys(("gensim", "onnx", "sklearn", "torch", "transformers", "wordfreq"), "train"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:  # Shell completion asks about half-typed names.
                return None
            ctx.fail(f"No such command {cmd_name!r}.{did_you_mean(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except ReviewstreamError as error:
            raise click.ClickException(for_terminal(str(error))) from error
        except ModuleNotFoundError as error:
            extra = _EXTRAS.get((error.name or "").partition(".")[0])
            if extra is None:
                raise
            raise click.ClickException(str(missing_extra(extra))) from error
        if _FAILURE in ctx.meta:
            raise click.ClickException(ctx.meta[_FAILURE])


def fail_when_done(message: str) -> None:
    """Let the command finish its work, then exit with this message and status 1."""
    click.get_current_context().meta[_FAILURE] = message


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reviewstream")
def main() -> None:
    """Sentiment, aspects and exact rolling totals for streams of reviews and tweets."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every locale has emoji, or a report's bars.
