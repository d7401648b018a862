"""Numbers for entities and subjects, so that the other stores hold only integers."""

import sys
from array import array
from collections.abc import Callable, MutableSequence, Sequence
from typing import Any, Final, Literal, get_args

import numpy as np
from msgspec import msgpack

from reviewstream.agents.store.columns.changelog import Changelog
from reviewstream.agents.store.columns.keys import Ints
from reviewstream.agents.store.long_tail import LongTail

Kind = Literal["other", "model", "category", "aspect"]

OTHER: Final = 0
"""The number of the subject that takes capped terms, and of the entity that takes capped ones."""
OTHER_ENTITY: Final = "(other)"
MAX_TERM_CHARS: Final = 200

_KINDS: Final[tuple[Kind, ...]] = get_args(Kind)
_PAGE: Final = 256


class _Numbers(dict[str, int]):
    """Looks a known name up at a plain dictionary's speed, and calls `admit` for a new one."""

    def __init__(self, admit: Callable[[str], int]) -> None:
        self._admit = admit

    def __missing__(self, name: str) -> int:
        return self._admit(name)

    def of(self, names: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, names), np.int64, len(names))


class _Paged:
    """Columns of one length, saved a page at a time."""

    def __init__(self, name: str, changelog: Changelog, *columns: MutableSequence[Any]) -> None:
        self._name = name
        self._changelog = changelog
        self._columns = columns
        self._changed: set[int] = set()
        for page in changelog.take(name).values():
            for column, values in zip(columns, msgpack.decode(page), strict=True):
                column.extend(values)

    def __len__(self) -> int:
        return len(self._columns[0])

    def save(self) -> None:
        for page in self._changed:
            values = [list(one[page * _PAGE : (page + 1) * _PAGE]) for one in self._columns]
            self._changelog.put(self._name, page, msgpack.encode(values) if values[0] else b"")
        self._changed.clear()

    def _append(self, *values: object) -> int:
        number = len(self)
        for column, value in zip(self._columns, values, strict=True):
            column.append(value)
        self._changed.add(number // _PAGE)
        return number

    def _keep(self, numbers: list[int]) -> None:
        self._changed.update(range(len(self) // _PAGE + 1))
        for column in self._columns:
            kept = [column[number] for number in numbers]
            del column[:]
            column.extend(kept)


class Entities(_Paged):
    """The first `limit` entities get numbers of their own, and later ones share `OTHER`."""

    def __init__(self, changelog: Changelog, limit: int) -> None:
        self.names: list[str] = []
        super().__init__("entities", changelog, self.names)
        self._limit = limit
        if not self.names:
            self._append(OTHER_ENTITY)
        self.numbers = _Numbers(self._admit)
        self.numbers.update((name, number) for number, name in enumerate(self.names))

    def _admit(self, name: str) -> int:
        if len(self) > self._limit:
            return OTHER
        self.numbers[name] = self._append(name)
        return self.numbers[name]


class Subjects(_Paged):
    """`groups` holds each aspect's category. From `exact_from` on, no mention went to `OTHER`."""

    def __init__(self, changelog: Changelog, long_tail: LongTail) -> None:
        self._kinds = array("b")
        self.names: list[str] = []
        self.groups: list[str | None] = []
        self.exact_from = array("q")
        super().__init__(
            "subjects", changelog, self._kinds, self.names, self.groups, self.exact_from
        )
        self._long_tail = long_tail
        if not self.names:
            self._append(_KINDS.index("other"), "", None, 0)
        self._index()

    def number_aspects(self, names: Sequence[str], categories: Sequence[str | None]) -> Ints:
        """An aspect's category is that of its latest mention."""
        numbers, groups = self.aspects.of(names), self.groups
        for number, category in zip(numbers.tolist(), categories, strict=True):
            if groups[number] != category:
                groups[number] = category and sys.intern(category)
                self._changed.add(number // _PAGE)
        return numbers

    def mask(self, kind: Kind) -> np.typing.NDArray[np.bool_]:
        """For each subject, whether it is of this kind."""
        return np.equal(self._kinds, _KINDS.index(kind))

    def remove(self, numbers: Ints) -> Ints:
        """Close the gaps, and return each old subject's new number: `OTHER` for those removed."""
        kept = np.delete(np.arange(len(self)), numbers)
        renumbered = np.full(len(self), OTHER)
        renumbered[kept] = np.arange(len(kept))
        self._keep(kept.tolist())
        self._index()
        return renumbered

    def _index(self) -> None:
        self.models = _Numbers(lambda name: self._admit("model", name))
        self.categories = _Numbers(lambda name: self._admit("category", name))
        self.aspects = _Numbers(lambda name: self._admit("aspect", name[:MAX_TERM_CHARS]))
        self._by_kind = {"model": self.models, "category": self.categories, "aspect": self.aspects}
        for number in range(OTHER + 1, len(self)):
            self._by_kind[_KINDS[self._kinds[number]]][self.names[number]] = number

    def _admit(self, kind: Kind, name: str) -> int:
        numbers = self._by_kind[kind]
        if name not in numbers:
            exact_from = self._long_tail.exact_from(name) if kind == "aspect" else 0
            numbers[name] = self._append(_KINDS.index(kind), name, None, exact_from)
        return numbers[name]
