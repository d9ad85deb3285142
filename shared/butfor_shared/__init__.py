"""What two or more services need: messages, topics, settings and the runtime."""
