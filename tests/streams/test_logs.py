import json
import subprocess
import sys

PROGRAM = """
import logging
from reviewstream.schemas.settings import Settings
from reviewstream.streams.logs import configure_logging

configure_logging(Settings(log_level="debug"))
logging.getLogger("aiokafka.conn").debug("a whole request")
logging.getLogger("reviewstream.x").debug("Took %d", 3, extra={"partition": 2})
try:
    raise KeyError("k")
except KeyError:
    logging.getLogger("reviewstream.x").exception("Failed")
"""


def test_each_entry_is_one_line_of_json_and_libraries_stay_quiet():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, check=True)
    took, failed = map(json.loads, done.stderr.splitlines())
    assert (took["level"], took["message"], took["partition"]) == ("debug", "Took 3", 2)
    assert failed["exception"].endswith("KeyError: 'k'")
