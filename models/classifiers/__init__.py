"""Each way to give a whole text its sentiment."""
