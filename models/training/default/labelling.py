"""Runs the teacher over unlabelled sentences, in int8 for twice the speed."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic

from reviewstream.models.arrays import softmax
from reviewstream.models.heads import OPINION, OUTSIDE, POLARITY, TERM
from reviewstream.models.training.default.teacher import Teacher
from reviewstream.models.training.lessons import Lesson

_BATCH_TOKENS = 512


def teacher_graph(teacher: Teacher) -> bytes:
    """The teacher as ONNX."""
    with tempfile.TemporaryDirectory() as folder:
        exact, rounded = Path(folder, "exact.onnx"), Path(folder, "int8.onnx")
        shapes = {"ids": {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}}
        example = (torch.arange(10, 34).view(3, 8),)
        torch.onnx.export(teacher, example, exact, dynamic_shapes=shapes, input_names=["ids"])
        quantize_dynamic(exact, rounded, ["MatMul"], per_channel=True)
        return rounded.read_bytes()


class Labeller:
    """Turns texts into lessons that carry the teacher's probabilities."""

    def __init__(self, teacher: Teacher, graph: bytes) -> None:
        self._teacher = teacher
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        self._session = onnxruntime.InferenceSession(graph, options)

    def label(self, texts: Sequence[str]) -> list[Lesson]:
        """A lesson for each text, in order."""
        lessons = [Lesson(text) for text in texts]
        for chosen, encodings, ids in self._teacher.batches(texts, _BATCH_TOKENS):
            sentiment, logits = self._session.run(None, {"ids": ids.numpy()})
            term, polarity, opinion = (
                softmax(logits[..., h], 2) for h in (TERM, POLARITY, OPINION)
            )
            # The teacher learnt polarity only on terms and opinions, so it counts only there.
            polarity *= np.maximum(1 - term[..., [OUTSIDE]], opinion[..., 1:])
            targets = np.concatenate((term, polarity, opinion), 2, dtype=np.float16)
            for index, encoding, chances, own in zip(
                chosen, encodings, softmax(sentiment, 1).tolist(), targets, strict=True
            ):
                lesson = lessons[index]
                lesson.sentiment = tuple(chances)
                lesson.taught = own[1 : len(encoding) - 1]  # Without the start and end marks.
                lesson.taught_ends = np.array(encoding.offsets[1:-1], np.int16)[:, 1]
        return lessons
