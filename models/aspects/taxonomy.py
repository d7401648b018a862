"""Gives each term the name that it is counted under, and its category."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from reviewstream.models.bundle import SHIPPED
from reviewstream.models.heads import TAGS
from reviewstream.models.text.tokenizer import Tokenizer
from reviewstream.models.text.vocabulary import Vocabulary
from reviewstream.schemas.errors import ReviewstreamError

_SHIPPED_FILE = SHIPPED / "categories.toml"
_NOUN = TAGS.index("NN")
_LIKE_A_PLURAL = re.compile(r".{3,}[^sui]s")
_MOST_REMEMBERED = 20_000


class _Category(msgspec.Struct, forbid_unknown_fields=True):
    terms: list[str] = []
    cues: list[str] = []


class _File(msgspec.Struct, forbid_unknown_fields=True):
    replace: bool = False
    categories: dict[str, _Category] = {}
    synonyms: dict[str, list[str]] = {}


class Taxonomy:
    """The shipped categories and synonyms, extended or replaced by a user's file."""

    def __init__(self, tokenizer: Tokenizer, path: Path | None = None) -> None:
        self._tokenizer = tokenizer
        self._synonyms: dict[str, str] = {}
        self._categories: dict[str, str] = {}
        self._named: dict[str, tuple[str, str | None]] = {}
        # Opinion words that imply a category when the text names no aspect.
        self.cues: dict[str, str] = {}
        files = [_read(path)] if path else []
        if not (files and files[0].replace):
            files.insert(0, _read(_SHIPPED_FILE))
        for file in files:
            self._add(file)

    @property
    def names(self) -> list[str]:
        """Every category."""
        return sorted({*self._categories.values(), *self.cues.values()})

    def name(self, terms: Sequence[str]) -> list[tuple[str, str | None]]:
        """For each term as a text spells it, its aspect and its category."""
        known = self._named = self._named if len(self._named) < _MOST_REMEMBERED else {}
        if new := [term for term in set(terms) if term not in known]:
            for term, plain in zip(new, self._normalised(new), strict=True):
                aspect = self._synonyms.get(plain, plain)
                known[term] = aspect, self._categories.get(plain) or self._category(aspect)
        return [known[term] for term in terms]

    def _add(self, file: _File) -> None:
        synonyms = [(other, name) for name, others in file.synonyms.items() for other in others]
        terms = [(term, name) for name, c in file.categories.items() for term in c.terms]
        cues = [(cue, name) for name, c in file.categories.items() for cue in c.cues]
        for name in self._normalised(list(file.synonyms)):
            self._synonyms.pop(name, None)
        for table, pairs in ((self._synonyms, synonyms), (self._categories, terms)):
            spellings = self._normalised([spelling for spelling, _ in pairs])
            table.update(zip(spellings, [name for _, name in pairs], strict=True))
        self.cues.update((cue.casefold(), name) for cue, name in cues)

    def _category(self, aspect: str) -> str | None:
        """That of its longest listed ending, as the main noun comes last; else of any word."""
        words = aspect.partition(" of ")[0].split()[-4:]
        endings = [" ".join(words[first:]) for first in range(len(words))]
        if words[-1:] == ["quality"]:  # It says less than the word before it: "paper quality".
            endings.insert(-1, " ".join(words[-2:-1]))
        for key in (aspect, *endings, *reversed(aspect.split())):
            if key in self._categories:
                return self._categories[key]
        return None

    def _normalised(self, terms: Sequence[str]) -> list[str]:
        """Lower case and single spaces, with the last word singular."""
        tokens = self._tokenizer.tokenize(terms)
        words, bounds = tokens.words, tokens.bounds.tolist()
        normalised = []
        for term, first, end in zip(terms, bounds, bounds[1:], strict=False):
            parts = [word for word in words[first:end] if word != "-"] or [term.casefold()]
            parts[-1] = _singular(parts[-1], self._tokenizer.vocabulary)
            normalised.append(" ".join(parts).replace(" 's", "'s"))
        return normalised


def _singular(word: str, vocabulary: Vocabulary) -> str:
    def rarity(spelling: str) -> int:
        return vocabulary.rows.get(spelling, len(vocabulary))

    if lemma := vocabulary.lemmas.get(word):
        is_noun = word.endswith("s") or vocabulary.tags[vocabulary.rows[word]] == _NOUN
        return lemma if is_noun else word
    if not _LIKE_A_PLURAL.fullmatch(word):
        return word
    # A plural that is also a name, as "chargers" is, has no lemma. Unlike "series", it is rarer
    # than its stem.
    stems = word[:-1], re.sub("ies$", "y", word), re.sub("(ch|sh|ss|x)es$", r"\1", word)
    return min(*stems, word, key=rarity)


def _read(path: Path) -> _File:
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), _File)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise ReviewstreamError(f"Cannot read the categories in {path}: {error}") from None
