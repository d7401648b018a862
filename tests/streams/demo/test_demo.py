import signal
import subprocess
import sys

from reviewstream.streams.local_kafka import free_port
from tests.support.command import reviewstream
from tests.support.waiting import wait_for


def test_the_story_reaches_its_alert_and_leaves_nothing_behind(tmp_path):
    log, data = tmp_path / "demo.log", tmp_path / "data"
    flags = ["--port", free_port(), "--kafka-port", free_port(), "--data-dir", data]
    with log.open("w") as output:
        demo = subprocess.Popen(
            [sys.executable, "-m", "reviewstream.streams", "demo", *map(str, flags)],
            stdout=output,
            stderr=output,
        )
    try:
        wait_for(lambda: "ALERT" in log.read_text() or demo.poll() is not None, timeout=150)
        hint = log.read_text().partition("reviewstream send FILE")[2].partition("\n")[0]
        reviewstream("send", "-", *hint.split(), stdin='{"entity": "mine", "text": "Good"}')
        wait_for(lambda: reviewstream("report", "mine", *flags[:2]).returncode == 0, interval=1)
        demo.send_signal(signal.SIGINT)
        assert demo.wait(60) == 0, log.read_text()
    finally:
        demo.kill()
    text = log.read_text()
    story = [f"http://127.0.0.1:{flags[1]}", "made-up", "ships an update", "Demo Phone: battery is"]
    assert [text.index(words) for words in story] == sorted(text.index(words) for words in story)
    assert "Aspect" in text
    assert "Traceback" not in text
    assert list(data.iterdir()) == []
