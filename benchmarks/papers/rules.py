"""The pattern rules (Santhiran et al.) on the paper's data, by exact span and loosely."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Final

from msgspec.structs import replace

from benchmarks.data import examples_of
from benchmarks.tables import percent, print_table
from reviewstream.models.aspects.evidence import aspects_of
from reviewstream.models.aspects.taxonomy import Taxonomy
from reviewstream.models.bundle import Bundle
from reviewstream.models.evaluation.aspects import AspectCounts
from reviewstream.models.reading import Reader, Reading
from reviewstream.models.rules.finder import RuleFinder
from reviewstream.models.rules.rulebook import Pruning, Rulebook, load_rulebook
from reviewstream.models.rules.syntax import FromPipeline, Syntax, from_network
from reviewstream.models.text.tokenizer import Tokenizer
from reviewstream.schemas.analysis import Aspect
from reviewstream.schemas.files import Example

Figures = tuple[float, float, float]

# Each set's name in the data, its split, and the paper's precision, recall and F.
_SETS: Final = {
    "Hu and Liu": ("huliu_5products", "test", "91 / 88 / 89"),
    "SemEval-2014 restaurants": ("semeval14_restaurants", "test", "93 / 92 / 92"),
    "SemEval-2014 laptops": ("semeval14_laptops", "test", "90 / 88 / 89"),
    "SemEval-2016 restaurants": ("semeval16_restaurants", "test", "94 / 89 / 92"),
    "MAMS": ("mams_atsa", "test", "96 / 93 / 94"),
    "TSA-MD": ("tsa_md", "dev", "95 / 91 / 93"),  # It has no test split, and tuned nothing here.
}
_PIPELINE: Final = "en_core_web_sm"


@dataclass
class _Tagged:
    examples: list[Example]
    reading: Reading
    by_head: Syntax
    by_spacy: Syntax


def run(data: Path, work: Path) -> None:
    reader, pipeline, book = Reader(Bundle()), FromPipeline(_PIPELINE), load_rulebook()
    taxonomy = Taxonomy(reader.tokenizer)
    sets = {}
    for title, (name, split, _) in _SETS.items():
        examples = examples_of(data, [name], [split])
        reading = Reading(reader, [one.text for one in examples])
        sets[title] = _Tagged(examples, reading, from_network(reading), pipeline(reading))

    def found(book: Rulebook, reading: Reading, syntax: Syntax) -> list[list[Aspect]]:
        mentions = RuleFinder(reader, book, lambda _: syntax).find(reading)
        return aspects_of(reading.tokens, mentions, taxonomy)

    def claims() -> Iterator[list[str]]:
        for title, one in sets.items():
            ours, spacys = (found(book, one.reading, tags) for tags in (one.by_head, one.by_spacy))
            loose = _loose(one.examples, ours, reader.tokenizer)
            figures = (loose, _exact(one.examples, ours), _exact(one.examples, spacys))
            yield [title, _SETS[title][2], *(" / ".join(map(percent, own)) for own in figures)]

    def ablations() -> Iterator[list[str]]:
        unlisted = [replace(words, not_aspects=[]) for words in book.words]
        for name, variant in {
            "All three prunings": book,
            "No opinion pruning": replace(book, pruning=Pruning(opinion=False)),
            "No frequency pruning": replace(book, pruning=Pruning(frequency=False)),
            "No name pruning": replace(book, pruning=Pruning(names=False)),
            "None of the three": replace(book, pruning=Pruning(False, False, False)),
            "All three, without `not_aspects`": replace(book, words=unlisted),
        }.items():
            each = [_exact(s.examples, found(variant, s.reading, s.by_head)) for s in sets.values()]
            yield [name, *(percent(fmean(column)) for column in zip(*each, strict=True))]

    header = ["Set", "The paper", "Ours, loose", "Ours, exact", f"Exact, with `{_PIPELINE}`"]
    print_table("Pattern rules: precision / recall / F1", header, claims())
    title = "Pattern rules: prunings, by exact span, as the mean of those sets"
    print_table(title, ["", "Precision", "Recall", "F1"], ablations())


def _exact(examples: list[Example], found: list[list[Aspect]]) -> Figures:
    """Polarity plays no part, as in the paper."""
    counts = AspectCounts()
    for example, aspects in zip(examples, found, strict=True):
        marked = [replace(one, polarity="neutral") for one in example.aspects or ()]
        counts.add(example.text, marked, aspects)
    terms = counts.scores().terms
    return terms.precision, terms.recall, terms.f1


def _loose(examples: list[Example], found: list[list[Aspect]], tokenizer: Tokenizer) -> Figures:
    """Two terms of a text match when one holds the other, or when they share a lemma."""

    def alike(one: str, other: str) -> bool:
        first, second = (set(tokenizer.tokenize([term]).lemmas) for term in (one, other))
        return one in other or other in one or bool(first & second)

    right, recalled = [], []
    for example, aspects in zip(examples, found, strict=True):
        true = {one.term.lower() for one in example.aspects or () if one.term}
        given = {one.term.lower() for one in aspects}
        right += [any(alike(one, other) for other in true) for one in given]
        recalled += [any(alike(one, other) for other in given) for one in true]
    precision, recall = fmean(right), fmean(recalled)
    return precision, recall, 2 * precision * recall / (precision + recall)
