"""A network as a bundle's files, and back again for further training."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from reviewstream.models.arrays import Floats
from reviewstream.models.bundle import pack
from reviewstream.models.reading import Reader
from reviewstream.models.training.graphs import (
    encoder_graph,
    head_graph,
    loaded_vectors,
    stored_vectors,
)
from reviewstream.models.training.network import Network

# Stored as bytes, in the files that serving reads.
_IN_TABLES = ("encoder.words.", "encoder.from_priors.", "ngrams.")


@torch.no_grad()
def network_files(name: str, network: Network) -> dict[str, bytes]:
    """Each file's path in the bundle, and its contents."""
    tables: dict[str, NDArray[Any]] = {}
    if network.ngrams is not None:
        tables |= _in_bytes("ngrams", network.ngrams.weight.numpy())
    if network.from_vectors is not None:
        # The layer is linear, so it can be applied to each word before the mean.
        tables |= _in_bytes("vectors", network.from_vectors(network.skip_grams).numpy())
    files = {"head.onnx": head_graph(network), "tables.npz": pack(tables)}
    if (encoder := network.encoder) is not None:
        vectors = encoder.vectors(torch.arange(encoder.words.num_embeddings)).numpy()
        state = network.state_dict()
        weights = {k: v.half().numpy() for k, v in state.items() if not k.startswith(_IN_TABLES)}
        files |= {
            "encoder.onnx": encoder_graph(encoder),
            "vectors.npz": pack({"vectors": stored_vectors(vectors)}),
            "weights.npz": pack(weights),
        }
    return {f"{name}/{file}": data for file, data in files.items()}


def load_lstm(reader: Reader) -> Network:
    """A bundle's LSTM network in torch."""
    bundle = reader.bundle
    tables = bundle.arrays("lstm/tables.npz")
    weights = dict(bundle.arrays("lstm/weights.npz"))
    weights["encoder.words.weight"] = loaded_vectors(bundle.arrays("lstm/vectors.npz")["vectors"])
    if "ngrams" in tables:
        weights["ngrams.weight"] = tables["ngrams"] * tables["ngrams_scale"]
    design = bundle.manifest.networks["lstm"]
    network = Network(design, reader.features, weights["dense.weight"].shape[1])
    network.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})
    return network.eval()


def _in_bytes(name: str, table: Floats) -> dict[str, NDArray[Any]]:
    scale = np.abs(table).max(0).clip(min=1e-9) / np.float32(127)
    return {name: np.rint(table / scale).astype(np.int8), f"{name}_scale": scale}
