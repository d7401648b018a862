"""Numbers for entities and subjects, so that the other stores hold only integers."""

from collections.abc import Callable, Iterable, Sequence
from typing import Final, Generic, Literal, TypeVar

import numpy as np
from msgspec import Struct, msgpack

from reviewstream.agents.store.changelog import Changelog
from reviewstream.agents.store.keys import Ints
from reviewstream.agents.store.long_tail import LongTail

Kind = Literal["other", "model", "category", "aspect"]
Item = TypeVar("Item")

OTHER: Final = 0
"""The number of the subject that takes capped terms, and of the entity that takes capped ones."""
OTHER_ENTITY: Final = "(other)"
MAX_TERM_CHARS: Final = 200

_PAGE: Final = 256


class Subject(Struct, array_like=True, gc=False):
    """`exact_from` is the first bucket from which none of its mentions went to `OTHER`."""

    kind: Kind
    name: str
    category: str | None = None
    exact_from: int = 0


class _Numbers(dict[str, int]):
    """Looks a known name up at a plain dictionary's speed, and calls `admit` for a new one."""

    def __init__(self, admit: Callable[[str], int]) -> None:
        self._admit = admit

    def __missing__(self, name: str) -> int:
        return self._admit(name)

    def of(self, names: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, names), np.int64, len(names))


class _Pages(Generic[Item]):
    """A list that is saved a page at a time."""

    def __init__(self, name: str, page: type[list[Item]], changelog: Changelog) -> None:
        self._name = name
        self._changelog = changelog
        pages = changelog.take(name).values()
        self.items = [item for value in pages for item in msgpack.decode(value, type=page)]
        self._changed: set[int] = set()

    def append(self, item: Item) -> int:
        self.items.append(item)
        self.touch(len(self.items) - 1)
        return len(self.items) - 1

    def touch(self, number: int) -> None:
        self._changed.add(number // _PAGE)

    def keep(self, numbers: Iterable[int]) -> None:
        self._changed.update(range(len(self.items) // _PAGE + 1))
        self.items[:] = [self.items[number] for number in numbers]

    def save(self) -> None:
        for page in self._changed:
            items = self.items[page * _PAGE : (page + 1) * _PAGE]
            self._changelog.put(self._name, page, msgpack.encode(items) if items else b"")
        self._changed.clear()


class Entities:
    """The first `limit` entities get numbers of their own, and later ones share `OTHER`."""

    def __init__(self, changelog: Changelog, limit: int) -> None:
        self._limit = limit
        self._pages = _Pages("entities", list[str], changelog)
        self.names = self._pages.items
        self.numbers = _Numbers(self._admit)
        if not self.names:
            self._pages.append(OTHER_ENTITY)
        self.numbers.update((name, number) for number, name in enumerate(self.names))

    def save(self) -> None:
        self._pages.save()

    def _admit(self, name: str) -> int:
        if len(self.names) > self._limit:
            return OTHER
        self.numbers[name] = self._pages.append(name)
        return self.numbers[name]


class Subjects:
    def __init__(self, changelog: Changelog, long_tail: LongTail) -> None:
        self._long_tail = long_tail
        self._pages = _Pages("subjects", list[Subject], changelog)
        self.all = self._pages.items
        if not self.all:
            self._pages.append(Subject("other", ""))
        self._index()

    def number_aspects(self, names: Sequence[str], categories: Sequence[str | None]) -> Ints:
        """An aspect's category is that of its latest mention."""
        numbers = self.aspects.of(names)
        for number, category in zip(numbers.tolist(), categories, strict=True):
            if self.all[number].category != category:
                self.all[number].category = category
                self._pages.touch(number)
        return numbers

    def mask(self, kind: Kind) -> np.typing.NDArray[np.bool_]:
        """For each subject, whether it is of this kind."""
        mask = np.zeros(len(self.all), bool)
        mask[np.fromiter(self._by_kind[kind].values(), np.int64)] = True
        return mask

    def remove(self, numbers: Ints) -> Ints:
        """Close the gaps, and return each old subject's new number: `OTHER` for those removed."""
        kept = np.delete(np.arange(len(self.all)), numbers)
        renumbered = np.full(len(self.all), OTHER)
        renumbered[kept] = np.arange(len(kept))
        self._pages.keep(kept.tolist())
        self._index()
        return renumbered

    def save(self) -> None:
        self._pages.save()

    def _index(self) -> None:
        self.models = _Numbers(lambda name: self._admit("model", name))
        self.categories = _Numbers(lambda name: self._admit("category", name))
        self.aspects = _Numbers(lambda name: self._admit("aspect", name[:MAX_TERM_CHARS]))
        self._by_kind = {"model": self.models, "category": self.categories, "aspect": self.aspects}
        for number, subject in enumerate(self.all[1:], 1):
            self._by_kind[subject.kind][subject.name] = number

    def _admit(self, kind: Kind, name: str) -> int:
        numbers = self._by_kind[kind]
        if name not in numbers:
            exact_from = self._long_tail.exact_from(name) if kind == "aspect" else 0
            numbers[name] = self._pages.append(Subject(kind, name, None, exact_from))
        return numbers[name]
