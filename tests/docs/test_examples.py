import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "docs/examples"


def test_the_consumer_prints_what_the_producer_sent(serve, kafka, prefix):
    serve()
    subprocess.run(
        [sys.executable, EXAMPLES / "produce.py", kafka.address, f"{prefix}.raw"], check=True
    )
    command = [sys.executable, EXAMPLES / "consume.py", kafka.address, f"{prefix}.sentiment"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as consumer:
        try:
            line = consumer.stdout.readline()
        finally:
            consumer.kill()
    assert line.startswith("kettle r-1 {")
    assert "'design': 'positive'" in line
