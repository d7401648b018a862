"""Takes HTML out of a text, keeping the way back to the original offsets."""

import html
import re

import numpy as np

from reviewstream.models.arrays import Ints

# Scrapers often escape a text twice or more, as in "&amp;#39;".
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z]{2,8};)")
_BLOCK_TAGS = "br|p|div|li|ul|ol|tr|td|th|table|h[1-6]|hr|blockquote"
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|img|small|sub|sup|code|pre|html|body"
_TAG = re.compile(
    rf"</?(?:({_BLOCK_TAGS})|{_INLINE_TAGS})(?:\s++(?=[\w-]++=)[^<>]*+|\s*+/?)>", re.IGNORECASE
)


def blank_tags(text: str) -> str:
    """Puts as much white space in each tag's place: line breaks, for a tag that ends a line."""
    return _TAG.sub(lambda tag: ("\n" if tag[1] else " ") * len(tag[0]), text)


def unescape(text: str) -> tuple[str, Ints] | None:
    """The plain text, and the original offset of each of its offsets; null with no entity."""
    pieces: list[str] = []
    places, savings = [], []
    done = saved = 0
    for match in _ENTITY.finditer(text):
        character = html.unescape("&" + match[1].lower())
        if len(character) == 1:
            pieces += text[done : match.start()], character
            done = match.end()
            savings.append(len(match[0]) - 1)
            saved += savings[-1]
            places.append(done - saved)
    if not pieces:
        return None
    plain = "".join(pieces) + text[done:]
    shifts = np.zeros(len(plain) + 1, np.intp)
    shifts[places] = savings
    return plain, np.arange(len(shifts)) + shifts.cumsum()
