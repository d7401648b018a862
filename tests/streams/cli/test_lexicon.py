import json

import pytest
from click.testing import CliRunner

from reviewstream.streams.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def rated(tmp_path):
    rows = ["A scary story,5,Horror", "A gentle story,1,Horror"] * 100 + ["Good tent,5,tents"]
    (tmp_path / "rated.csv").write_text("\n".join(["text,stars,domain", *rows]))
    return tmp_path / "rated.csv"


def test_a_built_lexicon_serves_its_domain_only(rated, tmp_path):
    built = run("lexicon", rated, "--out", tmp_path / "out")
    assert "horror.tsv: 3 words from 200 reviews" in built.stdout
    assert "tents is left out" in built.stderr

    (tmp_path / "new.csv").write_text("text,domain\nSo gentle,horror\nSo gentle,soap\n")
    events = run(
        "analyze", tmp_path / "new.csv", "--model", "ivader", "--lexicons", tmp_path / "out"
    )
    labels = [json.loads(line)["sentiment"]["label"] for line in events.stdout.splitlines()]
    assert labels == ["negative", "positive"]


def test_an_edited_lexicon_is_replaced_only_on_request(rated, tmp_path):
    edited = tmp_path / "out" / "books.tsv"
    edited.parent.mkdir()
    edited.write_text("scary 4\n")
    arguments = ("lexicon", rated, "--out", edited.parent, "--domain", "books")
    assert "--force" in run(*arguments).stderr
    assert edited.read_text() == "scary 4\n"
    assert "from 201 reviews" in run(*arguments, "--force").stdout


def test_too_few_reviews_of_one_side(tmp_path):
    (tmp_path / "happy.csv").write_text("text,stars\n" + "Great,5\n" * 200)
    result = run("lexicon", tmp_path / "happy.csv", "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert "it has 0 and 200" in result.stderr
