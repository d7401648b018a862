"""A command's input file: progress while it is read, bad rows by line, and the exit status."""

import os
import select
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Final, Self, TypeVar

from reviewstream.schemas.events import Review
from reviewstream.schemas.files import BadRow, Example, ReviewFile
from reviewstream.schemas.files.examples import examples_in
from reviewstream.schemas.settings import Settings
from reviewstream.streams.cli import fail_when_done
from reviewstream.streams.safe_text import for_terminal

T = TypeVar("T")

_ROWS_PER_UPDATE: Final = 512
# About 20,000 tokens, from which the models are at their fastest.
_BATCH_CHARS: Final = 120_000
_BATCH_ROWS: Final = 4096


class FileInput(AbstractContextManager["FileInput"]):
    """After a bad row the command still does its work, and then exits with status 1."""

    def __init__(self, path: Path, settings: Settings, *, progress: bool = True) -> None:
        self.file = ReviewFile(path, settings, self._report)
        self._shows_progress = progress and sys.stderr.isatty() and not self.file.is_stream
        self._bad_rows = 0
        self._displays = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._displays.close()
        if self._bad_rows:
            rows = "1 row" if self._bad_rows == 1 else f"{self._bad_rows:,} rows"
            fail_when_done(f"{rows} of {self.file.name} could not be read.")

    def examples(self) -> Iterator[Example]:
        return self._tracked(examples_in(self.file))

    def batches(self, reviews: Iterator[Review] | None = None) -> Iterator[list[Review]]:
        """Batches of a size that suits the models. A slow pipe's rows do not wait for more."""
        batch, chars = [], 0
        try:
            for review in self._tracked(reviews or self.file.reviews()):
                batch.append(review)
                chars += len(review.text)
                if chars >= _BATCH_CHARS or len(batch) == _BATCH_ROWS or self._would_wait():
                    yield batch
                    batch, chars = [], 0
        except Exception:
            # The rows before the damage are good.
            if batch:
                yield batch
            raise
        if batch:
            yield batch

    def _tracked(self, items: Iterator[T]) -> Iterator[T]:
        item = None
        for item in self._with_progress(items) if self._shows_progress else items:
            yield item
        if item is None and not self._bad_rows:
            print(for_terminal(f"{self.file.name} holds no reviews."), file=sys.stderr)

    def _with_progress(self, items: Iterator[T]) -> Iterator[T]:
        from rich.console import Console
        from rich.progress import Progress

        bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._displays.enter_context(bar)
        task = bar.add_task("Reading", total=self.file.path.stat().st_size)
        for count, item in enumerate(items):
            if count % _ROWS_PER_UPDATE == 0 and self.file.stream:
                bar.update(task, completed=self.file.stream.tell(), description=f"{count:,} rows")
            yield item
        bar.stop()

    def _would_wait(self) -> bool:
        if not (self.file.is_stream and self.file.stream and os.name == "posix"):
            return False
        return not select.select([self.file.stream.fileno()], [], [], 0)[0]

    def reject(self, problem: str) -> None:
        self._bad_rows += 1
        print(for_terminal(f"{self.file.name}: {problem}"), file=sys.stderr)

    def _report(self, row: BadRow) -> None:
        self.reject(f"line {row.line}: {row.problem}")
