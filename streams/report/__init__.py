"""The live page's answers for the terminal, from a running worker or from a file."""
