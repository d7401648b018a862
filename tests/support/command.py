"""The `reviewstream` command, run as a user runs it."""

import os
import subprocess
import sys


def reviewstream(*arguments, stdin=None, env=None, cwd=None):
    """Run it to its end, and give the finished process with its output as text."""
    return subprocess.run(
        [sys.executable, "-m", "reviewstream.streams", *map(str, arguments)],
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=150,
        check=False,
    )
