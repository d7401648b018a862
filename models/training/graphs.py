"""Writes a trained network as ONNX graphs.

ONNX Runtime's int8 kernels take their scale from the extremes of the whole batch, so a text's
result would depend on its neighbours. Each input of such a kernel therefore gets two more units,
which nothing reads, pinned at the two ends of its range. The scale is then the same in any batch.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.quant_utils import add_pre_process_metadata
from torch import Tensor, nn

from reviewstream.models.arrays import Floats
from reviewstream.models.heads import TAG
from reviewstream.models.training.encoder import (
    ATTENTION_LIMIT,
    SUMMARY_SIZE,
    VECTOR_SIZE,
    Encoder,
)
from reviewstream.models.training.network import Network

Weights = dict[str, NDArray[Any]]

_VECTOR_STEPS = 127
_SATURATED = 20.0
_TORCH_TO_ONNX_GATES = [0, 3, 1, 2]

_LSTM_LAYER = """
    cells{n} = Expand(pinned_cells{n}, state_shape)
    read{n} = LSTM <hidden_size = {size}, direction = "bidirectional"> (
        input{n}, W{n}, R{n}, B{n}, lengths, "", cells{n})
    by_token{n} = Transpose <perm = [0, 2, 1, 3]> (read{n})
    input{next} = Reshape(by_token{n}, merge_directions)
"""
_ENCODER = """
encoder (int8[steps, sentences, {vector}] vectors, int32[sentences] lengths)
    => (float[steps, sentences, {scores}] logits, float[sentences, {pooled}] pooled) {{
    input0 = Cast <to = 1> (vectors)
    count = Shape(lengths)
    state_shape = Concat <axis = 0> (one, count, one)
    {layers}
    states = Concat <axis = 2> ({outputs})
    [wide] projected = MatMul(states, hidden_w)
    hidden = Add(projected, hidden_b)
    for_tokens, for_sentences = Split <axis = 2> (hidden, hidden_sizes)
    active = Relu(for_tokens)
    unbiased = MatMul(active, scores_w)
    logits = Add(unbiased, scores_b)

    highest = ReduceMax <axes = [0], keepdims = 0> (for_sentences)
    summaries = Relu(highest)
    attention = Gemm <transB = 1> (summaries, attention_w, attention_b)
    limited = Clip(attention, low, high)
    weights = Exp(limited)
    weighted = Mul(weights, summaries)
    pooled = Concat <axis = 1> (weighted, weights)
}}
"""
_POOLING = """
    weighted, weights = Split <axis = 1> (pooled)
    some_weight = Max(weights, tiny)
    mean = Div(weighted, some_weight)
    known = Gemm <transB = 1> (mean, pooled_w, sparse)
"""
_HEAD = """
head (float[texts, {first}] sparse, float[texts, {dense}] dense{pooled})
    => (float[texts, 3] logits) {{
    {pooling}
    from_dense = Gemm <transB = 1> (dense, dense_w, dense_b)
    sum = Add(known, from_dense)
    first = Relu(sum)
    mixed = Gemm <transB = 1> (first, hidden_w, hidden_b)
    second = Relu(mixed)
    logits = Gemm <transB = 1> (second, scores_w, scores_b)
}}
"""


def stored_vectors(vectors: Floats) -> NDArray[np.int8]:
    """Word vectors as the encoder's graph takes them."""
    pins = np.broadcast_to([-128, 127], (len(vectors), 2))
    return np.hstack((np.rint(vectors * _VECTOR_STEPS), pins)).astype(np.int8)


def loaded_vectors(stored: NDArray[np.int8]) -> Floats:
    """The reverse of `stored_vectors`."""
    return stored[:, :VECTOR_SIZE] / np.float32(_VECTOR_STEPS)


def head_graph(network: Network) -> bytes:
    """The sentiment head, after the sparse blocks' share of its first layer."""
    weights = {"tiny": np.array(1e-30, np.float32)} if network.encoder else {}
    for name in ("dense", "hidden", "scores", *(["pooled"] if network.encoder else [])):
        weights |= _linear(name, getattr(network, name))
    text = _HEAD.format(
        first=network.dense.out_features,
        dense=network.dense.in_features,
        pooled=f", float[texts, {2 * SUMMARY_SIZE}] pooled" if network.encoder else "",
        pooling=_POOLING if network.encoder else "known = Identity(sparse)",
    )
    return bytes(_model(text, weights).SerializeToString())


def encoder_graph(encoder: Encoder) -> bytes:
    """The LSTMs and the layers on top of them, with the large products in int8."""
    weights: Weights = {}
    layers = []
    # Of each layer's inputs, which are not pinned units.
    is_read = [np.arange(VECTOR_SIZE + 2) < VECTOR_SIZE]
    for n, lstm in enumerate(encoder.layers):
        assert isinstance(lstm, nn.LSTM)
        weights |= {f"{name}{n}": value for name, value in _lstm(lstm, is_read[-1]).items()}
        layers.append(_LSTM_LAYER.format(n=n, next=n + 1, size=lstm.hidden_size + 2))
        is_read.append(np.tile(np.arange(lstm.hidden_size + 2) < lstm.hidden_size, 2))
    weights["W0"] /= _VECTOR_STEPS

    heads = (encoder.token_hidden, encoder.sentence_hidden)
    hidden = np.concatenate([_array(head.weight) for head in heads])
    bias = _array(encoder.token_hidden.bias)
    weights |= _linear("attention", encoder.attention) | {
        "hidden_w": _spread(hidden, np.concatenate(is_read[1:])).T,
        "hidden_b": np.pad(bias, (0, SUMMARY_SIZE)),
        "hidden_sizes": np.array([len(bias), SUMMARY_SIZE]),
        "scores_w": _array(encoder.token_scores.weight).T,
        "scores_b": _array(encoder.token_scores.bias),
        "one": np.array([1]),
        "merge_directions": np.array([0, 0, -1]),
        "low": np.array(-ATTENTION_LIMIT, np.float32),
        "high": np.array(ATTENTION_LIMIT, np.float32),
    }
    text = _ENCODER.format(
        vector=VECTOR_SIZE + 2,
        scores=TAG.stop,
        pooled=2 * SUMMARY_SIZE,
        layers="".join(layers),
        outputs=", ".join(f"input{n + 1}" for n in range(len(layers))),
    )
    return _in_int8(_model(text, weights))


def _lstm(lstm: nn.LSTM, is_read: NDArray[np.bool]) -> Weights:
    size = lstm.hidden_size

    def gates(name: str) -> Floats:
        """Directions, gates, units with the two pinned ones, then any inputs."""
        both = np.stack([_array(getattr(lstm, f"{name}_l0{way}")) for way in ("", "_reverse")])
        by_gate = both.reshape(2, 4, size, -1)[:, _TORCH_TO_ONNX_GATES]
        return np.pad(by_gate, ((0, 0), (0, 0), (0, 2), (0, 0)))

    # A pinned unit takes nothing in, forgets nothing and shows all of its saturated cell.
    bias = gates("bias_ih") + gates("bias_hh")
    bias[:, :3, size:] = np.array([-_SATURATED, _SATURATED, _SATURATED])[:, None, None]
    return {
        "W": _spread(gates("weight_ih")[..., :-1], is_read).reshape(2, -1, len(is_read)),
        "R": _spread(gates("weight_hh"), np.arange(size + 2) < size).reshape(2, -1, size + 2),
        "B": np.pad(bias.reshape(2, -1), ((0, 0), (0, 4 * (size + 2)))),
        "pinned_cells": np.pad(
            np.array([[[-_SATURATED, _SATURATED]]] * 2, np.float32), ((0, 0),) * 2 + ((size, 0),)
        ),
    }


def _spread(weights: Floats, is_read: NDArray[np.bool]) -> Floats:
    """Gives each pinned input a column of zeros."""
    spread = np.zeros((*weights.shape[:-1], len(is_read)), np.float32)
    spread[..., is_read] = weights
    return spread


def _linear(name: str, layer: nn.Linear) -> Weights:
    return {f"{name}_{kind[0]}": _array(value) for kind, value in layer.named_parameters()}


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().numpy()


def _model(graph: str, weights: Weights) -> onnx.ModelProto:
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : 17]> {graph}')
    model.graph.initializer.extend(onnx.numpy_helper.from_array(w, n) for n, w in weights.items())
    return model


def _in_int8(model: onnx.ModelProto) -> bytes:
    for node in model.graph.node:
        node.name = node.name or node.output[0]
    large = [node.name for node in model.graph.node if node.op_type == "LSTM"] + ["wide"]
    add_pre_process_metadata(model)  # A graph written by hand has nothing to tidy first.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "encoder.onnx")
        # Seven-bit weights: with eight, sums overflow on processors that lack VNNI.
        quantize_dynamic(model, path, per_channel=True, reduce_range=True, nodes_to_quantize=large)
        return path.read_bytes()
