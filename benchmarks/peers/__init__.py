"""What a team would otherwise build, each as its framework's documentation advises.

Each module is a worker, started with BROKERS PREFIX, that reads PREFIX.raw and writes each review
with its sentiment to PREFIX.sentiment. None finds aspects, keeps tables or uses transactions.
"""
