import json

import pytest
from click.testing import CliRunner

from reviewstream.streams.cli import main

HOSTILE = "I love it <script>alert(1)</script> [bold]\x1b[2J"


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)])


@pytest.fixture
def rated(tmp_path):
    path = tmp_path / "rated.csv"
    rows = ["Great phone,5", "Terrible phone,1", "I hate it,2", f"{HOSTILE},1", "No rating,"]
    path.write_text("\n".join(["Review,Stars", *rows, "https://example.com,5"]))
    return path


def test_models_side_by_side_as_json(rated):
    scores = json.loads(
        run(rated, "--model", "vader,ivader", "--model", "lstm", "--output", "json").stdout
    )
    assert list(scores) == ["vader", "ivader", "lstm"]
    vader = scores["vader"]
    assert (vader["sentiment"]["accuracy"], vader["unscored_rows"]) == (0.75, 1)
    assert vader["sentiment"]["confusion"]["negative"] == {"negative": 2, "positive": 1}
    assert [mistake["text"] for mistake in vader["mistakes"]] == [HOSTILE]


def test_texts_stay_text_in_the_terminal_and_the_report(rated, tmp_path):
    report = tmp_path / "report.html"
    shown = run(rated, "--model", "vader", "--html", report).stdout
    assert "75.0" in shown
    assert "[bold]" in shown
    assert "\x1b" not in shown
    page = report.read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert page.count("<svg") == 2


def test_aspect_finders_side_by_side(tmp_path):
    row = {"text": "The food was delicious.", "aspects": [{"term": "food", "polarity": "positive"}]}
    (tmp_path / "spans.jsonl").write_text(json.dumps(row))
    result = run(tmp_path / "spans.jsonl", "--aspects", "tagger,none", "--output", "json")
    found = {name: s["aspects"]["terms"]["f1"] for name, s in json.loads(result.stdout).items()}
    assert found == {"lstm + tagger": 1, "lstm + none": 0}


def test_a_file_with_no_labels_names_the_remedy(tmp_path):
    (tmp_path / "plain.csv").write_text("text,mood\nGreat,positive\n")
    result = run(tmp_path / "plain.csv")
    assert result.exit_code == 1
    assert "--field label=NAME" in result.stderr
    assert run(tmp_path / "plain.csv", "--field", "label=mood").exit_code == 0


def test_a_report_that_cannot_be_written_costs_neither_the_scores_nor_the_input(rated):
    result = run(rated, "--model", "vader", "--html", rated.parent / "absent" / "report.html")
    assert (result.exit_code, "75.0" in result.stdout) == (1, True)
    assert "would overwrite" in run(rated, "--html", rated).stderr
