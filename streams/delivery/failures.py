"""Which of Kafka's errors a worker outlasts. Any other stops it."""

from typing import Final

from aiokafka import errors

# A lost generation, a transaction that timed out, or a broker that is gone for now.
_PASSING: Final = (
    errors.ProducerFenced,
    errors.InvalidProducerEpoch,
    errors.InvalidProducerIdMapping,
    errors.UnknownProducerId,
    errors.InvalidTxnState,
    errors.ConcurrentTransactions,
    errors.OutOfOrderSequenceNumber,
    errors.BrokerNotAvailableError,
    errors.KafkaTimeoutError,
    errors.IllegalOperation,  # A send that comes just after one of the above.
    # Every code newer than aiokafka, such as those of a change of leader. If it does not pass,
    # the worker makes no progress and fails its health check.
    errors.UnknownError,
    TimeoutError,
)


def root_cause(error: BaseException) -> BaseException:
    """aiokafka's background tasks wrap what they meet in a bare KafkaError."""
    while type(error) is errors.KafkaError and error.__cause__:
        error = error.__cause__
    return error


def will_pass(error: BaseException) -> bool:
    return isinstance(error, _PASSING) or getattr(error, "retriable", False)
