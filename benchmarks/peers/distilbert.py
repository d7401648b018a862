"""DistilBERT-SST2 as fast as one core runs it: fused, int8 ONNX, in batches sorted by length."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

_CHECKPOINT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_LONGEST = 512
_TOKENS_A_CALL = 512


def exported(work: Path) -> Path:
    """The model's folder, which the first call downloads and converts."""
    folder = work / "distilbert"
    if (folder / "tokenizer.json").exists():
        return folder
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder.mkdir(parents=True, exist_ok=True)
    exact = folder / "exact.onnx"
    model = AutoModelForSequenceClassification.from_pretrained(
        _CHECKPOINT, attn_implementation="eager"
    )
    ids = torch.arange(1000, 1024).view(3, 8)
    torch.onnx.export(
        model.eval(),
        (ids, (ids % 8 < 7).long()),
        exact,
        input_names=["ids", "mask"],
        dynamic_axes={name: {0: "texts", 1: "tokens"} for name in ("ids", "mask")},
        dynamo=False,  # ONNX Runtime's fusions know this exporter's graphs.
    )
    optimize_model(str(exact), "bert", 12, 768, opt_level=0).save_model_to_file(str(exact))
    quantize_dynamic(exact, folder / "int8.onnx", extra_options={"DefaultTensorType": 1})
    exact.unlink()
    AutoTokenizer.from_pretrained(_CHECKPOINT).backend_tokenizer.save(
        str(folder / "tokenizer.json")
    )
    return folder


class DistilBert:
    """Reads the first 512 pieces of a text, which is all that the model can."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_LONGEST)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / "int8.onnx", options)

    def positive_chances(self, texts: Sequence[str]) -> list[float]:
        pieces = [self._tokenizer.encode(text).ids for text in texts]
        waiting = sorted(range(len(texts)), key=lambda place: -len(pieces[place]))
        chances = np.empty(len(texts))
        while waiting:
            width = len(pieces[waiting[0]])
            batch, waiting = waiting[: _TOKENS_A_CALL // width], waiting[_TOKENS_A_CALL // width :]
            ids = np.array([pieces[place] + [0] * (width - len(pieces[place])) for place in batch])
            (logits,) = self._session.run(None, {"ids": ids, "mask": (ids > 0).astype(np.int64)})
            chances[batch] = 1 / (1 + np.exp(logits[:, 0] - logits[:, 1]))
        return chances.tolist()
