"""The running service: Kafka, Faust, HTTP and the command line."""
