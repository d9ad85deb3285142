"""Plans a run, and carries it out here or on Kafka."""
