"""The RoBERTa teacher, its scores decoded by the same tagger as the student's."""

from pathlib import Path

import numpy as np
import torch

from reviewstream.models.arrays import Floats
from reviewstream.models.aspects.evidence import aspects_of
from reviewstream.models.aspects.tagger import Tagger
from reviewstream.models.aspects.taxonomy import Taxonomy
from reviewstream.models.bundle import Bundle, Thresholds
from reviewstream.models.classifiers.network import Encoding
from reviewstream.models.reading import Reader, Reading
from reviewstream.models.training.default.corpus import Corpus
from reviewstream.models.training.default.groundwork import Groundwork
from reviewstream.models.training.default.labelling import label
from reviewstream.models.training.lessons import token_targets
from reviewstream.schemas.analysis import Aspect


class Roberta:
    """Trains the teacher first, unless `work` is a folder that the bundle was built in."""

    def __init__(self, data: Path, work: Path) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self._teacher = Groundwork(Corpus(data), work, seed=0).teacher
        self._reader = Reader(Bundle())
        self._taxonomy = Taxonomy(self._reader.tokenizer)
        torch.set_num_threads(1)

    def read(self, texts: list[str]) -> list[tuple[Floats, list[Aspect]]]:
        """Each text's three probabilities, and its aspects."""
        lessons = label(self._teacher, texts)
        reading = Reading(self._reader, texts)
        tokens = reading.tokens
        chances = [
            token_targets(lesson, tokens.starts[first:end], tokens.ends[first:end])
            for lesson, first, end in zip(lessons, tokens.bounds, tokens.bounds[1:], strict=False)
        ]
        logits = np.log(np.concatenate(chances, dtype=np.float32) + 1e-9)
        reading.encoding = Encoding(logits, pooled=np.empty(0))
        aspects = aspects_of(tokens, Tagger(Thresholds()).find(reading), self._taxonomy)
        return [(np.array(x.sentiment), own) for x, own in zip(lessons, aspects, strict=True)]
