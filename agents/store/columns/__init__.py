"""How the stores are laid out: packed keys, sorted runs of arrays, and their changelog rows."""
