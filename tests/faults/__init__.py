"""A seeded harness that injures workers and brokers, then audits every record and total."""
