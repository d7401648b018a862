"""From texts to flat arrays of words, with their offsets and sentences."""
