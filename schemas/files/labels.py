"""Labels as people spell them."""

from collections.abc import Iterable
from typing import Final

from reviewstream.schemas.analysis import Polarity

_SPELLINGS: Final[dict[Polarity, tuple[str, ...]]] = {
    "negative": ("negative", "neg", "bad", "poor", "false", "no", "not recommended", "👎"),
    "neutral": ("neutral", "neu", "neut", "objective"),
    "positive": ("positive", "pos", "good", "true", "yes", "recommended", "+", "👍"),
}
WORDS: Final = {word: polarity for polarity, words in _SPELLINGS.items() for word in words}

_DEGREES: Final = ("very ", "extremely ", "strongly ", "somewhat ", "slightly ", "mostly ")

# A numbering is taken when a file uses no other numbers, and uses the one named beside it.
# 0, 1, 2 is absent: data sets order those three in every way.
_NUMBERINGS: Final[tuple[tuple[str, dict[str, Polarity]], ...]] = (
    ("0", {"0": "negative", "1": "positive"}),
    ("-1", {"-1": "negative", "0": "neutral", "1": "positive"}),
    ("0", {"0": "negative", "4": "positive"}),
    ("5", {"1": "negative", "2": "negative", "3": "neutral", "4": "positive", "5": "positive"}),
)


def plain_label(value: object) -> str:
    label = str(value).lower().removeprefix("__label__").replace("_", " ").strip()
    label = label.removesuffix(".0").rstrip(".").removeprefix("+") or label
    return next((label.removeprefix(word) for word in _DEGREES if label.startswith(word)), label)


def is_number(label: str) -> bool:
    return label.removeprefix("-").isdecimal()


def numbering_of(labels: Iterable[object]) -> dict[str, Polarity]:
    """What a file's numeric labels mean, if only one convention fits them all."""
    used = set(filter(is_number, map(plain_label, labels)))
    fits = (meaning for needed, meaning in _NUMBERINGS if needed in used and used <= set(meaning))
    return next(fits, {})


def label_of_stars(stars: float) -> Polarity:
    if stars < 3:
        return "negative"
    return "neutral" if stars < 4 else "positive"
