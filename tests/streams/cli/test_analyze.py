import csv
import io
import json
import os
import pty
import subprocess
import sys

from tests.support.command import reviewstream

ANALYZE = [sys.executable, "-m", "reviewstream.streams", "analyze"]


def test_one_event_a_line_in_input_order_across_batches():
    texts = [f"I love number {number}" if number % 3 else "" for number in range(9000)]
    done = reviewstream(
        "analyze", "-", stdin="".join(json.dumps({"text": t}) + "\n" for t in texts)
    )
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (0, "")
    assert [event["text"] for event in events] == texts
    assert [event["status"] for event in events[:2]] == ["empty", "ok"]
    assert events[1]["sentiment"]["label"] == "positive"


def test_a_bad_row_is_named_and_sets_the_exit_status(tmp_path):
    (tmp_path / "a.csv").write_text("text,date\nGood,soon\nAwful,\n")
    done = reviewstream("analyze", "a.csv", cwd=tmp_path)
    assert json.loads(done.stdout)["text"] == "Awful"
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        "a.csv: line 2: created_at is not a date or time",
        "Error: 1 row of a.csv could not be read.",
    ]


def test_rows_before_the_damage_are_not_lost():
    done = reviewstream("analyze", "-", stdin='[{"text": "Good"},\n{"text": "Ba')
    assert json.loads(done.stdout)["text"] == "Good"
    assert done.returncode == 1


def test_a_missing_file_and_an_empty_one_say_so(tmp_path):
    assert "No such file" in reviewstream("analyze", tmp_path / "none.csv").stderr
    assert "holds no reviews" in reviewstream("analyze", "-").stderr


def test_csv_is_safe_to_open_in_a_spreadsheet():
    row = {"id": "@id", "entity": "+entity", "text": "=SUM(1;2) is awful;=A1 ☹"}
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = reviewstream("analyze", "-", "--output", "csv", stdin=json.dumps(row), env=ascii_locale)
    assert done.stdout.startswith("\ufeff")
    (cells,) = csv.DictReader(io.StringIO(done.stdout[1:]))
    assert {name: cells[name] for name in row} == {name: f"'{text}" for name, text in row.items()}
    assert float(cells["score"]) < 0


def test_a_terminal_gets_text_without_the_reviews_escapes(tmp_path):
    (tmp_path / "a.txt").write_text("I love it \x1b]0;owned\x07\n")
    ours, theirs = pty.openpty()
    subprocess.run([*ANALYZE, tmp_path / "a.txt"], stdout=theirs, check=True)
    shown = os.read(ours, 4096).decode()
    os.close(ours), os.close(theirs)
    assert "positive" in shown
    assert "I love it \ufffd]0;owned\ufffd" in shown


def test_a_slow_pipe_gets_each_result_at_once():
    with subprocess.Popen(
        [*ANALYZE, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as command:
        for text in ("Wonderful", "Dreadful"):
            command.stdin.write(f"{text}\n".encode())
            command.stdin.flush()
            assert json.loads(command.stdout.readline())["text"] == text
