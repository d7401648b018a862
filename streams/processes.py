"""`serve --workers N`: a worker for each core, on consecutive ports. They stop together."""

import multiprocessing.connection
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from msgspec.structs import replace

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.settings import Settings


@contextmanager
def sibling_workers(
    settings: Settings, run: Callable[[Settings], None]
) -> Iterator[list[Settings]]:
    """Call `run` in a process for each worker after the first, and give their settings."""
    siblings = [replace(settings, port=settings.port + n) for n in range(1, settings.workers)]
    spawn = multiprocessing.get_context("spawn")
    children = [spawn.Process(target=_child, args=(run, one)) for one in siblings]
    stopping = threading.Event()
    for child in children:
        child.start()
    if children:
        _stop_when_any_ends(children, unless=stopping)
    try:
        yield siblings
    finally:
        stopping.set()
        for child in children:
            child.terminate()
        for child in children:
            child.join()
    for child, one in zip(children, siblings, strict=True):
        if child.exitcode not in (0, -signal.SIGTERM):
            raise ReviewstreamError(f"The worker on port {one.port} failed, so all were stopped.")


def _child(run: Callable[[Settings], None], settings: Settings) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    _stop_when_any_ends([parent], unless=threading.Event())
    try:
        run(settings)
    except ReviewstreamError as error:
        sys.exit(f"Error: {error}")


def _stop_when_any_ends(processes: Sequence[BaseProcess], unless: threading.Event) -> None:
    def watch() -> None:
        multiprocessing.connection.wait([process.sentinel for process in processes])
        if not unless.is_set():
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
