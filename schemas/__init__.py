"""The records that reviewstream reads and writes, and its settings."""
