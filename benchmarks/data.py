"""The public sets in a data folder: `{sentiment,aspects}/NAME.SPLIT.jsonl.gz`."""

from collections.abc import Sequence
from pathlib import Path

from reviewstream.schemas.files import Example, read_examples
from reviewstream.schemas.settings import Settings

EVERY_SPLIT = ("train", "dev", "test")
# Downloads and results that are slow to make are kept here between runs.
WORK = Path("build/bench")


def examples_of(data: Path, names: Sequence[str], splits: Sequence[str]) -> list[Example]:
    """The rows of these sets. A set need not have every split."""
    examples = []
    for name in names:
        paths = [path for split in splits for path in data.glob(f"*/{name}.{split}.jsonl.gz")]
        if not paths:
            raise SystemExit(f"{data} has no {' or '.join(splits)} split of {name}.")
        examples += [one for path in paths for one in read_examples(path, Settings(), print)]
    return examples
