"""Answers from the table: each partition is asked a question, and the replies are merged."""
