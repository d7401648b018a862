"""Reads a pattern such as `[NN] VB RB? JJ*`. The shipped rules file describes the notation."""

import re
from dataclasses import dataclass
from math import prod
from typing import Final, Literal

from reviewstream.models.heads import TAGS
from reviewstream.schemas.errors import ReviewstreamError, did_you_mean

ANY: Final = "ANY"
# A run of nouns is matched as one NN, whether or not its words are capitalised.
_KNOWN_TAGS = (*(tag for tag in TAGS if tag != "NNP"), ANY)
_CHOICE = r'(?:[A-Z]+|"[^"\s]+")'
_SLOT = re.compile(rf"(\[?)({_CHOICE}(?:\|{_CHOICE})*)(\*|\?|\{{[1-9]\}}|)(\]?)")
_MOST_LAYOUTS = 256

Role = Literal["aspect", "opinion", "context"]


@dataclass(frozen=True)
class Slot:
    """From `fewest` to `most` words, each with one of the tags or one of the lemmas."""

    tags: frozenset[str]
    lemmas: frozenset[str]
    fewest: int
    most: int
    role: Role


def parse(pattern: str) -> list[Slot]:
    """The slots of a pattern, which has one aspect and one opinion."""
    slots = []
    in_aspect = False
    for part in re.sub(r"\s*\|\s*", "|", re.sub(r"(?<=\[)\s+|\s+(?=\])", "", pattern)).split():
        if not (found := _SLOT.fullmatch(part)):
            raise ReviewstreamError(f'{part!r} is not a tag such as NN or a word such as "no".')
        opens, choices, mark, closes = found.groups()
        in_aspect |= bool(opens)
        role: Role = "aspect" if in_aspect else "opinion" if mark == "*" else "context"
        slots.append(_slot(re.findall(_CHOICE, choices), mark, role))
        in_aspect &= not closes
    has_aspect = any(slot.role == "aspect" and slot.fewest for slot in slots)
    if in_aspect or not has_aspect or not pattern.count("[") == pattern.count("]") == 1:
        raise ReviewstreamError("it needs one aspect in square brackets, such as [NN].")
    if [slot.role for slot in slots].count("opinion") != 1 or pattern.count("*") != 1:
        raise ReviewstreamError("it needs one opinion word beside the aspect, starred as in JJ*.")
    if prod(slot.most - slot.fewest + 1 for slot in slots) > _MOST_LAYOUTS:
        raise ReviewstreamError("it has too many optional words. Split it into several patterns.")
    return slots


def _slot(choices: list[str], mark: str, role: Role) -> Slot:
    tags = frozenset(choice for choice in choices if choice[0] != '"')
    for tag in sorted(tags.difference(_KNOWN_TAGS)):
        raise ReviewstreamError(f"there is no tag {tag}.{did_you_mean(tag, _KNOWN_TAGS)}")
    lemmas = frozenset(choice[1:-1].casefold() for choice in choices if choice[0] == '"')
    most = int(mark[1]) if mark.startswith("{") else 1
    return Slot(tags, lemmas, int(mark in ("", "*")), most, role)
