"""`python -m reviewstream.streams` is the `reviewstream` command."""

from reviewstream.streams.cli import main

main(prog_name="reviewstream")
