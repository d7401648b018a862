"""Aspects from part-of-speech patterns, after Santhiran et al."""
