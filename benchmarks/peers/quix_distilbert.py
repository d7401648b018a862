"""Quix Streams with DistilBERT-SST2. A sink gathers each checkpoint's reviews into batches."""

import sys
from pathlib import Path
from typing import Any

from quixstreams import Application
from quixstreams.models import Topic
from quixstreams.sinks import BaseSink

from benchmarks.peers.distilbert import DistilBert
from benchmarks.peers.quix import pipeline
from benchmarks.peers.verdicts import verdict


class ClassifyingSink(BaseSink):
    def __init__(self, model: DistilBert, app: Application, output: Topic) -> None:
        super().__init__()
        self._model, self._producer, self._output = model, app.get_producer(), output
        self._waiting: list[tuple[bytes, dict[str, Any]]] = []

    def add(self, value: dict[str, Any], key: bytes, *_: object, **__: object) -> None:
        self._waiting.append((key, value))

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        chances = self._model.positive_chances([review["text"] for _, review in waiting])
        for (key, review), chance in zip(waiting, chances, strict=True):
            message = self._output.serialize(key, review | {"sentiment": verdict(2 * chance - 1)})
            self._producer.produce(self._output.name, message.value, message.key)
        self._producer.flush()


def main(brokers: str, prefix: str, model: str) -> None:
    app, reviews, output = pipeline(brokers, prefix, commit_seconds=0.25)
    reviews.sink(ClassifyingSink(DistilBert(Path(model)), app, output))
    app.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
