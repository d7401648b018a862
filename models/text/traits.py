"""Closed classes of English words that sentence cutting, negation and opinions depend on."""

import unicodedata
from typing import Final

WORD: Final = 1
FACE: Final = 2  # An emoji or an emoticon.
FULL_STOP: Final = 4
ABBREVIATION: Final = 8
NEGATOR: Final = 16
ENDS_NEGATION: Final = 32
DEGREE: Final = 64
NEEDS_MORE: Final = 128  # No sentence ends on it, so a line break after it is only wrapping.
UNKNOWN: Final = 256

_NEGATED_VERBS = (
    "ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't "
    "shouldn't wasn't weren't won't wouldn't"
)
_CLASSES = {
    FULL_STOP: ". ! !! ? ?? ?! \u3002",
    ABBREVIATION: "mr mrs ms dr st vs approx oz lb lbs ft b c d e f g h j k l m n p q r s t u v w",
    NEGATOR | NEEDS_MORE: f"{_NEGATED_VERBS} {_NEGATED_VERBS.replace(chr(39), '')} "
    "not no never cannot without hardly barely scarcely neither nor",
    NEGATOR: "nothing none",
    ENDS_NEGATION: ". ! !! ? ?? ?! ... , ; : - ( ) and but however though although yet because "
    "only doubt wonder",
    DEGREE: "very really so too super extremely quite pretty absolutely totally incredibly "
    "a bit little somewhat rather way most more highly just is was are were the",
    NEEDS_MORE: "a an the my their very and but or of with is was are were ,",
}
_LISTED: dict[str, int] = {}
for _trait, _words in _CLASSES.items():
    for _word in _words.split():
        _LISTED[_word] = _LISTED.get(_word, 0) | _trait


def traits_of(word: str) -> int:
    """The classes of a spelled word, as a sum of this module's flags."""
    listed = _LISTED.get(word, 0)
    if word[0].isalnum() or word == "'s":
        return listed | WORD
    is_emoticon = len(word) > 1 and word[0] in ":;=<>^-"
    return listed | FACE if is_emoticon or unicodedata.category(word[0]) in ("So", "Cn") else listed
