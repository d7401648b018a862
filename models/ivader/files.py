"""Lexicons as text files that people can read and edit: a word and its score on each line."""

import re
from pathlib import Path
from typing import Final

from reviewstream.models.bundle import SHIPPED
from reviewstream.models.text.forms import FORM, spell
from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files.lines import Lines
from reviewstream.schemas.files.opening import open_binary
from reviewstream.schemas.records.rejection import BadRowError

Lexicon = dict[str, float]

GENERAL: Final = "general"
STRONGEST: Final = 4.0  # As in VADER's own lexicon.
SHIPPED_LEXICONS: Final = SHIPPED / "lexicons"

_FORMAT = 1
_SUFFIXES = (".tsv", ".txt", ".csv")
_STAMP = re.compile(r"# reviewstream lexicon, format (\d+)")
_ENTRY = re.compile(r'"?(\S+?)"?[\s,;]+"?([-+\u2212]?(?:\d+(?:[.,]\d*)?|\.\d+))"?')
_HEADER = re.compile(r'"?(?:word|term)s?"?[\s,;]+"?\w+"?', re.IGNORECASE)
_LONGEST_NAME = 50


def domain_key(domain: str | None) -> str:
    """The name of a domain's file: "Video games" has `video_games.tsv`."""
    return "_".join(re.findall(r"[^\W_]+", (domain or "").casefold()))[:_LONGEST_NAME] or GENERAL


def write_lexicon(path: Path, lexicon: Lexicon) -> None:
    """From the most negative word to the most positive."""
    entries = sorted(lexicon.items(), key=lambda entry: (entry[1], entry[0]))
    lines = [
        f"# reviewstream lexicon, format {_FORMAT}",
        "word\tscore",
        *(f"{word}\t{score + 0:.2f}" for word, score in entries),
    ]
    path.write_text("\n".join([*lines, ""]), "utf-8")


def read_lexicons(folder: Path) -> dict[str, Lexicon]:
    """Each domain's lexicon in a folder."""
    paths = [path for path in folder.glob("[!.]*") if path.suffix.lower() in _SUFFIXES]
    if not paths:
        raise ReviewstreamError(
            f"{folder} is not a folder of lexicons, such as {GENERAL}.tsv or electronics.tsv."
        )
    lexicons: dict[str, Lexicon] = {}
    for path in sorted(paths):
        lexicons.setdefault(domain_key(path.stem), {}).update(read_lexicon(path))
    return lexicons


def read_lexicon(path: Path) -> Lexicon:
    """A word and its score may be parted by a tab, spaces, a comma or a semicolon."""
    lexicon = {}
    for number, line in enumerate(_lines(path), 1):
        try:
            # Columns after the score, as in VADER's own file, are notes.
            if entry := _entry(" ".join(re.split(r"\t+", line.strip())[:2]).rstrip(",;")):
                lexicon[entry[0]] = entry[1]
        except ReviewstreamError as error:
            raise ReviewstreamError(f"{path}: line {number}: {error}") from None
    return lexicon


def _lines(path: Path) -> list[str]:
    with open_binary(path) as stream:
        try:
            return list(Lines(stream, None))
        except (ReviewstreamError, BadRowError):  # Their advice is for files of reviews.
            raise ReviewstreamError(f"{path} is not lines of text. Save it as UTF-8.") from None


def _entry(line: str) -> tuple[str, float] | None:
    if (stamp := _STAMP.search(line)) and int(stamp[1]) > _FORMAT:
        raise ReviewstreamError(f"this release reads format {_FORMAT}. Upgrade reviewstream.")
    if not line or line.lstrip('"').startswith("#"):
        return None
    if not (entry := _ENTRY.fullmatch(line)):
        if _HEADER.fullmatch(line):
            return None
        raise ReviewstreamError("expected one word and its score, such as: laggy -2.5")
    score = float(entry[2].replace(",", ".").replace("\u2212", "-"))
    if abs(score) > STRONGEST:
        raise ReviewstreamError(f"a score is from -{STRONGEST:g} to {STRONGEST:g}, not {entry[2]}.")
    return _word(entry[1]), score


def _word(typed: str) -> str:
    """As the tokenizer spells it. What it would cut in two could never match."""
    forms = FORM.findall(typed)
    words = [word for form in forms for word, _, _ in spell(form)]
    if len(words) != 1:
        raise ReviewstreamError(f"{typed!r} is not read as one word; give one of its parts.")
    return words[0]
