"""A model as a folder of plain data, with a format version and a hash of each file."""

import hashlib
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from reviewstream.schemas.errors import ReviewstreamError

FORMAT: Final = 1
SHIPPED: Final = Path(__file__).parent / "bundles"
DEFAULT_BUNDLE: Final = SHIPPED / "default"
MODEL_CARD: Final = "MODEL_CARD.md"

_MANIFEST = "manifest.json"

Block = Literal["vectors", "ngrams", "lexicons", "emoticons", "categories"]
Arrays = Mapping[str, NDArray[Any]]


class BundleError(ReviewstreamError):
    """A bundle is missing, damaged or made by a later release."""


class Design(msgspec.Struct, frozen=True):
    """A network's shape. Each published method is one choice of these."""

    # The features that reach the sentiment head.
    blocks: tuple[Block, ...]
    longest_ngram: int
    head_sizes: tuple[int, int]
    # With no LSTM layer, the network is feed-forward and finds no aspects.
    lstm_sizes: tuple[int, ...] = ()


class Thresholds(msgspec.Struct, frozen=True):
    """How sure the tagger must be to report something."""

    term: float = 0.5
    confidence: float = 0.0
    opinion: float = 0.4


class Manifest(msgspec.Struct):
    """What a bundle holds."""

    format: int
    networks: dict[str, Design]
    thresholds: Thresholds
    files: dict[str, str]


class _Version(msgspec.Struct):
    format: int


class Bundle:
    """Reads a bundle's files, and refuses any that differs from the manifest."""

    def __init__(self, folder: Path = DEFAULT_BUNDLE) -> None:
        self.folder = folder
        data = self._bytes(_MANIFEST)
        try:
            if (found := msgspec.json.decode(data, type=_Version).format) != FORMAT:
                raise BundleError(
                    f"{folder} has bundle format {found}, and this release reads format {FORMAT}. "
                    "Upgrade reviewstream."
                )
            self.manifest = msgspec.json.decode(data, type=Manifest)
        except msgspec.DecodeError as error:
            raise BundleError(f"{folder / _MANIFEST} is damaged: {error}.") from None
        self.content_hash = hashlib.sha256(msgspec.json.encode(self.manifest)).hexdigest()[:6]

    def read(self, name: str) -> bytes:
        """One file's contents."""
        data = self._bytes(name)
        if hashlib.sha256(data).hexdigest() != self.manifest.files.get(name):
            raise BundleError(
                f"{self.folder / name} does not match the bundle's manifest: it is damaged, or "
                "belongs to another bundle. Copy the whole folder again."
            )
        return data

    def arrays(self, name: str) -> Arrays:
        """The arrays in one `.npz` file."""
        return np.load(io.BytesIO(self.read(name)), allow_pickle=False)  # type: ignore[no-any-return]

    def card(self) -> str:
        """The model card. It is outside the hash, so that its owner may edit it."""
        return self._bytes(MODEL_CARD).decode()

    def _bytes(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError as error:
            raise BundleError(
                f"{self.folder} is not a whole model bundle: {name}: {error.strerror}."
            ) from None


def pack(arrays: Arrays) -> bytes:
    """Arrays as the bytes of an `.npz` file."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def write_bundle(
    folder: Path, files: Mapping[str, bytes], networks: dict[str, Design], thresholds: Thresholds
) -> Bundle:
    """Writes the manifest last, so that an interrupted write is never taken for a model."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    hashes = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
    manifest = msgspec.json.encode(Manifest(FORMAT, networks, thresholds, hashes))
    (folder / _MANIFEST).write_bytes(msgspec.json.format(manifest) + b"\n")
    return Bundle(folder)
