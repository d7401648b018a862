"""Tells English from other languages by adding up a score for each word."""

from typing import Final

# A score is ten times the base-10 log of how much commoner a word is in another language than in
# English, capped both ways at this.
FOREIGN: Final = 20

# An English sentence may name several foreign things, so its English words count for more.
_ENGLISH_WEIGHT = 2
_END_OF_LATIN = "\u024f"
_UNSPACED_SCRIPTS_START = "\u2e80"


def foreignness(word: str, listed: dict[str, int]) -> int:
    """A word's score. A text is not English when its words add up to `FOREIGN` or more."""
    if word in listed:
        return min(listed[word], _ENGLISH_WEIGHT * listed[word])
    if word.isascii() or not word[0].isalpha():
        return 0
    if word[0] >= _UNSPACED_SCRIPTS_START:
        return FOREIGN // 2 * len(word)
    return FOREIGN if word[0] > _END_OF_LATIN and len(word) > 1 else FOREIGN // 2
