"""Reads users' records into reviews: one set of rules for Kafka records and for files' rows."""

from reviewstream.schemas.records.reader import Batch, RecordReader
from reviewstream.schemas.records.rejection import REASONS, KafkaRecord, Reason, Rejected

__all__ = ["REASONS", "Batch", "KafkaRecord", "Reason", "RecordReader", "Rejected"]
