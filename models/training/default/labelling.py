"""Labels sentences with the teacher's probabilities."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from reviewstream.models.arrays import Floats, softmax
from reviewstream.models.heads import OPINION, OUTSIDE, POLARITY, TERM
from reviewstream.models.training.default.teacher import Teacher
from reviewstream.models.training.lessons import Lesson

_BATCH_TOKENS = 1024


@torch.inference_mode()
def label(teacher: Teacher, texts: Sequence[str]) -> list[Lesson]:
    """A lesson for each text, in order, that carries the teacher's probabilities."""
    lessons = [Lesson(text) for text in texts]
    for chosen, encodings, ids in teacher.batches(texts, _BATCH_TOKENS):
        sentiment, logits = (scores.float().numpy() for scores in teacher(ids))
        targets, chances = _token_targets(logits), softmax(sentiment, 1).tolist()
        for row, (index, encoding) in enumerate(zip(chosen, encodings, strict=True)):
            lesson = lessons[index]
            lesson.sentiment = tuple(chances[row])
            lesson.taught = targets[row, 1 : len(encoding) - 1]  # Without the start and end marks.
            lesson.taught_ends = np.array(encoding.offsets[1:-1], np.int16)[:, 1]
    return lessons


def _token_targets(logits: Floats) -> NDArray[np.float16]:
    term, polarity, opinion = (softmax(logits[..., h], -1) for h in (TERM, POLARITY, OPINION))
    # Polarity was learnt only on terms and opinions, so it counts only there.
    polarity *= np.maximum(1 - term[..., [OUTSIDE]], opinion[..., 1:])
    return np.concatenate((term, polarity, opinion), -1).astype(np.float16)
