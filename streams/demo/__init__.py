"""A pipeline of its own, fed with made-up reviews that tell a short story."""
