"""The root of every error that is the user's to fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class ReviewstreamError(Exception):
    """Names a cause and its remedy. The command line prints it as one line, with no traceback."""


def missing_extra(extra: str) -> ReviewstreamError:
    return ReviewstreamError(
        f"This needs the {extra} extra. "
        f'In a checkout of reviewstream, run: pip install ".[{extra}]"'
    )


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence, with its leading space, that names the nearest known word; empty if none is."""
    nearest = get_close_matches(word, list(known), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
