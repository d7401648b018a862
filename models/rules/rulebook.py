"""The shipped rules, extended or replaced by a user's file."""

import tomllib
from pathlib import Path
from typing import Annotated, Final

import msgspec
from msgspec import Meta, Struct

from reviewstream.models.bundle import SHIPPED
from reviewstream.models.rules.notation import parse
from reviewstream.schemas.errors import ReviewstreamError

SHIPPED_RULES: Final = SHIPPED / "rules.toml"


class Rule(Struct, forbid_unknown_fields=True):
    """A pattern, and the confidence of the aspects that it finds."""

    match: str
    confidence: Annotated[float, Meta(ge=0, le=1)] = 0.5


class Pruning(Struct, forbid_unknown_fields=True):
    """Which of the paper's three prunings apply."""

    opinion: bool = True
    frequency: bool = True
    names: bool = True
    # A file of reviews whose frequent words are kept, beside the shipped ones.
    reviews: str | None = None


class Words(Struct, forbid_unknown_fields=True):
    """Corrections to the opinion lexicon and to the list of frequent words."""

    positive: list[str] = []
    negative: list[str] = []
    not_opinions: list[str] = []
    aspects: list[str] = []
    not_aspects: list[str] = []


class _File(Struct, forbid_unknown_fields=True):
    replace: bool = False
    pruning: Pruning = msgspec.field(default_factory=Pruning)
    words: Words = msgspec.field(default_factory=Words)
    patterns: dict[str, str | Rule] = {}


class Rulebook(Struct):
    """Of two rules that find one aspect, the earlier names it. Later `words` override earlier."""

    rules: dict[str, Rule]
    pruning: Pruning
    words: list[Words]


def load_rulebook(path: Path | None = None) -> Rulebook:
    """A user's rules come before the shipped ones."""
    own = _read(path or SHIPPED_RULES)
    files = [own] if own.replace else [own, _read(SHIPPED_RULES)]
    rules: dict[str, Rule] = {}
    for file in files:
        for name, rule in file.patterns.items():
            rules.setdefault(name, Rule(rule) if isinstance(rule, str) else rule)
    for name, rule in rules.items():
        try:
            parse(rule.match)
        except ReviewstreamError as error:
            raise ReviewstreamError(f"{path}: pattern {name!r}: {error}") from None
    if not rules:
        raise ReviewstreamError(f"{path} replaces the shipped rules, and has no [patterns].")
    if path and own.pruning.reviews:
        own.pruning.reviews = str(path.parent / Path(own.pruning.reviews).expanduser())
    return Rulebook(rules, own.pruning, [file.words for file in reversed(files)])


def _read(path: Path) -> _File:
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), _File)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise ReviewstreamError(f"Cannot read the rules in {path}: {error}") from None
