import json
import shutil

import pytest

from reviewstream.models import Analyzer
from reviewstream.models.bundle import DEFAULT_BUNDLE, SHIPPED
from reviewstream.schemas.errors import ReviewstreamError


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(DEFAULT_BUNDLE, tmp_path / "copy")


def test_a_copy_is_the_same_model(copy):
    assert Analyzer(copy).version == Analyzer().version


def test_the_shipped_files_are_small_and_plain():
    files = [path for path in SHIPPED.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 30_000_000
    assert not [path for path in files if path.suffix in (".pt", ".pkl", ".pickle")]


@pytest.mark.parametrize("name", ["vocabulary.json", "lstm/encoder.onnx", "lstm/tables.npz"])
def test_a_cut_file_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:-1])
    with pytest.raises(ReviewstreamError, match=f"{name} does not match"):
        Analyzer(copy)


def test_a_file_of_another_network_is_refused(copy):
    shutil.copy(copy / "dffnn/head.onnx", copy / "lstm/head.onnx")
    with pytest.raises(ReviewstreamError, match="belongs to another bundle"):
        Analyzer(copy)


@pytest.mark.parametrize("name", ["manifest.json", "lstm/vectors.npz"])
def test_a_missing_file_is_named(copy, name):
    (copy / name).unlink()
    with pytest.raises(ReviewstreamError, match=f"not a whole model bundle: {name}"):
        Analyzer(copy)


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (json.dumps({"format": 99}), "format 99.*Upgrade"),
        ("{", "damaged"),
        ('{"format": 1}', "damaged"),
    ],
)
def test_an_unreadable_manifest_says_why(copy, manifest, message):
    (copy / "manifest.json").write_text(manifest)
    with pytest.raises(ReviewstreamError, match=message):
        Analyzer(copy)


def test_an_unknown_name_lists_the_models():
    with pytest.raises(ReviewstreamError, match="lstm, dffnn"):
        Analyzer("ltsm")
