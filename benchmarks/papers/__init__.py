"""Each paper's claims beside our measurements, with the ablations."""
