"""Cuts a chunk of text between spaces into forms, and spells each as the words a model reads."""

import re
import unicodedata
from typing import Final

_LETTER = r"[^\W_]"
_MARKS = r"\u0300-\u036f\u00ad"  # Combining accents and the soft hyphen stay inside a word.
_APOSTROPHES = "'\u2019\u2018\u02bc\u00b4`\uff07"
_MODIFIERS = r"[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*+"

_LINK = (
    r"(?i:https?://|www\.|(?:[a-z\d-]{1,30}+\.){1,3}(?:com?|ly|be|gl|org|net|io|me)/)"
    r'[^\s<>"\U0001f000-\U0001faff\u2600-\u27bf]*+'
)
_HANDLE = r"@\w++(?:[.@-]\w++)*+"
_EMOTICON = (
    rf"[:;=][-^{_APOSTROPHES}]?(?:\)++|[(\[\]/\\|*dDpPoO]++(?!\w))"
    r"|</?3++(?!\w)|\^[_.-]?\^|-_++-|>[_.]<"
)

FORM: Final = re.compile(
    rf"{_LINK}|{_HANDLE}|{_EMOTICON}"
    r"|\d++(?:[.,:/]\d++)++"
    rf"|#?{_LETTER}++(?:[{_MARKS}]++{_LETTER}*+|[{_APOSTROPHES}]{_LETTER}++)*+"
    r"|[!?]++|\.++|[-\u2010-\u2015]++|\*++|_++"
    rf"|\S{_MODIFIERS}(?:\u200d[^\w\s]{_MODIFIERS})*+"
)

_UNREAD = re.compile(f"{_LINK}|{_HANDLE}")
_IS_EMOTICON = re.compile(_EMOTICON)
_POSSESSIVE = re.compile(rf"(?<=.)[{_APOSTROPHES}][sS]$")
_WHOLE_WITH_S = frozenset({"it", "that", "he", "she", "there", "what", "let", "here", "who"})
_REPEATS = re.compile(r"(.)\1+")
_PLAIN = str.maketrans(
    dict.fromkeys(_APOSTROPHES, "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015", "-")
    | {"\u00ad": ""}
)
# Control and format characters, stray modifiers, lone surrogates and private use.
_INVISIBLE = frozenset({"Cc", "Cf", "Mn", "Me", "Cs", "Co"})


def spell(form: str) -> list[tuple[str, int, int]]:
    """The words of a form, each with its start and end.

    Links and handles have none. Case, the style of apostrophe, skin tones and
    variation selectors are dropped here, so no model can depend on them.
    """
    end = len(form)
    if form.isascii() and form.isalnum():
        return [(form.lower(), 0, end)]
    if _UNREAD.match(form) or unicodedata.category(form[0]) in _INVISIBLE:
        return []
    if _IS_EMOTICON.match(form):
        face = form if form[0] not in ":;=" else form[0] + form[1:].lstrip("-^")
        return [(_REPEATS.sub(r"\1", _plain(face)), 0, end)]
    if form[0].isalnum() or (form[0] == "#" and form[1:2].isalnum()):
        if _POSSESSIVE.search(form[-3:]) and form[:-2].lower() not in _WHOLE_WITH_S:
            return [(_plain(form[:-2]), 0, end - 2), ("'s", end - 2, end)]
        return [(_plain(form), 0, end)]
    return [(_symbol(form), 0, end)]


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word.translate(_PLAIN)).casefold()


def _symbol(form: str) -> str:
    if len(form) > 1 and form[0] in "!?":
        return "?!" if len(set(form)) > 1 else form[:2]
    if form.startswith(("..", "\u2026")):
        return "..."
    return _plain(form[0]).strip() or form[0]
